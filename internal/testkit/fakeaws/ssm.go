package fakeaws

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// SSMQuestion holds the fields of all three calls to Systems Manager.
type SSMQuestion struct {
	NextToken, DocumentName, InstanceID string
	MaxResults                          int
	InstanceIDs                         []string
	Parameters                          struct{ Commands []string }
}

// SSM decodes a call to Systems Manager.
func (c Call) SSM() (q SSMQuestion) {
	_ = json.Unmarshal([]byte(c.Body), &q) // a handler refuses the empty question
	return q
}

var invalid = refusal{400, "ValidationException"}

func (a *Account) describeAgents(call Call) (string, refusal) {
	q := call.SSM()
	if q.MaxResults < 5 || q.MaxResults > 50 {
		return "", invalid
	}
	items, next := page(a, a.instances(), q.NextToken, func(i Instance) string {
		if i.Agent == "" {
			return ""
		}
		return fmt.Sprintf(`{"InstanceId": %q, "PingStatus": %q}`, i.ID, i.Agent)
	})
	return fmt.Sprintf(`{"InstanceInformationList": [%s], "NextToken": %q}`, strings.Join(items, ","), next), served
}

func (a *Account) sendCommand(call Call) (string, refusal) {
	q := call.SSM()
	if len(q.InstanceIDs) == 0 || len(q.InstanceIDs) > 50 || q.DocumentName != "AWS-RunShellScript" {
		return "", invalid
	}
	for _, id := range q.InstanceIDs {
		if i, found := a.instance(id); !found || i.Agent != "Online" {
			return "", refusal{400, "InvalidInstanceId"}
		}
	}
	return `{"Command": {"CommandId": "c-1"}}`, served
}

// invocation doesn't exist when it is first asked for, and is still running the second time.
func (a *Account) invocation(call Call) (string, refusal) {
	i, _ := a.instance(call.SSM().InstanceID)
	switch len(slices.DeleteFunc(a.Calls(call.Action), func(c Call) bool { return c.Body != call.Body })) {
	case 1:
		return "", refusal{400, "InvocationDoesNotExist"}
	case 2:
		return `{"Status": "InProgress"}`, served
	}
	status := "Success"
	if i.Stdout == "" {
		status = "Failed"
	}
	return fmt.Sprintf(`{"Status": %q, "StandardOutputContent": %s, "StandardErrorContent": %s}`,
		status, quoted(i.Stdout[:min(len(i.Stdout), 24000)]), quoted(i.Stderr)), served
}
