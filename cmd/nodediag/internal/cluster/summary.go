package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func staleness(i *instance, seen *sightings) string {
	switch {
	case i.joined == nil:
		return "That verdict may be over, since the node may have joined afterwards: give --nodes to tell."
	case seen.console.retracts:
		return seen.console.note
	}
	return ""
}

func joinedness(i *instance) string {
	switch {
	case i.joined == nil:
		return "Whether it has joined is not known."
	case i.node == nil:
		return "It has not joined: it has no Node."
	}
	why := i.node.condition("Ready")
	if why.Status == "True" {
		why = i.node.condition("NetworkUnavailable")
	}
	return fmt.Sprintf("It has not joined: its Node is registered, but not Ready (%s).", quotable(cmp.Or(why.Message, why.Type, "no reason is given")))
}

func (s *survey) nextStep(i *instance) string {
	switch {
	case s.SSH != nil && s.SSMScript != "":
		return "Next, mend what the gaps name, or run nodediag --root on a snapshot of its volume."
	case s.SSH != nil:
		return "Next, mend what the gaps name, or run this again with --ssm."
	case s.SSMScript != "":
		return "Next, run this again with --ssh, or run nodediag ssh on its private address."
	case i.joined == nil:
		return "Next, run this again with --nodes if the API answers, or else with --ssh or --ssm (as nodediag ssh does for one host)."
	}
	return "Next, run this again with --ssh or --ssm, or run nodediag ssh on its private address."
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
