package catalog

import (
	"regexp"
	"strings"
	"testing"
)

func load(t testing.TB, site ...File) *Catalog {
	t.Helper()
	c, err := Load(site...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEverySampleAndMissAgainstTheWholeCatalogue(t *testing.T) {
	c := load(t)
	for _, cause := range c.Causes {
		for i, rule := range cause.Rules {
			if len(rule.Samples) == 0 || len(rule.Misses) == 0 {
				t.Errorf("%s, rule %d: needs a sample and a miss", cause.ID, i+1)
			}
			if err := c.CheckSamples(rule); err != nil {
				t.Errorf("%s, rule %d: %v", cause.ID, i+1, err)
			}
		}
	}
}

func TestEveryCauseIsComplete(t *testing.T) {
	c := load(t)
	for _, cause := range c.Causes {
		if c.adviceOf(cause).About == "" || len(cause.Rules) == 0 && cause.FoundBy == "" && cause.Group() != "cluster" {
			t.Errorf("%s lacks its explanation or its rules", cause.ID)
		}
		if err := c.CheckCause(cause); err != nil {
			t.Errorf("%s: %v", cause.ID, err)
		}
	}
	for _, component := range c.Components {
		for _, id := range component.DownExplains {
			if c.Cause(id) == nil {
				t.Errorf("%s being down explains %q, which is no cause", component.Name, id)
			}
		}
	}
	for _, fact := range c.Facts {
		if fact.Value == "" && regexp.MustCompile(fact.Capture).NumSubexp() != 1 {
			t.Errorf("the fact %s needs a value, or one group to capture", fact.Name)
		}
	}
}

func TestBootUnitsHaveEveryRuntimeAndNoPod(t *testing.T) {
	const want = "kops-configuration.service protokube.service containerd.service docker.service crio.service kubelet.service"
	if got := strings.Join(load(t).Known.BootUnits(), " "); got != want {
		t.Errorf("got %s", got)
	}
}

const siteCause = `causes:
  - id: site.agent
    title: The agent fails
    fix: [Restart it.]
    rules:
      - from: [nodeup]
        when: [agent refused]
`

func TestBadSiteFilesAreRefusedWithTheirLine(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"", "line 1: the file is empty"},
		{"version: 1\nsteps: {}\n", "line 1: the file has no causes"},
		{"causes:\n  - id: [\n", "line 2: did not find expected"},
		{siteCause + "        whenn: [x]\n", "line 8: field whenn not found"},
		{strings.Replace(siteCause, "nodeup", "nodup", 1), `line 6: unknown component "nodup"`},
		{strings.Replace(siteCause, "agent refused", "'@nothing'", 1), `line 7: unknown or circular term "@nothing"`},
		{strings.Replace(siteCause, "agent refused", "ab", 1), `line 6: "ab" is too short`},
		{strings.Replace(siteCause, "site.agent", "Agent", 1), `line 2: the id "Agent"`},
		{strings.Replace(siteCause, "Restart it.", "{kops: new, do: x}", 1), "line 4: a step needs do"},
		{siteCause + "        regex: '('\n", "line 6: error parsing regexp"},
		{siteCause + "        samples: [something else]\n", `line 6: the sample "something else" matches no rule`},
		{siteCause + "    explains: [no.such]\n", `line 8: unknown cause "no.such"`},
		{siteCause + "    cleared_by: [nothing]\n", `line 8: unknown mark "nothing"`},
		{"causes:\n  - id: cni.not-initialized\n    explains: [host.disk-full]\n", "line 2: cni.not-initialized ends up explaining itself"},
		{"version: 2\n" + siteCause, "line 1: format version 2 needs a newer nodediag"},
	} {
		if _, err := Load(File{Name: "site.yaml", Data: []byte(test.text)}); err == nil || !strings.Contains(err.Error(), "site.yaml: "+test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestASiteFileNeedsNoCauses(t *testing.T) {
	for _, text := range []string{
		"steps: {recover: [Page the platform team.]}",
		"facts: [{name: cni, value: ours, from: [kubelet], when: [our network]}]",
		"terms: {noise: [our agent]}",
	} {
		load(t, File{Name: "site.yaml", Data: []byte(text)})
	}
}

func TestASiteRuleWinsATie(t *testing.T) {
	c := load(t, File{Name: "site.yaml", Data: []byte(strings.Replace(siteCause, "agent refused", "config hash mismatch", 1))})
	if got := c.NewMatcher().Match(c.Component("nodeup"), false, "nodeup config hash mismatch").Rule.Cause.ID; got != "site.agent" {
		t.Errorf("got %s", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(siteCause)
	f.Add("terms: {a: ['@a']}\n" + strings.Replace(siteCause, "agent refused", "'@a'", 1))
	f.Add("terms: {a: ['@a | @a | @a | @a | @a | @a | @a | @a | @a | @a']}\nsteps: {s: ['@s', '@s']}\nmarks: [{name: m, from: [boot], when: [abcd]}]\n")
	f.Add("components: [{name: x, units: [x]}]\nfacts: [{name: f, from: [x], when: [abcd], capture: '(a)'}]\ncauses: [null]")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Load(File{Name: "site.yaml", Data: []byte(text)})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "site.yaml: ") {
				t.Errorf("the error doesn't name the file: %v", err)
			}
			return
		}
		for _, cause := range c.Causes {
			c.Advise(cause, Situation{Evidence: []string{text}})
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(b)
	}
}
