package catalog

import (
	"regexp"
	"strings"
	"sync"

	"nodediag/pkg/report"
)

// Fact is a line that tells something about the node: Value, or else the first group of Capture.
// Of the facts with one name, the first that is declared wins.
type Fact struct {
	Name    string `yaml:"name"`
	Value   string `yaml:"value"`
	Capture string `yaml:"capture"`
	// Latest lets a later line overrule an earlier one.
	Latest  bool `yaml:"latest"`
	Pattern `yaml:",inline"`

	capture func() *regexp.Regexp
}

func factFields(f *report.Facts) map[string]*string {
	return map[string]*string{
		"kops_version": &f.KopsVersion, "cluster": &f.Cluster, "role": (*string)(&f.Role), "cloud": &f.Cloud, "region": &f.Region,
		"instance_group": &f.InstanceGroup, "state_store": &f.StateStore, "dns": (*string)(&f.DNS), "os": &f.OS,
		"kubernetes_version": &f.KubernetesVersion, "runtime": &f.Runtime, "cni": &f.CNI, "instance_id": &f.InstanceID,
	}
}

// ValueIn returns what a line that the fact matches says, or "".
func (f *Fact) ValueIn(text string) string {
	const longest = 300
	if f.Value != "" {
		return f.Value
	}
	if groups := f.capture().FindStringSubmatch(text); len(groups) > 1 && len(groups[1]) < longest {
		return strings.Clone(groups[1])
	}
	return ""
}

// Fill sets the fact's field in facts, unless that has a value.
func (f *Fact) Fill(facts *report.Facts, value string) {
	if field := factFields(facts)[f.Name]; field != nil && *field == "" {
		*field = value
	}
}

func (f *Fact) prepare() {
	f.fact = f
	f.capture = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(f.Capture) }) // loading has checked it
}
