package checks_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// The judge's tests go through logs and the public API alone. Each condition has a row on either side of it, and the
// two differ in as little as they can.

const (
	second = time.Second
	minute = time.Minute

	nodeupUnit    = "kops-configuration.service"
	tuneUnit      = "tune.service"
	nodeupExited  = "Finished Run kOps bootstrap (nodeup)."
	exitedBadly   = ": Failed with result 'exit-code'."
	scriptBegan   = "== nodeup node config starting =="
	scriptEnded   = "== nodeup node config done =="
	noDownload    = "== All downloads failed; sleeping before retrying =="
	cloudInitDone = "Cloud-init v. 23.1 finished at Tue, 12 Mar 2024 09:01:00 +0000."
	turnedAway    = "kops-controller returned status code 409"
	warmPool      = "instance is entering warm pool"
	bentWidget    = "the widget is bent"
	oddExit       = "E main.go] odd"
	diskFull      = "write /var/lib/x: no space left on device"
	noQuorum      = "publish error: etcdserver: request timed out"
	badTOML       = "containerd: failed to load TOML: /etc/containerd/config.toml"
	noCRI         = "validate CRI v1 runtime API for endpoint"
	swapOn        = "failed to run Kubelet: Running with swap on is not supported, please disable swap!"
	wrongName     = "Get https://api.internal.a1.example.com/api: x509: certificate is valid for a, not b"
	tokenRejected = "Unable to create token for CNI kubeconfig error=Unauthorized"
	noGossipName  = "lookup kops-controller.internal.a1.k8s.local on 127.0.0.53:53: no such host"
	dpkgLocked    = `error installing package "socat": exit status 100: E: Could not get lock /var/lib/dpkg/lock`
	dpkgFailed    = `error installing package "socat": exit status 100`
	noAsset       = `error adding asset "00@https://dl.example/kubelet": error response from "https://dl.example/kubelet": HTTP 404`
	noAddress     = "initializing gossip: Failed to get final advertise address"
	noVolume      = "failed to mount the device: /dev/xvdd"
	outOfMemory   = "Out of memory: Killed process 912 (kubelet)"
	impersonation = `bootstrap 10.20.2.7:40112 node "i-1" already exists; denying to avoid node-impersonation attacks`
)

func blankLog() *testkit.Boot    { return testkit.NewBoot(start) }
func begunLog() *testkit.Boot    { return boot("1.30.0") }
func finishedLog() *testkit.Boot { return begunLog().Finish() }
func joinedLog() *testkit.Boot   { return finishedLog().Ready() }
func parkedLog() *testkit.Boot   { return begunLog().Nodeup("I command.go", warmPool).Finish() }

// scene is a log, and what was seen on the node beside it.
type scene struct {
	log   *testkit.Boot
	state *sceneState
	// beside are more logs, as texts.
	beside  []logFile
	options checks.Options
}

// sceneState is a snapshot's State, whose JSON is promised.
type sceneState struct {
	Facts           report.Facts   `json:"facts"`
	Probes          []report.Probe `json:"probes"`
	Units           []report.Unit  `json:"units"`
	Now             time.Time      `json:"now,omitzero"`
	Booting         bool           `json:"booting"`
	HasTree         bool           `json:"has_tree"`
	IsKops          bool           `json:"is_kops"`
	Installed       bool           `json:"installed"`
	Ready           string         `json:"ready,omitempty"`
	ProbedAt        time.Time      `json:"probed_at,omitzero"`
	Incomplete      bool           `json:"incomplete"`
	IncompleteUntil time.Time      `json:"incomplete_until,omitzero"`
}

// savedLog is a log that is read elsewhere: "now" is its end, and nothing has a grace time.
func savedLog(b *testkit.Boot) scene { return scene{log: b} }

// liveNode is a running node, whose clock is the boot's.
func liveNode(b *testkit.Boot) scene {
	return scene{log: b, state: &sceneState{Now: b.Now, Booting: true}}
}

// and adds a text to a saved log.
func (s scene) and(name, content string) scene {
	s.beside = append(s.beside, logFile{name, content + "\n"})
	return s
}

func (s scene) with(change func(*sceneState)) scene {
	if s.state == nil {
		s.state = &sceneState{}
	}
	change(s.state)
	return s
}

// unit adds a unit that has been in a state, such as "active running success", for a while.
func (s scene) unit(name, state string, age time.Duration, restarts int) scene {
	words, since := strings.Fields(state), s.log.Now.Add(-age)
	u := report.Unit{Name: name, Active: words[0], Sub: words[1], Result: words[2], Restarts: restarts, Changed: since}
	if u.Active != "active" && age > 0 {
		u.Exited = since
	}
	return s.with(func(state *sceneState) { state.Units = append(state.Units, u) })
}

func (s scene) probe(p report.Probe) scene {
	return s.with(func(state *sceneState) { state.Probes = append(state.Probes, p) })
}

func (s scene) fails(name report.ProbeName, cause report.CauseID) scene {
	return s.probe(report.Probe{Name: name, Result: report.Fail, Cause: cause, Detail: "as probed"})
}

func (s scene) passes(name report.ProbeName, cause report.CauseID, mentioning string) scene {
	return s.probe(report.Probe{Name: name, Result: report.Pass, RulesOut: []report.Tested{{Cause: cause, Mentioning: mentioning}}})
}

// cluster adds the API server's word on the Node, "ready" or "not-ready", as it was a while ago.
func (s scene) cluster(readiness string, ago time.Duration) scene {
	return s.with(func(state *sceneState) { state.Ready, state.ProbedAt = readiness, s.log.Now.Add(-ago) })
}

func (s scene) facts(facts report.Facts) scene {
	return s.with(func(state *sceneState) { state.Facts = facts })
}

