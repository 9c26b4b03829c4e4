package checks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
)

// siteRule is a file with one cause. Its sixth line is free for more of the cause's keys.
func siteRule(from, words string) string {
	return fmt.Sprintf("causes:\n  - id: site.own\n    title: Our own\n    fix: [Ask us.]\n    rules: [{from: [%s], when: ['%s'], priority: 99}]\n", from, words)
}

func loadSite(file string) (*checks.Catalog, error) {
	return checks.LoadCatalog(checks.RuleFile{Name: "site.yaml", Data: []byte(file)})
}

func withSite(t *testing.T, file string, b *testkit.Boot) scene {
	t.Helper()
	catalog, err := loadSite(file)
	testkit.Check(t, err)
	return scene{log: b, options: checks.Options{Catalog: catalog}}
}

func TestASitesCauseTakesItsPlaceInTheBoot(t *testing.T) {
	gossip := func() *testkit.Boot {
		return begunLog().Loop(1, second, "protokube", noAddress).FailTask(2, bootstrap, noGossipName)
	}
	rulings{
		{"it has the effects of the cause that its line would have had", withSite(t, siteRule("protokube", "advertise address"), gossip()),
			"stuck: cause site.own x1, effect gossip.name-unresolved x2"},
		{"and its explainers", withSite(t, siteRule("nodeup", "no such host"), gossip()), "stuck: cause gossip.no-private-ip x1, effect site.own x2"},
		{"a name for a symptom leaves it one", withSite(t, siteRule("kubelet", "cni plugin not initialized"),
			finishedLog().Loop(1, second, "kubelet", testkit.NoCNI).Crashes(2, "protokube", oddExit).FailTask(1, "Widget/a", bentWidget)), "cause nodeup.failing"},
		{"a name for nodeup's unknown error explains what that would", withSite(t, siteRule("nodeup", bentWidget),
			begunLog().FailTask(2, "Widget/a", bentWidget).Loop(1, second, "kubelet", noCRI)), "stuck: cause site.own x2, effect runtime.cri-unavailable x1"},
		{"a line that had no cause takes its component's place", withSite(t, siteRule("runtime", bentWidget),
			finishedLog().Loop(1, second, "kubelet", wrongName).Loop(1, second, "containerd", bentWidget)), "stuck: cause site.own x1, warning cert.wrong-name x1"},
		{"which may be a late one", withSite(t, siteRule("cni", bentWidget),
			finishedLog().Loop(1, second, "calico-node", bentWidget).Loop(1, second, "kubelet", wrongName)), "stuck: cause cert.wrong-name x1, warning site.own x1"},
		{"its latest line places it", withSite(t, siteRule("runtime, cni", bentWidget),
			finishedLog().Loop(1, second, "containerd", bentWidget).Loop(1, second, "calico-node", bentWidget).Loop(1, second, "kubelet", wrongName)), "cause cert.wrong-name"},
		{"it explains what it says it does", withSite(t, siteRule("cni", bentWidget)+"    explains: [cert.wrong-name]\n",
			finishedLog().Loop(1, second, "calico-node", bentWidget).Loop(1, second, "kubelet", wrongName)), "stuck: cause site.own x1, effect cert.wrong-name x1"},
		{"a phrase's parts match in order", withSite(t, siteRule("nodeup", "widget * bent"), begunLog().FailEarly(1, bentWidget)), "cause site.own"},
		{"and in no other", withSite(t, siteRule("nodeup", "bent * widget"), begunLog().FailEarly(1, bentWidget)), "cause nodeup.failing"},
		{"it shows a tree to be a node's", withSite(t, siteRule("runtime", bentWidget), blankLog().Loop(1, second, "containerd", bentWidget)).tree(false, false), "stuck"},
	}.say(t, testkit.Digest)
}

func TestATypoInASiteFileIsNamedWithItsLine(t *testing.T) {
	t.Parallel()
	rule := siteRule("nodeup", bentWidget)
	fix := func(step string) string { return strings.Replace(rule, "Ask us.", step, 1) }
	for _, test := range []struct {
		file string
		line int
		word string
	}{
		{rule + "components:\n  - {name: agent, units: [agent], down_explains: [cni.not-initialised]}", 7, "cni.not-initialised"},
		{fix("{role: master, do: Ask us.}"), 4, "master"},
		{fix("{cloud: gcp, do: Ask us.}"), 4, "gcp"},
		{rule + "steps:\n  ours: ['@nowhere']", 7, "@nowhere"},
		{rule + "    notes: ['It is {clustr}.']", 6, "{clustr}"},
		{rule + "    stage: kublet", 6, "kublet"},
		{rule + "facts:\n  - {name: clustr, from: [nodeup], when: [we are], value: a}", 7, "clustr"},
		{rule + "facts:\n  - {name: role, from: [nodeup], when: [we are], value: wroker}", 7, "wroker"},
		{rule + "marks:\n  - {name: node-redy, from: [kubelet], when: [all is well]}", 7, "node-redy"},
	} {
		catalog, err := loadSite(test.file)
		testkit.Check(t, err)
		warnings := catalog.Warnings()
		if len(warnings) != 1 || !strings.HasPrefix(warnings[0], fmt.Sprintf("site.yaml: line %d: ", test.line)) || !strings.Contains(warnings[0], test.word) {
			t.Errorf("%s on line %d: got %q", test.word, test.line, warnings)
		}
		// The file still works, and the report says what is wrong with it.
		node := scene{log: begunLog().FailEarly(1, bentWidget), options: checks.Options{Catalog: catalog}}.judge(t)
		if node.Cause != "site.own" || !slices.Equal(node.Gaps, warnings) {
			t.Errorf("%s: %s", test.word, withGaps(node))
		}
	}
}

func TestWhatIsNoTypoInASiteFile(t *testing.T) {
	t.Parallel()
	catalog, err := loadSite(`causes:
  - id: site.own
    title: Our own
    cleared_by: [nodeup-finished, node-redy]
    capture: ['widget (?P<widget>\w+)']
    notes: ['It is {widget}, in {cluster}.']
    fix: ['Run it with {whatever}.', '@ours', {cloud: hetzner, role: control-plane, do: Ask them.}, {cloud: digitalocean, do: Ask them.}]
    rules: [{from: [nodeup], when: [widget is bent]}]
steps:
  ours: ['@theirs']
  theirs: [Ask us.]
components:
  - {name: agent, units: [agent], down_explains: [cni.not-initialized, site.own]}
facts:
  - {name: role, from: [nodeup], when: [we lead], value: control-plane}
marks:
  - {name: agent-happy, from: [agent], when: [all is well]}
  - {name: node-ready, from: [agent], when: [all is ready]}
  - {name: node-redy, from: [agent], when: [all is set]}
`)
	testkit.Check(t, err)
	if warnings := catalog.Warnings(); len(warnings) > 0 {
		t.Errorf("got %q", warnings)
	}
}
