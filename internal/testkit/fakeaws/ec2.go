package fakeaws

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Tags are a resource's.
type Tags map[string]string

// Instance is a machine. What is left empty is that of an ordinary one, which has been running for ten hours.
type Instance struct {
	ID, State, StateReason                          string
	Age                                             time.Duration
	IP, Image, Type, Zone, Subnet, Profile, Version string
	SecurityGroups                                  []string
	// Tags add to its group's.
	Tags      Tags
	Lifecycle string
	// Checks maps instanceStatus, systemStatus or attachedEbsStatus to a status other than "ok".
	Checks map[string]string
	// Console is what Latest gets, and EarlyConsole what a call without it does. An instance with Xen refuses Latest.
	Console, EarlyConsole string
	Xen                   bool
	// Vanishes makes the instance unknown to every call but the listing.
	Vanishes bool
	// Agent is its status in Systems Manager, if it is managed, and Stdout and Stderr are a command's there.
	Agent, Stdout, Stderr string
}

func (a *Account) instances() []Instance {
	all := slices.Clone(a.Instances)
	for _, g := range a.Groups {
		for _, i := range g.Instances {
			tags := Tags{"aws:autoscaling:groupName": g.Name, "aws:ec2launchtemplate:version": cmp.Or(i.Version, "1")}
			maps.Copy(tags, g.Tags)
			maps.Copy(tags, i.Tags)
			i.Tags = tags
			all = append(all, i)
		}
	}
	for n := range all {
		all[n].State, all[n].IP = cmp.Or(all[n].State, "running"), cmp.Or(all[n].IP, fmt.Sprintf("10.9.%d.%d", n/200, n%200+10))
	}
	return all
}

func (a *Account) instance(id string) (Instance, bool) {
	for _, i := range a.instances() {
		if i.ID == id {
			return i, !i.Vanishes
		}
	}
	return Instance{}, false
}

var noSuchInstance = refusal{400, "InvalidInstanceID.NotFound"}

func (a *Account) describeInstances(call Call) (string, refusal) {
	items, next := page(a, a.instances(), call.Form.Get("NextToken"), func(i Instance) string {
		for n := 1; call.Form.Has(fmt.Sprintf("Filter.%d.Name", n)); n++ {
			value := i.State
			if key, isTag := strings.CutPrefix(call.Form.Get(fmt.Sprintf("Filter.%d.Name", n)), "tag:"); isTag {
				value = i.Tags[key]
			}
			if !matches(value, list(call.Form, fmt.Sprintf("Filter.%d.Value", n))...) {
				return ""
			}
		}
		return element("item", element("instancesSet", i.xml()))
	})
	return element("DescribeInstancesResponse", element("reservationSet", items...), leaf("nextToken", next)), served
}

func (i Instance) xml() string {
	var tags, groups []string
	for key, value := range i.Tags {
		tags = append(tags, element("item", leaf("key", key), leaf("value", value)))
	}
	for _, id := range append(i.SecurityGroups, "sg-0") {
		groups = append(groups, element("item", leaf("groupId", id)))
	}
	profile := element("iamInstanceProfile", leaf("arn", "arn:aws:iam::"+Number+":instance-profile/"+cmp.Or(i.Profile, "nodes")))
	if i.Profile == "none" {
		profile = ""
	}
	return element("item", leaf("instanceId", i.ID), element("instanceState", leaf("name", i.State)), element("stateReason", leaf("message", i.StateReason)),
		leaf("launchTime", ago(cmp.Or(i.Age, 10*time.Hour))), leaf("imageId", cmp.Or(i.Image, "ami-1")), leaf("instanceType", cmp.Or(i.Type, "m6i.large")),
		element("placement", leaf("availabilityZone", Region+cmp.Or(i.Zone, "a"))), leaf("subnetId", cmp.Or(i.Subnet, "subnet-1")),
		leaf("privateIpAddress", i.IP), leaf("privateDnsName", "ip-"+strings.ReplaceAll(i.IP, ".", "-")+"."+Region+".compute.internal"),
		element("groupSet", groups...), profile, element("tagSet", tags...))
}

func (a *Account) describeStatus(call Call) (string, refusal) {
	ids, all := list(call.Form, "InstanceId"), a.instances()
	if len(ids) == 0 || len(ids) > 100 || call.Form.Has("MaxResults") {
		return "", refusal{400, "InvalidParameterCombination"}
	}
	asked := slices.DeleteFunc(all, func(i Instance) bool { return i.Vanishes || !slices.Contains(ids, i.ID) })
	if len(asked) < len(ids) {
		return "", noSuchInstance
	}
	items, next := page(a, asked, call.Form.Get("NextToken"), func(i Instance) string {
		fields := []string{leaf("instanceId", i.ID)}
		for _, check := range []string{"instanceStatus", "systemStatus", "attachedEbsStatus"} {
			fields = append(fields, element(check, leaf("status", cmp.Or(i.Checks[check], "ok"))))
		}
		return element("item", fields...)
	})
	return element("DescribeInstanceStatusResponse", element("instanceStatusSet", items...), leaf("nextToken", next)), served
}

func (a *Account) console(call Call) (string, refusal) {
	i, found := a.instance(call.Form.Get("InstanceId"))
	text := i.EarlyConsole
	switch latest := call.Form.Get("Latest") == "true"; {
	case !found:
		return "", noSuchInstance
	case latest && i.Xen:
		return "", refusal{400, "UnsupportedOperation"}
	case latest:
		text = i.Console
	}
	text = strings.ReplaceAll(text, "\n", "\r\n")
	return element("GetConsoleOutputResponse", leaf("output", base64.StdEncoding.EncodeToString([]byte(text[max(0, len(text)-64<<10):])))), served
}
