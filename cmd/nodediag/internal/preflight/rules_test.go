package preflight

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"nodediag/internal/render"
	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
)

// example is an entry of a rule's has or near_misses.
type example struct {
	Upgrade, Name  string
	Cluster, Group tree
	Says           []string
}

type tree = map[string]any

func merged(base, changes tree) tree {
	result := tree{}
	maps.Copy(result, base)
	for key, change := range changes {
		below, _ := result[key].(tree)
		if branch, ok := change.(tree); ok {
			change = merged(below, branch)
		}
		result[key] = change
	}
	return result
}

func (e example) after(first example) example {
	return example{cmp.Or(e.Upgrade, first.Upgrade), cmp.Or(e.Name, first.Name), merged(first.Cluster, e.Cluster), merged(first.Group, e.Group), e.Says}
}

// check runs the example on a cluster that by itself meets no rule but those that the versions decide.
func (e example) check(t *testing.T) *Report {
	t.Helper()
	flags := append(strings.Fields(e.Upgrade), "")
	object := func(kind, name string, plain, changes tree) tree {
		return tree{"apiVersion": "kops.k8s.io/v1alpha2", "kind": kind, "metadata": tree{"name": name}, "spec": merged(plain, changes)}
	}
	text, err := yaml.Marshal([]tree{
		object("Cluster", cmp.Or(e.Name, "prod.example.com"), tree{
			"cloudProvider": "aws", "configBase": "s3://state/prod", "iam": tree{"legacy": false}, "kubernetesVersion": parseVersion(flags[0]).series().String() + ".1",
			"networkCIDR": "172.20.0.0/16", "subnets": []tree{{"name": "a", "zone": "us-east-1a", "cidr": "172.20.32.0/19"}},
		}, e.Cluster),
		object("InstanceGroup", "workers", tree{"role": "Node", "image": "Flatcar-stable", "subnets": []string{"a"}}, e.Group),
	})
	testkit.Check(t, err)
	return checkText(t, string(text), flags[0], flags[1], flags[2])
}

func checkText(t *testing.T, text, from, to, kubernetes string) *Report {
	t.Helper()
	target, err := NewTarget(from, to, kubernetes)
	testkit.Check(t, err)
	var spec Spec
	testkit.Check(t, spec.Read(strings.NewReader(text)))
	report, err := Check(&spec, target, nil)
	testkit.Check(t, err)
	return report
}

func decodeExample(t *testing.T, node yaml.Node) (e example) {
	t.Helper()
	text, err := yaml.Marshal(&node)
	testkit.Check(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	testkit.Check(t, decoder.Decode(&e))
	return e
}

func findingsOf(report *Report, id string) []Finding {
	return slices.DeleteFunc(slices.Concat(report.Traps, report.Advice), func(f Finding) bool { return f.ID != id })
}

func TestEachRuleMeetsItsSpecsAndNotItsNearMisses(t *testing.T) {
	for _, r := range known().rules() {
		t.Run(r.ID, func(t *testing.T) {
			if len(r.Has) == 0 || len(r.NearMisses) == 0 {
				t.Fatal("needs a spec that has it, and a near miss")
			}
			first := decodeExample(t, r.Has[0])
			for i, node := range slices.Concat(r.Has, r.NearMisses) {
				e := decodeExample(t, node).after(first)
				findings := findingsOf(e.check(t), r.ID)
				if want := i < len(r.Has); want != (len(findings) == 1) || len(findings) > 1 {
					t.Errorf("line %d: %d findings, though has is %t", node.Line, len(findings), want)
				}
				for _, f := range findings {
					checkFinding(t, r, f, e.Says)
				}
			}
		})
	}
}

func checkFinding(t *testing.T, r *rule, f Finding, says []string) {
	t.Helper()
	text, err := json.Marshal(f)
	testkit.Check(t, err)
	for _, words := range says {
		if !strings.Contains(string(text), words) {
			t.Errorf("%q is not in %s", words, text)
		}
	}
	if f.Cause == "" && len(r.Causes) > 0 || f.Cause != "" && !slices.Contains(r.Causes, f.Cause) || len(f.Fix) == 0 {
		t.Errorf("wrong cause, or no fix: %s", text)
	}
	// No spec names a pod.
	if strings.Contains(strings.ReplaceAll(string(text), "${POD:?}", ""), "${") {
		t.Errorf("a value is not filled in: %s", text)
	}
}

func TestAPlainClusterMeetsNoTrapInAnyUpgradeByOneSeries(t *testing.T) {
	releases := known().Releases
	for i, to := range releases[1:] {
		e := example{
			Upgrade: fmt.Sprint(releases[i].Newest, to.Newest, to.Newest.series()),
			Cluster: tree{"subnets": []tree{{"name": "a", "zone": "af-south-1a"}}},
		}
		if traps := e.check(t).Traps; len(traps) > 0 {
			t.Errorf("%s: %+v", e.Upgrade, traps)
		}
	}
}

func TestEachRemovedGateIsFoundInItsReleaseAndNamed(t *testing.T) {
	byRelease := map[string]tree{}
	for name, gate := range known().gates {
		if gate.Removed != nil {
			upgrade := fmt.Sprintf("1.%d 1.%d 1.%[2]d", gate.Removed[1]-1, gate.Removed[1])
			byRelease[upgrade] = merged(byRelease[upgrade], tree{name: "true"})
		}
	}
	for upgrade, gates := range byRelease {
		for _, f := range findingsOf(example{Upgrade: upgrade, Cluster: tree{"kubelet": tree{"featureGates": gates}}}.check(t), "feature-gate-removed") {
			if name := strings.TrimPrefix(f.Field, "spec.kubelet.featureGates."); f.Value == "true" && strings.Contains(f.Fix[0], name) {
				delete(gates, name)
			}
		}
		if len(gates) > 0 {
			t.Errorf("%s misses %v", upgrade, gates)
		}
	}
}

func TestTheDataNamesOnlyWhatExists(t *testing.T) {
	k := known()
	catalog, err := checks.LoadCatalog()
	testkit.Check(t, err)
	causes := catalog.Causes()
	for _, r := range k.rules() {
		if r != k.rule(r.ID) || slices.Contains([]string{r.Title, r.CrossedAt, r.Applies, r.About, r.Source}, "") || !r.advice && r.Causes == nil {
			t.Errorf("%s: its id is taken, or it lacks a text or a cause", r.ID)
		}
		for _, id := range r.Causes {
			if !slices.ContainsFunc(causes, func(c checks.Cause) bool { return string(c.ID) == id }) {
				t.Errorf("%s: no cause has the id %s", r.ID, id)
			}
		}
	}
	exists := map[string]func(string) bool{
		`\{([a-z_]+)\}`:         func(name string) bool { return placeholders[name].value != nil },
		`\buse: ([\w-]+)`:       func(name string) bool { return k.Steps[name] != nil },
		`\bterm: ([a-z][\w-]*)`: func(name string) bool { _, ok := k.Terms[name]; return ok },
		`\bunless: ([a-z-]+)`:   func(name string) bool { return k.rule(name) != nil },
	}
	for _, file := range []string{"terms", "steps", "traps", "advice", "refusals"} {
		text, err := data.ReadFile("data/" + file + ".yaml")
		testkit.Check(t, err)
		for pattern, isKnown := range exists {
			for _, found := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
				if !isKnown(found[1]) {
					t.Errorf("%s: %s names nothing", file, found[0])
				}
			}
		}
	}
}

