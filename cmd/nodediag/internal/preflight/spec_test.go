package preflight

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"nodediag/internal/render"
	"nodediag/internal/testkit"
)

const (
	clusterYAML = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata:\n  name: a.example.com\nspec:\n  kubernetesVersion: 1.35.2\n"
	groupYAML   = "apiVersion: kops.k8s.io/v1alpha2\nkind: InstanceGroup\nmetadata:\n  name: old\nspec:\n  image: ubuntu/focal\n"
	clusterJSON = `{"apiVersion": "kops/v1alpha2", "kind": "Cluster", "metadata": {"name": "a.example.com"}, "spec": {"kubernetesVersion": "v1.35.2", "x": "\ud83d\ude00"}}`
	groupJSON   = "{\n\t" + `"apiVersion": "kops/v1alpha2", "kind": "InstanceGroup", "metadata": {"name": "old"}, "spec": {"image": "ubuntu\/focal"}}`
	bothYAML    = clusterYAML + "---\n" + groupYAML
)

func TestASpecGivesOneAnswerHoweverItWasSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(bothYAML, "\n", "\r\n"))
	testkit.Check(t, err)
	want := checkText(t, bothYAML, "1.35", "1.36", "")
	if len(want.Traps) != 1 {
		t.Fatalf("%+v", want.Traps)
	}
	for name, text := range map[string]string{
		"PowerShell":      utf16,
		"BOM and context": "\ufeffUsing cluster from kubectl context: a.example.com\r\n\r\n" + bothYAML,
		"groups first":    "---\n" + groupYAML + "---\n# nothing\n---\n" + clusterYAML + "---\n",
		"twice":           bothYAML + "---\n" + bothYAML,
		"other kinds":     bothYAML + "---\nkind: SSHCredential\n---\napiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\n",
		"another list":    bothYAML + "---\nkind: AllowList\nitems: [a, b]\n",
		"JSON array":      "Using cluster from kubectl context: a\n\n[" + clusterJSON + "," + groupJSON + "]",
		"JSON in a row":   clusterJSON + "\n[" + groupJSON + "]",
		"JSON list":       `{"kind": "List", "items": [` + clusterJSON + "," + groupJSON + "]}",
		"merge key":       strings.Replace(bothYAML, "spec:\n  image: ubuntu/focal", "x: &x {image: ubuntu/focal}\nspec: {<<: *x}", 1),
		"build's URL":     strings.Replace(bothYAML, "1.35.2", "https://dl.example.com/release/v1.35.2/", 1),
	} {
		if got := checkText(t, text, "1.35", "1.36", ""); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestWhatIsNoSpecGetsAnErrorThatSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"a: [":                              "is not YAML or JSON: line 1",
		"error reading cluster":             "plain text",
		clusterYAML + groupYAML:             "need a line of ---",
		clusterYAML + "  x: {{ .hunter2 }}": "invalid map key in the document at line 1; if it is a template",
		"{{ range .groups }}\n" + groupYAML: "if it is a template",
		"```yaml\n" + clusterYAML:           "Markdown fence",
		"a:\n\tb: c":                        "not tabs",
		"a:\u00a0b\nc: d":                   "no-break spaces",
		"a: &a [*a]":                        "contains itself",
		"//   " + fullWarning + "\n":        "leave out --full",
		strings.Replace(clusterYAML, "v1alpha2", "v1alpha1", 1):            "only kops.k8s.io/v1alpha2",
		strings.Replace(clusterYAML, "name:", "title:", 1):                 "no metadata.name",
		strings.Replace(clusterYAML, "spec:", "status:", 1):                "has no spec",
		bothYAML + "---\n" + strings.Replace(clusterYAML, "a.e", "b.e", 1): "one cluster at a time",
		bothYAML + "---\n" + groupYAML + "  role: Node\n":                  "a second time",
	} {
		if err := new(Spec).Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWhatCannotBeJudgedIsSaid(t *testing.T) {
	plain := example{Upgrade: "1.24.5 1.25.4 1.25"}
	if notes := plain.check(t).NotChecked; len(notes) > 0 {
		t.Errorf("of a plain cluster: %q", notes)
	}
	gossip := example{Upgrade: "1.19.3 1.20.3 1.20", Name: "a.k8s.local"}
	for want, e := range map[string]example{
		"no InstanceGroups":           {Group: tree{"role": "Bastion"}},
		"ami-0123":                    {Group: tree{"image": "ami-0123"}},
		"What kOps 1.38.0 changes":    {Upgrade: "1.33.0 1.38"},
		"already in 1.25.0-beta.1":    {Upgrade: "1.24.5 1.25.0-beta.1 1.25"},
		"flags of Kubernetes 1.35":    {Upgrade: "1.34.0 1.35.0 1.35"},
		"before Kubernetes 1.17":      {Upgrade: "1.15.0 1.16.0 1.16"},
		"Going back":                  {Upgrade: "1.24.5 1.25.4 1.23"},
		"no spec.kubernetesVersion":   {Cluster: tree{"kubernetesVersion": nil}},
		"it should be a mapping":      {Cluster: tree{"kubelet": tree{"featureGates": []string{"IPv6DualStack"}}}},
		"it should be a list":         {Cluster: tree{"kubeAPIServer": tree{"disableAdmissionPlugins": "PodSecurityPolicy"}}},
		"template's placeholder":      {Cluster: tree{"kubeProxy": tree{"featureGates": tree{"PodSecurity": "{{ .on }}"}}}},
		"the Cluster doesn't list it": example{Group: tree{"subnets": []string{"b"}}}.after(gossip),
		"nor networkCIDR":             example{Cluster: tree{"networkCIDR": nil, "subnets": []tree{{"name": "a"}}}}.after(gossip),
	} {
		if notes := e.after(plain).check(t).NotChecked; len(notes) != 1 || !strings.Contains(notes[0], want) {
			t.Errorf("got %q, want one note with %q", notes, want)
		}
	}
}

func TestGroupsThatShareAValueShareAFinding(t *testing.T) {
	text := bothYAML + "---\n" + strings.Replace(groupYAML, "old", "older", 1) + "---\n" + strings.NewReplacer("old", "other", "focal", "buster").Replace(groupYAML)
	traps := checkText(t, text, "1.35", "1.36", "").Traps
	if len(traps) != 2 || !slices.Equal(traps[0].Groups, []string{"old", "older"}) || !slices.Equal(traps[1].Groups, []string{"other"}) {
		t.Errorf("%+v", traps)
	}
}

func FuzzSpec(f *testing.F) {
	f.Add(bothYAML)
	f.Add("[" + clusterJSON + "," + groupJSON + "]")
	f.Add(clusterYAML + "  masterInternalName: \"\\e[2J$(a)\\n  b\"\n  subnets: [{zone: us-east-1a}, 1]\n  nonMasqueradeCIDR: 10.0.0.0/31\n")
	target, err := NewTarget("1.22", "1.36", "1.35")
	testkit.Check(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		var spec Spec
		if spec.Read(strings.NewReader(text)) != nil {
			return
		}
		report, err := Check(&spec, target, nil)
		if err != nil {
			return
		}
		if out := report.Text(render.Terminal{}) + report.Markdown(); strings.ContainsAny(out, "\x1b\r\x00") {
			t.Errorf("control character in %q", out)
		}
	})
}
