package checks_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
)

// longLog is long enough for lines to be answered from the cache.
func longLog(line func(i int) string) *testkit.Boot {
	b := begunLog()
	for i := range 1000 {
		b.Wait(second).Kubelet("E kubelet.go", line(1000+i))
	}
	return b
}

func TestALongLogStillTellsItsLinesApartByTheirNumbers(t *testing.T) {
	for name, condition := range map[string]string{"a phrase": "when: ['widget 1900 is']", "a regex": "when: ['widget']\n        regex: ' 19(00) '"} {
		rules := "version: 1\ncauses:\n  - id: site.widget\n    title: A widget\n    fix: [Mend it.]\n    rules:\n      - from: [kubelet]\n        " + condition + "\n"
		catalog, err := checks.LoadCatalog(checks.RuleFile{Name: name, Data: []byte(rules)})
		testkit.Check(t, err)
		text := longLog(func(i int) string { return fmt.Sprintf("widget %d is bent", i) }).Syslog()
		node := checks.Diagnose(t.Context(), checks.Options{Catalog: catalog}, journal.Open(strings.NewReader(text), journal.Options{}))
		if !strings.HasSuffix(testkit.Digest(node), "site.widget x1") {
			t.Errorf("%s: got %s", name, testkit.Digest(node))
		}
	}
}

func TestALongLogStillLearnsASecretThatIsANumber(t *testing.T) {
	b := longLog(func(i int) string { return fmt.Sprintf("login with password=%d73519046 failed", i) })
	b.FailTask(2, "File//a", "could not use 190073519046")
	node := checks.Diagnose(t.Context(), checks.Options{}, journal.Open(strings.NewReader(b.Syslog()), journal.Options{}))
	if text := fmt.Sprint(node); !strings.Contains(text, "could not use") || strings.Contains(text, "190073519046") {
		t.Errorf("got %s", text)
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
