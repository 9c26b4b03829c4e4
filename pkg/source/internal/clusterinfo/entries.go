package clusterinfo

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"nodediag/pkg/journal"
)

// Names returns a Node's name, and then its addresses.
func (o *Object) Names() []string {
	names := []string{o.Metadata.Name}
	for _, address := range o.Status.Addresses {
		names = append(names, address.Address)
	}
	return names
}

// InternalIP returns a Node's first private address, or "".
func (o *Object) InternalIP() string {
	for _, address := range o.Status.Addresses {
		if address.Type == "InternalIP" {
			return address.Address
		}
	}
	return ""
}

// Conditions returns a Node's conditions as lines of a log.
func (o *Object) Conditions(source string) (entries []journal.Entry) {
	for _, c := range o.Status.Conditions {
		message := fmt.Sprintf("node %s condition %s=%s reason=%s: %s", o.Metadata.Name, c.Type, c.Status, c.Reason, c.Message)
		entries = append(entries, entry(source, cmp.Or(c.LastHeartbeatTime, c.LastTransitionTime), message))
	}
	slices.SortStableFunc(entries, func(a, b journal.Entry) int { return a.Time.Compare(b.Time) })
	return entries
}

// Troubles returns a line for each of a Pod's containers that neither runs nor has done its work.
func (o *Object) Troubles(source string) (entries []journal.Entry) {
	for _, c := range slices.Concat(o.Status.InitContainerStatuses, o.Status.ContainerStatuses) {
		state, detail := "waiting", c.State.Waiting
		if detail == nil {
			state, detail = "terminated", c.State.Terminated
		}
		if detail == nil || state == "terminated" && detail.ExitCode == 0 {
			continue
		}
		message := fmt.Sprintf("pod %s/%s container %s %s reason=%s restarts=%d: %s",
			o.Metadata.Namespace, o.Metadata.Name, c.Name, state, detail.Reason, c.RestartCount, detail.Message)
		entries = append(entries, entry(source, cmp.Or(c.State.Terminated, c.LastState.Terminated, detail).FinishedAt, message))
	}
	return entries
}

func entry(source, when, message string) journal.Entry {
	at, _ := time.Parse(time.RFC3339, when) // without a time, the line has none
	return journal.Entry{Source: source, Identifier: "kubectl", Time: at.UTC(), Message: message}
}