func (s scene) role(role report.NodeRole) scene { return s.facts(report.Facts{Role: role}) }

func (s scene) tree(isKops, installed bool) scene {
	return s.with(func(state *sceneState) { state.HasTree, state.IsKops, state.Installed = true, isKops, installed })
}

func (s scene) gap(until time.Time) scene {
	return s.with(func(state *sceneState) { state.Incomplete, state.IncompleteUntil = true, until })
}

// pasted is a saved text, and no other log.
func pasted(lines ...string) scene {
	return savedLog(blankLog()).and("paste", strings.Join(lines, "\n"))
}

// upFor says how long the machine has been up, as a console's reader does.
func (s scene) upFor(age time.Duration) scene {
	s.options.Age = age
	return s
}

func (s scene) lastOnly(stretch time.Duration) scene {
	s.options.Last = stretch
	return s
}

func (s scene) judge(t *testing.T) report.Node {
	t.Helper()
	if s.options.Last != 0 {
		return checks.Diagnose(t.Context(), s.options, logOf(s.log))
	}
	return s.diagnose(t).Report()
}

func (s scene) diagnose(t *testing.T) *checks.Diagnosis {
	t.Helper()
	d := checks.New(s.options)
	testkit.Check(t, d.Read(t.Context(), logOf(s.log)))
	for _, f := range s.beside {
		testkit.Check(t, d.Read(t.Context(), text(f.name, f.text)))
	}
	if s.state == nil {
		return d
	}
	// The scene's own facts go over those that the log gives.
	state := *s.state
	given, err := json.Marshal(state.Facts)
	testkit.Check(t, err)
	state.Facts = checks.Diagnose(t.Context(), checks.Options{}, logOf(s.log)).Facts
	testkit.Check(t, json.Unmarshal(given, &state.Facts))
	recorded, err := json.Marshal(state)
	testkit.Check(t, err)
	d, err = checks.Restore(t.Context(), s.options, append([]journal.Entry{}, s.log.Entries...), recorded)
	testkit.Check(t, err)
	return d
}

// rulings are scenes, each with what one view of its report must be.
type rulings []struct {
	name  string
	scene scene
	want  string
}

func (r rulings) each(t *testing.T, check func(t *testing.T, node report.Node, want string)) {
	t.Helper()
	t.Parallel()
	for _, row := range r {
		t.Run(row.name, func(t *testing.T) {
			d := row.scene.diagnose(t)
			node := d.Report()
			check(t, node, row.want)
			wantCoherent(t, node)
			if row.scene.state == nil {
				wantSameFromASnapshot(t, d, row.scene.options, node)
			}
		})
	}
}

func (r rulings) show(t *testing.T, view func(report.Node) string) {
	t.Helper()
	r.each(t, func(t *testing.T, node report.Node, want string) {
		if got := view(node); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	})
}

// hold checks the status, and each finding's role and count.
func (r rulings) hold(t *testing.T) {
	t.Helper()
	r.show(t, testkit.Digest)
}

// say checks that a view has some words, given as "these; those; !but not these".
func (r rulings) say(t *testing.T, view func(report.Node) string) {
	t.Helper()
	r.each(t, func(t *testing.T, node report.Node, want string) {
		for words := range strings.SplitSeq(want, "; ") {
			if words, absent := strings.CutPrefix(words, "!"); strings.Contains(view(node), words) == absent {
				t.Errorf("want %q (absent: %v) in %q, of %s", words, absent, view(node), testkit.Digest(node))
			}
		}
	})
}

// wantCoherent checks what holds of every report.
func wantCoherent(t *testing.T, node report.Node) {
	t.Helper()
	if stuck := node.Status == report.Stuck; stuck != (node.Cause != "") || stuck && node.Findings[0].ID != node.Cause {
		t.Errorf("the cause is %q in %s", node.Cause, testkit.Digest(node))
	}
	for _, f := range node.Findings {
		explained := slices.ContainsFunc(node.Findings, func(other report.Finding) bool { return other.ID == f.ExplainedBy && other.ID != f.ID })
		if explained != (f.Role == report.Effect) || (f.Role == report.Cause) != (f.ID == node.Cause) {
			t.Errorf("%s is explained by %q in %s", f.ID, f.ExplainedBy, testkit.Digest(node))
		}
		if len(f.Why) == 0 {
			t.Errorf("%s has no why in %s", f.ID, testkit.Digest(node))
		}
	}
	if node.Status == report.Healthy && len(node.Suspects) > 0 || len(node.Suspects) > 10 {
		t.Errorf("%s has the suspects %s", testkit.Digest(node), suspectsOf(node))
	}
	if strings.Contains(fmt.Sprint(node.Gaps), "own error") {
		t.Errorf("gaps: %v", node.Gaps)
	}
}

// wantSameFromASnapshot checks that what goes into a bundle gives the verdict, the counts and the suspects again.
func wantSameFromASnapshot(t *testing.T, d *checks.Diagnosis, options checks.Options, node report.Node) {
	t.Helper()
	snapshot, err := d.Snapshot(nil)
	testkit.Check(t, err)
	restored, err := checks.Restore(t.Context(), options, snapshot.Entries, snapshot.State)
	testkit.Check(t, err)
	view := func(n report.Node) string { return testkit.Digest(n) + "; " + suspectsOf(n) }
	if got, want := view(restored.Report()), view(node); got != want {
		t.Errorf("from a snapshot:\n got %s\nwant %s", got, want)
	}
}

func judgeReaders(t *testing.T, logs ...journal.Reader) report.Node {
	t.Helper()
	return checks.Diagnose(t.Context(), checks.Options{}, logs...)
}
