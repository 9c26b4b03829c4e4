package checks_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// longLog is long enough for lines to be answered from the cache.
func longLog(line func(i int) string) *testkit.Boot {
	b := begunLog()
	for i := range 1000 {
		b.Wait(second).Kubelet("E kubelet.go", line(1000+i))
	}
	return b
}

// values are the two kinds that the cache blanks, as formats of a line's number.
var values = []string{"%d", "fe%dab"}

func TestALongLogStillTellsItsLinesApartByTheirNumbersAndIDs(t *testing.T) {
	for _, value := range values {
		wanted := fmt.Sprintf(value, 1900)
		for _, condition := range []string{"when: ['widget " + wanted + " is']", "when: ['" + wanted[1:] + " is bent']", "when: ['widget']\n        regex: ' (" + wanted + ") '"} {
			rules := "version: 1\ncauses:\n  - id: site.widget\n    title: A widget\n    fix: [Mend it.]\n    rules:\n      - from: [kubelet]\n        " + condition + "\n"
			catalog, err := checks.LoadCatalog(checks.RuleFile{Name: "rules", Data: []byte(rules)})
			testkit.Check(t, err)
			text := longLog(func(i int) string { return fmt.Sprintf("widget "+value+" is bent", i) }).Syslog()
			node := checks.Diagnose(t.Context(), checks.Options{Catalog: catalog}, journal.Open(strings.NewReader(text), journal.Options{}))
			if !strings.HasSuffix(testkit.Digest(node), "site.widget x1") {
				t.Errorf("%s: got %s", condition, testkit.Digest(node))
			}
		}
	}
}

func TestALongLogStillLearnsASecretThatIsANumberOrAnID(t *testing.T) {
	for _, place := range []string{"login with password=%s failed", "ran redis-cli -a %s ping", "GET https://bot:%s@example.com/ failed"} {
		for _, value := range values {
			secret := func(i int) string { return fmt.Sprintf(value, i*100003) }
			b := longLog(func(i int) string {
				if i < 1900 {
					return fmt.Sprintf(place, fmt.Sprintf(value, i))
				}
				return fmt.Sprintf(place, secret(i))
			})
			b.FailTask(2, "File//a", "could not use "+secret(1950))
			node := checks.Diagnose(t.Context(), checks.Options{}, journal.Open(strings.NewReader(b.Syslog()), journal.Options{}))
			if text := fmt.Sprint(node); !strings.Contains(text, "could not use") || strings.Contains(text, secret(1950)) {
				t.Errorf("%s, %s: got %s", place, value, text)
			}
		}
	}
}

func TestWhichLinesAreRoutine(t *testing.T) {
	isRoutine := checks.New(checks.Options{}).JournalOptions().Routine
	for _, test := range []struct {
		unit, program, place, text string
		want                       bool
	}{
		{"kops-configuration", "nodeup", "I files.go", "Hash matched for a file", true},
		{"protokube", "protokube", "I main.go", "cluster-id: " + testkit.GossipCluster, true},
		{"protokube", "protokube", "W main.go", "Unable to fetch HOSTNAME for use as node identifier", false},
		{"protokube", "protokube", "I gossip.go", "Got seeds: [10.0.0.9]", false},
		{"protokube", "protokube", "I gossip.go", "->[10.0.0.9:3999] error during connection attempt: i/o timeout", false},
		{"kops-configuration", "nodeup", "I executor.go", "Tasks: 62 done / 70 total; 1 can run", false},
		{"kops-configuration", "nodeup", "I service.go", `Enabling service "tune.service"`, false},
		{"kops-configuration", "nodeup", "I main.go", "nodeup version 1.21.1", false},
		{"tune", "nodeup", "I files.go", "Hash matched for a file", false},
		{"docker", "3f2a9c", "I files.go", "Hash matched for a file", false},
		{"kubelet", "systemd", "I files.go", "Hash matched for a file", false},
	} {
		e := testkit.NewBoot(start).Klog(test.program, 7, test.place, test.text).Entries[0]
		if e.Unit = test.unit + ".service"; isRoutine(&e) != test.want {
			t.Errorf("%+v: want %t", e, test.want)
		}
	}
}

func TestLeavingOutRoutineLinesChangesNoReport(t *testing.T) {
	t.Parallel()
	burst := func(program string, pid int, place string, lines ...string) func(*testkit.Boot) {
		return func(b *testkit.Boot) {
			for _, line := range lines {
				b.Klog(program, pid, place, line).Klog(program, pid, "I other.go", "nothing much has happened")
			}
		}
	}
	steps := []func(*testkit.Boot){
		func(b *testkit.Boot) { b.GossipRound() },
		func(b *testkit.Boot) { b.FailTask(3, bootstrap, testkit.STSRefusal) },
		func(b *testkit.Boot) { b.FailHook("tune", "tune: not found") },
		func(b *testkit.Boot) { b.Finish().Join() },
		func(b *testkit.Boot) { b.Wait(time.Hour).Noise() },
		func(b *testkit.Boot) { b.Reboot().Start("1.20.0") },
		// Each of these is informational, and tells something every time that it comes.
		burst("kubelet", 1930, "I kubelet_node_status.go", `"Recording event message for node" event="NodeReady"`),
		burst("kubelet", 1930, "I kubelet_node_status.go", `"Recording event message for node" event="NodeNotReady"`),
		burst("protokube", 2001, "I gossip.go", "Got seeds: [10.0.0.9]", "->[10.0.0.9:3999] error during connection attempt: dial tcp: i/o timeout"),
		burst("nodeup", 812, "I executor.go", "Tasks: 62 done / 70 total; 1 can run", "Tasks: 63 done / 70 total; 1 can run"),
		burst("nodeup", 812, "I service.go", `Restarting service "tune.service"`),
		burst("nodeup", 812, "I main.go", "nodeup version 1.21.1 (git-v1.21.1)"),
	}
	for seed := range uint64(20) {
		random, b := rand.New(rand.NewPCG(seed, 0)), boot("1.20.0")
		for b.Count < 2500 {
			steps[random.IntN(len(steps))](b)
		}
		tree := testkit.NewTree(t).Journal(b)
		diagnose := func(keepLog bool) (report.Node, report.Story, int) {
			d := checks.New(checks.Options{Root: tree.Dir, KeepLog: keepLog})
			d.ReadTree(t.Context())
			return d.Report(), new(checks.Redactor).Story(d), d.Entries()
		}
		want, wantStory, all := diagnose(true)
		got, gotStory, read := diagnose(false)
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotStory, wantStory) || all != b.Count || read > all-100 {
			t.Fatalf("seed %d, with %d of %d entries:\n got %s\nwant %s", seed, read, all, testkit.Digest(got), testkit.Digest(want))
		}
	}
}

func TestConcurrentAndLoneReadsQuoteAChattyHookThatIsNamedLate(t *testing.T) {
	b := boot("1.35.0").Repeat(3000, func(b *testkit.Boot) { b.Say(tuneUnit, "bash", 4410, "still tuning") }).FailHook("tune", "tune: not found")
	tree := testkit.NewTree(t).Journal(b.Repeat(5, func(b *testkit.Boot) { b.Noise() }))
	for _, cores := range []int{1, 2} {
		before := runtime.GOMAXPROCS(cores)
		node := checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir})
		if runtime.GOMAXPROCS(before); !strings.Contains(fmt.Sprint(node.Findings), "tune: not found") {
			t.Errorf("%d cores: got %+v", cores, node.Findings)
		}
	}
}
