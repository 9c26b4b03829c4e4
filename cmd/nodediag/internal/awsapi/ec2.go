package awsapi

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// Tags maps the keys of a resource's tags to their values.
type Tags map[string]string

// UnmarshalXML adds one tag, in EC2's spelling or Auto Scaling's.
func (t *Tags) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var tag struct {
		Key, Value string
		EC2Key     string `xml:"key"`
		EC2Value   string `xml:"value"`
	}
	if *t == nil {
		*t = Tags{}
	}
	err := d.DecodeElement(&tag, &start)
	(*t)[cmp.Or(tag.Key, tag.EC2Key)] = cmp.Or(tag.Value, tag.EC2Value)
	return err
}

// Instance is a machine as EC2 describes it.
type Instance struct {
	ID    string `xml:"instanceId"`
	State string `xml:"instanceState>name"`
	// StateReason says why it stopped. Transition is EC2's terser note of the same.
	StateReason    string    `xml:"stateReason>message"`
	Transition     string    `xml:"reason"`
	Launched       time.Time `xml:"launchTime"`
	Image          string    `xml:"imageId"`
	Type           string    `xml:"instanceType"`
	Zone           string    `xml:"placement>availabilityZone"`
	Subnet         string    `xml:"subnetId"`
	PrivateIP      string    `xml:"privateIpAddress"`
	IPv6           string    `xml:"ipv6Address"`
	PrivateName    string    `xml:"privateDnsName"`
	SecurityGroups []string  `xml:"groupSet>item>groupId"`
	ProfileARN     string    `xml:"iamInstanceProfile>arn"`
	Tags           Tags      `xml:"tagSet>item"`
}

// Instances lists the instances that have exactly this tag, but for those that are terminated or terminating.
func (c *Client) Instances(ctx context.Context, key, value string) (instances []Instance, err error) {
	states := []string{"pending", "running", "stopping", "stopped"}
	form := url.Values{"MaxResults": {"1000"}, "Filter.1.Name": {"tag:" + key}, "Filter.1.Value.1": {value}, "Filter.2.Name": {"instance-state-name"}}
	numbered(form, "Filter.2.Value", states...)
	type answer struct {
		Instances []Instance `xml:"reservationSet>item>instancesSet>item"`
		Next      string     `xml:"nextToken"`
	}
	err = eachPage(ctx, c, ec2, "DescribeInstances", form, func(page answer) string {
		instances = append(instances, page.Instances...)
		return page.Next
	})
	// A filter's value is a pattern.
	return slices.DeleteFunc(instances, func(i Instance) bool { return i.Tags[key] != value || !slices.Contains(states, i.State) }), err
}

// Check is the result of one of EC2's status checks.
type Check struct {
	Status string    `xml:"status"`
	Since  time.Time `xml:"details>item>impairedSince"`
}

// Checks are the status checks of one instance.
type Checks struct {
	ID       string `xml:"instanceId"`
	Instance Check  `xml:"instanceStatus"`
	System   Check  `xml:"systemStatus"`
	EBS      Check  `xml:"attachedEbsStatus"`
}

// StatusChecks returns the checks of those instances that are running.
func (c *Client) StatusChecks(ctx context.Context, ids []string) (checks []Checks, err error) {
	const maxIDs = 100
	type answer struct {
		Checks []Checks `xml:"instanceStatusSet>item"`
		Next   string   `xml:"nextToken"`
	}
	for batch := range slices.Chunk(ids, maxIDs) {
		err = cmp.Or(err, withoutGone(batch, func(ids []string) error {
			form := numbered(url.Values{}, "InstanceId", ids...)
			return eachPage(ctx, c, ec2, "DescribeInstanceStatus", form, func(page answer) string {
				checks = append(checks, page.Checks...)
				return page.Next
			})
		}))
	}
	return checks, err
}

// Console is the end of what an instance wrote to its serial console.
type Console struct {
	Text string
	// Early is set for the copy that EC2 takes shortly after a start, which is all there is on types before Nitro.
	Early bool
}

// Console returns an instance's console, as it is now where EC2 can give that.
func (c *Client) Console(ctx context.Context, id string) (console Console, err error) {
	const action = "GetConsoleOutput"
	var answer struct {
		Output string `xml:"output"`
	}
	err = c.query(ctx, ec2, action, url.Values{"InstanceId": {id}, "Latest": {"true"}}, &answer)
	// The code for a type that lacks Latest is not documented.
	if console.Early = hasCode(err, "UnsupportedOperation", "Unsupported", "InvalidParameterValue", "InvalidParameterCombination"); console.Early {
		err = c.query(ctx, ec2, action, url.Values{"InstanceId": {id}}, &answer)
	}
	if err != nil {
		return console, err
	}
	text, err := base64.StdEncoding.DecodeString(answer.Output)
	if err != nil {
		return console, &Failure{Action: "ec2:" + action, Err: fmt.Errorf("the console of %s: %w", id, err)}
	}
	console.Text = string(text)
	return console, nil
}
