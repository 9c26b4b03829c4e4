package compat_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

const lapsed = "licence expired for seat 7"

func frozen(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	testkit.Check(t, err)
	return content
}

func withSiteRules(t *testing.T) checks.Options {
	t.Helper()
	catalog, err := checks.LoadCatalog(checks.RuleFile{Name: "site.yaml", Data: frozen(t, "rules-version-1.yaml")})
	testkit.Check(t, err)
	return checks.Options{Catalog: catalog}
}

// guard logs the lines of the site's own component, a wait apart.
func guard(b *testkit.Boot, wait time.Duration, lines ...string) *testkit.Boot {
	for _, line := range lines {
		b.Wait(wait).Say("guard-agent.service", "guardd", 77, line)
	}
	return b
}

func guardSays(lines ...string) journal.Reader {
	return ownLog(guard(boot().Finish(), time.Minute, lines...).Entries)
}

func TestEveryReleasedCauseExists(t *testing.T) {
	catalog, err := checks.LoadCatalog()
	testkit.Check(t, err)
	causes, ids := catalog.Causes(), strings.Fields(string(frozen(t, "cause-ids.txt")))
	if len(ids) != 94 {
		t.Errorf("the release had 94 causes, not %d", len(ids))
	}
	for _, id := range ids {
		if !slices.ContainsFunc(causes, func(c checks.Cause) bool { return string(c.ID) == id }) {
			t.Errorf("%s is gone", id)
		}
	}
}

func TestEachKeyOfAVersion1RuleFileKeepsItsMeaning(t *testing.T) {
	file := func(name, content string) journal.Reader {
		return journal.Open(strings.NewReader(content+"\n"), journal.Options{Name: name})
	}
	after := func(step func(*testkit.Boot) *testkit.Boot) journal.Reader {
		return ownLog(step(boot().Finish()).Entries)
	}
	says := func(unit, program, line string) journal.Reader {
		return ownLog(boot().Finish().Say(unit, program, 9, line).Entries)
	}
	task := func(name, reason string) journal.Reader { return ownLog(boot().FailTask(1, name, reason).Entries) }
	const (
		licence, scratch, none = "stuck: cause site.licence x1", "stuck: cause site.scratch-full x1", "unknown"
		podLine                = "2024-03-12T09:01:00Z stderr F " + lapsed
	)
	options := withSiteRules(t)
	for _, test := range []struct {
		key  string
		log  journal.Reader
		want string
	}{
		{"when", guardSays(lapsed), licence},
		{"terms", guardSays("licence was revoked for seat 7"), licence},
		{"unless", guardSays("trial " + lapsed), none},
		{"regex", guardSays("licence expired for seat seven"), none},
		{"from", says("kubelet.service", "kubelet", lapsed), none},
		{"named_only, named", guardSays("not entitled"), licence},
		{"named_only, unnamed", file("paste", "not entitled"), none},
		{"any_pod", says("kubelet.service", "kubelet", `admission refused by guard pod="shop/web-0"`), licence},
		{"no any_pod", says("kubelet.service", "kubelet", `quota refused by guard pod="shop/web-0"`), none},
		{"hint, alone", guardSays("vendor is unreachable"), none},
		{"hint, with its effect", guardSays("vendor is unreachable", "guard is unwell"), licence + ", effect site.guard-unwell x1"},
		{"confirmed_by", guardSays("strict mode", "vendor is unreachable"), licence},
		{"harmless_with", guardSays("offline mode", "strict mode", "vendor is unreachable"), none},
		{"cleared_by", guardSays(lapsed, "guard is armed"), "unknown: resolved site.licence x1"},
		{"a mark's unless", guardSays(lapsed, "partly, guard is armed"), licence},
		{"a mark's regex", guardSays(lapsed, "guard is armed soon"), licence},
		{"a rule's cleared_by", guardSays("policy is stale", "policy synced"), "unknown: resolved site.licence x1"},
		{"a rule's cleared_by, not the cause's", guardSays("policy is stale", "guard is armed"), licence},
		{"explains a group", after(func(b *testkit.Boot) *testkit.Boot { return guard(b.Kubelet("E kubelet.go", testkit.NoCNI), 0, lapsed) }), licence + ", effect cni.not-initialized x1"},
		{"vague", guardSays("guard is unwell", "tampering found"), "stuck: cause site.tampered x1, warning site.guard-unwell x1"},
		{"once", after(func(b *testkit.Boot) *testkit.Boot { return guard(b, time.Hour, "tampering found", "idle") }), "stuck: cause site.tampered x1"},
		{"not once", after(func(b *testkit.Boot) *testkit.Boot { return guard(b, time.Hour, lapsed, "idle") }), "unknown: resolved site.licence x1"},
		{"priority 90", task("File//a", "write /scratch/high: no space left on device"), scratch},
		{"priority 70", task("File//a", "/scratch/cert: x509: certificate signed by unknown authority"), scratch},
		{"priority 50", task("File//a", "/scratch/plain: nodeup config hash mismatch"), scratch},
		{"priority 30", task("Package/a", `error installing package "a": /scratch/low`), scratch},
		{"priority 30 loses", task("File//a", "write /scratch/low: no space left on device"), "stuck: cause host.disk-full x1"},
		{"a rule added to a known cause", task("Package/a", "patch robot is busy"), "stuck: cause package.locked x1"},
		{"units", says("guard-agent.service", "other", "not entitled"), licence},
		{"identifiers", says("", "guardd", "not entitled"), licence},
		{"files", file("guard-audit.log", "not entitled"), licence},
		{"sources", file("paste", "E0312 09:00:00.000000 4321 guard_loop.go:1] not entitled"), licence},
		{"exit_sources, in_container", file("paste", "F0312 09:00:00.000000 1 guard_exit.go:1] not entitled"), licence},
		{"exit_sources, on the host", file("paste", "F0312 09:00:00.000000 4321 guard_exit.go:1] not entitled"), none},
		{"carriers", says("site-scripts.service", "stamp.sh", lapsed), licence},
		{"aside", says("site-scripts.service", "stamp.sh", "tampering found"), none},
		{"down_explains", after(func(b *testkit.Boot) *testkit.Boot {
			return b.Crashes(2, "guard-agent").Kubelet("E kubelet.go", testkit.NoCNI)
		}), "stuck: cause unit.crash-loop x2, effect cni.not-initialized x1"},
		{"wrappers", says("", "site-run", lapsed), licence},
		{"no wrapper", says("", "sshd", lapsed), none},
		{"own_units", task("Service/site-tuning.service", "error doing systemd restart site-tuning.service: exit status 1"), "stuck: cause service.start-failed x1"},
		{"descriptions", says("", "systemd", "Failed to start Site Guard."), "stuck: cause service.start-failed x1"},
		{"system_namespaces", file("/var/log/pods/site-system_gate-0_1/gate/0.log", podLine), licence},
		{"another namespace", file("/var/log/pods/shop_gate-0_1/gate/0.log", podLine), none},
	} {
		if node := checks.Diagnose(t.Context(), options, test.log); testkit.Digest(node) != test.want || len(node.Gaps) > 0 {
			t.Errorf("%s: got %s, with the gaps %q; want %s", test.key, testkit.Digest(node), node.Gaps, test.want)
		}
	}
}

