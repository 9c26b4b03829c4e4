package awsapi

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// maxTargets is the most instances that one call to Systems Manager takes.
const maxTargets = 50

// Managed returns those of the instances whose Systems Manager agent is online.
func (c *Client) Managed(ctx context.Context, ids []string) (managed []string, err error) {
	type filter struct {
		Key    string
		Values []string
	}
	type question struct {
		Filters    []filter
		MaxResults int
		NextToken  string `json:",omitempty"`
	}
	for batch := range slices.Chunk(ids, maxTargets) {
		err = cmp.Or(err, paged(func(token string) (string, error) {
			var page struct {
				Agents []struct{ InstanceID, PingStatus string } `json:"InstanceInformationList"`
				Next   string                                    `json:"NextToken"`
			}
			err := c.invoke(ctx, "DescribeInstanceInformation", question{[]filter{{"InstanceIds", batch}}, maxTargets, token}, &page)
			for _, agent := range page.Agents {
				if agent.PingStatus == "Online" && slices.Contains(batch, agent.InstanceID) {
					managed = append(managed, agent.InstanceID)
				}
			}
			return page.Next, err
		}))
	}
	return managed, err
}

// Invocation is a command's run on one instance.
type Invocation struct {
	CommandID  string `json:"CommandId"`
	InstanceID string `json:"InstanceId"`
}

// RunScript starts a shell script on managed instances.
func (c *Client) RunScript(ctx context.Context, ids []string, script string) (started []Invocation, err error) {
	type parameters struct {
		Commands []string `json:"commands"`
		Seconds  []string `json:"executionTimeout"`
	}
	type question struct {
		DocumentName, Comment string
		InstanceIDs           []string `json:"InstanceIds"`
		Parameters            parameters
	}
	for batch := range slices.Chunk(ids, maxTargets) {
		err = cmp.Or(err, withoutGone(batch, func(ids []string) error {
			var answer struct{ Command Invocation }
			err := c.invoke(ctx, "SendCommand", question{"AWS-RunShellScript", "nodediag", ids, parameters{[]string{script}, []string{"300"}}}, &answer)
			if err != nil {
				return err
			}
			for _, id := range ids {
				started = append(started, Invocation{answer.Command.CommandID, id})
			}
			return nil
		}))
	}
	return started, err
}

// MaxOutput is how many characters of a script's standard output Systems Manager returns.
const MaxOutput = 24000

// Outcome is how an invocation ended.
type Outcome struct {
	Status string
	Stdout string `json:"StandardOutputContent"`
	Stderr string `json:"StandardErrorContent"`
}

// Await waits for an invocation to end.
func (c *Client) Await(ctx context.Context, invocation Invocation) (Outcome, error) {
	for wait := 250 * time.Millisecond; ; wait = min(2*wait, longestWait) {
		var outcome Outcome
		err := c.invoke(ctx, "GetCommandInvocation", invocation, &outcome)
		running := err == nil && slices.Contains([]string{"Pending", "InProgress", "Delayed", "Cancelling"}, outcome.Status)
		// A new command takes a moment to show.
		if !running && !hasCode(err, "InvocationDoesNotExist") {
			return outcome, err
		}
		pause(ctx, wait)
	}
}
