package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"nodediag/pkg/report"
)

var (
	roles = []string{string(report.Worker), string(report.ControlPlane), string(report.APIServer), string(report.Bastion)}
	// cloudIDs are those of every kOps release.
	cloudIDs = []string{"aws", "gce", "azure", "openstack", "digitalocean", "hetzner", "scaleway", "linode", "metal", "elemento", "alicloud", "vsphere", "baremetal"}
	// valuesOfFacts lists the values of the facts that have only a few.
	valuesOfFacts = map[string][]string{"role": roles, "cloud": cloudIDs, "dns": {string(report.Gossip), string(report.DNSNone)}}
)

// typos gathers the words that name nothing, in places where the rest of a file works without them.
type typos struct {
	*Catalog
	builtInMarks, usedMarks []string
}

func (c *Catalog) noteTypos(builtIns, sites []*document) {
	t := typos{Catalog: c}
	for _, d := range builtIns {
		for _, mark := range d.Marks {
			t.builtInMarks = append(t.builtInMarks, mark.Name)
		}
	}
	for _, d := range sites {
		for _, ref := range d.markRefs() {
			t.usedMarks = append(t.usedMarks, ref.name)
		}
	}
	for _, d := range sites {
		t.inDocument(d)
	}
}

func (t *typos) expect(known bool, at origin, kind, word string) {
	if !known {
		t.Warnings = append(t.Warnings, at.wrap(unknownName{kind, word}).Error())
	}
}

func (t *typos) inDocument(d *document) {
	for i, component := range d.Components {
		for _, id := range component.DownExplains {
			t.expect(len(t.Matching(string(id))) > 0, d.at("components", i), "cause", string(id))
		}
	}
	for i, fact := range d.Facts {
		t.expect(factFields(&report.Facts{})[fact.Name] != nil, d.at("facts", i), "fact", fact.Name)
		values := valuesOfFacts[fact.Name]
		t.expect(values == nil || fact.Value == "" || slices.Contains(values, fact.Value), d.at("facts", i), fact.Name, fact.Value)
	}
	for i, mark := range d.Marks {
		t.expect(!t.isMisspelt(mark.Name), d.at("marks", i), "built-in mark", mark.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Steps)) {
		t.inSteps(d.Steps[name], d.at("steps", name))
	}
	for _, cause := range d.Causes {
		t.inCause(cause)
	}
}

// isMisspelt reports whether nothing uses a mark whose name is almost a built-in one's.
func (t *typos) isMisspelt(name string) bool {
	const slips = 2
	return !slices.Contains(t.usedMarks, name) && !slices.Contains(t.builtInMarks, name) &&
		slices.ContainsFunc(t.builtInMarks, func(known string) bool { return levenshtein.ComputeDistance(name, known) <= slips })
}

func (t *typos) inCause(cause *Cause) {
	t.inSteps(slices.Concat(cause.Fix, cause.Notes), cause.origin)
	for _, note := range flatten(cause.Notes) {
		for _, value := range placeholder().FindAllStringSubmatch(note.Do, -1) {
			t.expect(t.KnowsValue(t.byID[cause.ID], value[1]), cause.origin, "value", value[0])
		}
	}
	for _, stage := range []report.StageName{cause.Stage, cause.UsualStage, cause.Blocks} {
		t.expect(stage == "" || slices.Contains(Stages, stage), cause.origin, "stage", string(stage))
	}
}

func (t *typos) inSteps(steps []Step, at origin) {
	for _, step := range flatten(steps) {
		name, shared := strings.CutPrefix(step.Do, "@")
		t.expect(!shared || t.steps[name] != nil, at, "steps", step.Do)
		t.expect(step.Role == "" || slices.Contains(roles, string(step.Role)), at, "role", string(step.Role))
		t.expect(step.Cloud == "" || slices.Contains(cloudIDs, step.Cloud), at, "cloud", step.Cloud)
	}
}
