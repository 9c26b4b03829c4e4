package watch

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

func TestMain(m *testing.M) {
	testkit.Isolate()
	os.Exit(m.Run())
}

type rig struct {
	testkit.Tree
	options Options
}

func newRig(t *testing.T, maxWait time.Duration) rig {
	tree := testkit.NewTree(t)
	catalog, err := checks.LoadCatalog()
	testkit.Check(t, err)
	return rig{tree, Options{
		Checks:  checks.Options{Root: tree.Dir, Catalog: catalog, Log: zap.NewNop()},
		Console: tree.Path("console"), ReportDir: tree.Path("reports"), MaxWait: maxWait, Complain: func(err error) { t.Log(err) },
		Pseudonyms: checks.NewPseudonyms(),
	}}
}

func (r rig) read(name string) string {
	data, _ := os.ReadFile(r.Path(name))
	return string(data)
}

var start = time.Date(2024, 3, 12, 9, 0, 0, 0, time.UTC)

// The clock in these tests is synctest's, so an hour takes no time.
func TestABootThatSticksChangesCauseAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 6*time.Hour)
		done := make(chan report.Report)
		go func() { done <- Run(t.Context(), r.options) }()
		expect := func(after time.Duration, announcements int, cause string) {
			t.Helper()
			time.Sleep(after + time.Second)
			synctest.Wait()
			console, login := r.read("console"), r.read(loginMessageFile)
			if strings.Count(console, "STUCK") != announcements || !strings.Contains(console, cause) || !strings.Contains(login, cause) || (login == "") != (cause == "") {
				t.Fatalf("want %d announcements of %q; console:\n%s\nlogin message: %s", announcements, cause, console, login)
			}
		}
		expect(10*time.Second, 0, "")
		b := testkit.NewBoot(start).Start("1.21.1").FailTask(6, testkit.BootstrapTask, testkit.NoRecord)
		r.Kops("1.21.1", "Node", testkit.Cluster, "").Journal(b)
		expect(10*time.Second, 0, "")
		r.Journal(b.FailTask(4, testkit.BootstrapTask, testkit.STSRefusal+" – “ü”"))
		expect(10*time.Minute, 1, "bootstrap.sts-rejected")
		if console := r.read("console"); strings.ContainsFunc(console, func(r rune) bool { return r > 0x7e }) || !strings.Contains(console, "kubectl") || !strings.Contains(r.read("reports/report.json"), `"count": 4`) ||
			strings.Contains(r.read("reports/report.md")+testkit.Unpack(t, []byte(r.read("reports/bundle.tar.gz"))), "acme") {
			t.Errorf("console:\n%s\nreports:\n%s", console, r.read("reports/report.md"))
		}
		expect(25*time.Minute, 2, "bootstrap.sts-rejected")
		// journald rotates.
		old := len(b.Entries)
		testkit.Check(t, os.Rename(r.Path(testkit.JournalDir+"/system.journal"), r.Path(testkit.JournalDir+"/system@1.journal")))
		rest := func() {
			r.Put(testkit.JournalDir+"/system.journal", string(testkit.JournalFile(2, true, testkit.Plain, b.Entries[old:])))
		}
		b.FailTask(3, testkit.BootstrapTask, "kops-controller returned status code 403: failed to verify token: incorrect account 1")
		rest()
		expect(10*time.Second, 3, "bootstrap.role-rejected")
		b.Finish().Join()
		rest()
		if strings.Contains(r.read("console"), "HEALTHY") {
			t.Error("the all-clear came before the node joined")
		}
		expect(time.Minute, 3, "")
		if got := <-done; got.Status != report.Healthy || !strings.Contains(r.read("reports/report.json"), `"status": "healthy"`) {
			t.Error(got.Status)
		}
		if lines := strings.Split(r.read("console"), "\n"); !strings.HasPrefix(lines[len(lines)-2], "nodediag: HEALTHY") || strings.Count(r.read("console"), "HEALTHY") != 1 {
			t.Errorf("want one closing line:\n%s", r.read("console"))
		}
	})
}