func TestEveryFixIsSafeToPaste(t *testing.T) {
	for _, summary := range Known() {
		for _, step := range Explain(summary.ID).Fix {
			for _, block := range render.Blocks(step) {
				if fault := faultOf(block, step); fault != "" {
					t.Errorf("%s: %s: %s", summary.ID, fault, block.Text)
				}
			}
		}
	}
}

func faultOf(block render.Block, step string) string {
	has := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(block.Text) }
	step = strings.ToLower(step)
	switch {
	case block.Language != render.Shell:
		return ""
	case has(`--yes|--cloudonly|--force|\$[^{]`):
		return "acts without a preview, or has a bare variable"
	case has(`^kops `) && !has(`\$\{CLUSTER:\?\}`):
		return "names no cluster"
	case !strings.Contains(step, "workstation"):
		return "doesn't say where it runs"
	case has(`^kops (rolling-update|reconcile)`) && !strings.HasPrefix(step, "downtime") && !strings.Contains(step, "the workers"):
		return "doesn't warn of downtime first"
	case has(`^kops (update|reconcile)`) && !strings.Contains(step, "--target terraform"):
		return "has no form for Terraform"
	}
	return ""
}

// If this fails, run make docs.
func TestTheManualListsEveryRule(t *testing.T) {
	const page, mark = "../../../../docs/preflight.md", "<!-- make docs writes the rest from the data. -->\n"
	text, err := os.ReadFile(page)
	testkit.Check(t, err)
	head, _, _ := strings.Cut(string(text), mark)
	k := known()
	want := head + mark + listed("Traps", k.Traps) + listed("Advice", k.Advice) + listed("Advice on what kOps refuses", k.Refusals)
	if os.Getenv("UPDATE_DOCS") != "" {
		testkit.Check(t, os.WriteFile(page, []byte(want), 0o644))
	} else if string(text) != want {
		t.Error("docs/preflight.md is out of date")
	}
}

func listed(heading string, rules []*rule) string {
	var rows [][]string
	for _, r := range rules {
		what := render.Prose(r.Title)
		if r.Causes != nil {
			what += " (" + codes(r.Causes) + ")"
		}
		rows = append(rows, []string{render.Code(r.ID), what, render.Prose(r.CrossedAt), render.Prose(r.Applies)})
	}
	return "\n## " + heading + "\n\n" + render.Table("Id | What happens | At | If", rows) + "\n"
}