func TestAVersion1RuleFilesGraceTimes(t *testing.T) {
	options := withSiteRules(t)
	options.Booting = true
	for _, test := range []struct {
		line    string
		minutes int
		want    report.Status
	}{
		{"guard is unwell", 4, report.Starting}, {"guard is unwell", 6, report.Stuck},
		{"policy is stale", 29, report.Starting}, {"policy is stale", 32, report.Stuck},
	} {
		if node := checks.Diagnose(t.Context(), options, guardSays(slices.Repeat([]string{test.line}, test.minutes)...)); node.Status != test.want {
			t.Errorf("%q for %d minutes: %s", test.line, test.minutes, testkit.Digest(node))
		}
	}
}

func TestAVersion1RuleFilesAdviceAndFacts(t *testing.T) {
	options := withSiteRules(t)
	worker := guard(boot().Nodeup("I executor.go", `Executing task "`+testkit.BootstrapTask+`"`).Finish(), time.Second, "guarding region moon-1", lapsed)
	node := checks.Diagnose(t.Context(), options, ownLog(worker.Entries))
	cause := node.RootCause()
	if cause == nil {
		t.Fatal(testkit.Digest(node))
	}
	got := fmt.Sprintln(node.Facts.Region, node.Facts.Cloud, cause.Title, cause.Explanation, cause.Fix)
	const want = "moon-1 gce The guard's licence has lapsed It blocks the network without one. The seat is 7. " +
		"[Renew seat 7. Call the vendor. Mend it the new way. Mend the worker. Mend it on GCE.]\n"
	if got != want {
		t.Errorf("\n got %swant %s", got, want)
	}
	locked := checks.Diagnose(t.Context(), options, ownLog(boot().FailTask(1, "Package/a", "patch robot is busy").Entries))
	if fix := locked.Findings[0].Fix; len(fix) < 2 || fix[0] != "Stop the patch robot." {
		t.Errorf("a site's step comes before the built-in ones, but got %q", fix)
	}
}

func TestAVersion1RuleFileAcrossNodes(t *testing.T) {
	options := withSiteRules(t)
	diagnose := func(name, line string) report.Node {
		options.Name = name
		return checks.Diagnose(t.Context(), options, guardSays(line))
	}
	summary := options.Catalog.Summarize(diagnose("a", "vault does not answer"), diagnose("b", lapsed), diagnose("c", "vault is sealed"))
	var got []string
	for _, node := range summary.Nodes {
		got = append(got, node.Name+"<"+node.WaitsFor)
	}
	if summary.Cause != "site.vault-sealed" || !slices.Equal(got, []string{"c<", "b<", "a<c"}) {
		t.Errorf("the cause is %s, and the nodes, each with the one that it waits for, are %v", summary.Cause, got)
	}
}