func TestAVerdictFromBeforeARebootIsTakenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, time.Minute)
		b := testkit.NewBoot(start).Start("1.21.1").FailTask(4, testkit.BootstrapTask, testkit.STSRefusal)
		r.Journal(b)
		r.options.MetricsFile = r.Path("collector/nodediag.prom")
		Run(t.Context(), r.options)
		wantMetrics(t, r, `nodediag_status{status="stuck"} 1`, `nodediag_cause{cause="bootstrap.sts-rejected"} 1`, "nodediag_failures 4")
		r.Journal(b.Reboot().Start("1.21.1").Finish().Join().Wait(3 * time.Minute).Noise())
		Run(t.Context(), r.options)
		wantMetrics(t, r, `nodediag_status{status="healthy"} 1`)
		Run(t.Context(), r.options)
		if strings.Count(r.read("console"), "nodediag: HEALTHY") != 1 {
			t.Errorf("console:\n%s", r.read("console"))
		}
	})
}

// wantMetrics checks the samples that are not 0, of which the last is the time.
func wantMetrics(t *testing.T, r rig, want ...string) {
	t.Helper()
	got := slices.DeleteFunc(strings.Split(r.read("collector/nodediag.prom"), "\n"), func(line string) bool {
		return line == "" || line[0] == '#' || strings.HasSuffix(line, " 0")
	})
	if want = append(want, fmt.Sprint("nodediag_last_check_timestamp_seconds ", time.Now().Unix())); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGoodBootEndsTheWatchWithoutAWord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, began := newRig(t, time.Hour), time.Now()
		r.Journal(testkit.NewBoot(start).Start("1.30.0").FailTask(9, testkit.BootstrapTask, testkit.NoRecord).Finish().Join().Wait(3 * time.Minute).Noise())
		if got := Run(t.Context(), r.options); got.Status != report.Healthy || r.read("console") != "" || time.Since(began) > 0 {
			t.Errorf("%s after %s; console: %s", got.Status, time.Since(began), r.read("console"))
		}
	})
}

func TestAGrowingTextLogIsReadOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, time.Minute)
		const line = "All downloads failed; sleeping before retrying\n"
		go func() {
			for _, lines := range []int{1, 3} {
				r.Put("var/log/cloud-init-output.log", "== nodeup node config starting ==\n"+strings.Repeat(line, lines))
				time.Sleep(11 * time.Second)
			}
		}()
		if got := testkit.Digest(Run(t.Context(), r.options).Nodes[0]); got != "stuck: cause userdata.download-failed x3" {
			t.Error(got)
		}
	})
}

func TestProbesBackOff(t *testing.T) {
	var b backoff
	probes := 0
	for at := start; at.Before(start.Add(6 * time.Hour)); at = at.Add(pollEvery) {
		if b.due(at) {
			probes++
		}
	}
	if probes < 15 || probes > 30 {
		t.Errorf("%d rounds of probes in six hours", probes)
	}
}

func TestUpload(t *testing.T) {
	for want, faults := range map[string]map[string]http.HandlerFunc{"the bundle is at s3://reports/a/": nil, "was denied": {"put": testkit.Refuse(403, "AccessDenied")}} {
		aws := (&testkit.AWS{Faults: faults, Objects: map[string]string{}}).Start(t)
		r := newRig(t, time.Millisecond)
		r.Journal(testkit.NewBoot(start).Start("1.21.1").FailTask(4, testkit.BootstrapTask, testkit.STSRefusal))
		r.options.Upload = "s3://reports/a"
		got := Run(t.Context(), r.options)
		if !strings.Contains(r.read("console"), want) || (len(aws.Uploads()) == 1) != (faults == nil) || strings.Contains(fmt.Sprint(got), "s3:PutObject") != (faults != nil) {
			t.Errorf("%d uploads; console:\n%s", len(aws.Uploads()), r.read("console"))
		}
		for _, archive := range aws.Uploads() {
			if !strings.Contains(testkit.Unpack(t, []byte(archive)), "bootstrap.sts-rejected") {
				t.Error("the upload is not the bundle")
			}
		}
	}
}
