package catalog

import (
	"strings"

	"nodediag/pkg/report"
)

// Situation is the node and the failure that advice is written for. What is not known is zero.
type Situation struct {
	Facts report.Facts
	Name  string
	// Component wrote the evidence, as Unit or as Pod ("namespace/name").
	Component, Unit, Pod string
	// Evidence has the quoted texts, the most telling first, without their secrets.
	Evidence []string
	// Registered is set once the node has a Node object, and NodeupDone once nodeup has finished.
	Registered, NodeupDone bool
	// Pseudonymous says that the names are not the real ones, so that none may go into a command.
	Pseudonymous bool
}

// Advise returns a cause's explanation and fix for a situation.
func (c *Catalog) Advise(cause *Cause, s Situation) (explanation string, fix []string) {
	subject := subjectOf(s.Facts, s.Name)
	subject.Evidence, subject.Values["unit"] = strings.Join(s.Evidence, "\n"), s.Unit
	for name, value := range cause.Captures(s.Evidence) {
		if subject.Values[name] == "" {
			subject.Values[name] = value
		}
	}
	if s.Pseudonymous {
		clear(subject.Values)
	}
	return c.Explanation(cause, subject), c.Fix(cause, subject)
}

// valueNames lists the {values} that advice has without a capture.
func valueNames() []string {
	return []string{"cluster", "bucket", "ig", "instance_id", "iam_role", "partition", "version", "node", "unit"}
}

// subjectOf returns the values that advice takes from a node's facts.
func subjectOf(facts report.Facts, name string) Subject {
	_, location, _ := strings.Cut(facts.StateStore, "://")
	bucket, _, _ := strings.Cut(location, "/")
	partition := "aws"
	switch {
	case strings.HasPrefix(facts.Region, "cn-"):
		partition = "aws-cn"
	case strings.HasPrefix(facts.Region, "us-gov-"):
		partition = "aws-us-gov"
	}
	values := map[string]string{
		"cluster": facts.Cluster, "bucket": bucket, "ig": facts.InstanceGroup, "instance_id": facts.InstanceID,
		"iam_role": facts.IAMRole, "partition": partition, "version": facts.KopsVersion,
	}
	// A host's name is its Node's only when it is the instance id or the full private name.
	if strings.HasPrefix(name, "i-") && !strings.Contains(name, ".") || strings.HasPrefix(name, "ip-") && strings.HasSuffix(name, ".internal") {
		values["node"] = name
	}
	return Subject{Facts: facts, Values: values}
}
