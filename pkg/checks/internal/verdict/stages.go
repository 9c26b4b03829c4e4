package verdict

import (
	"slices"

	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// stageOf returns the stage that a fault stops.
func (j *judge) stageOf(f *fault) report.StageName {
	switch f.cause.Group() {
	case "userdata":
		return "user-data"
	case "asset":
		return "assets"
	case "gossip":
		return "gossip"
	case "bootstrap":
		return "bootstrap"
	case "package", "service":
		return "tasks"
	case "etcd", "apiserver", "controller", "protokube":
		return "control-plane"
	case "auth", "cni":
		return "network"
	}
	var inPreamble, inTasks bool
	for _, l := range f.loops {
		inPreamble, inTasks = inPreamble || l.Component == j.nodeup && l.InPreamble(), inTasks || l.Component == j.nodeup
		if l.Component != nil && l.Component.Name == "userdata" {
			return "user-data"
		}
	}
	switch group := f.cause.Group(); {
	case inPreamble || f.cause.ID == "host.unsupported-distro" || len(f.loops) == 0 && slices.Contains([]string{"cloud", "statestore", "config", "keystore"}, group):
		return "config"
	case inTasks || group == "nodeup":
		return "tasks"
	case f.subject == "protokube.service" && j.Facts.DNS == report.Gossip:
		return "gossip"
	}
	return "kubelet"
}

// stages draws the boot line. A stage is ok only if something shows that it, or a later one, was passed.
func (j *judge) stages(root *fault, status report.Status) []report.Stage {
	t := j.Timeline
	faulty := map[report.StageName]*fault{}
	for _, f := range j.faults {
		if name := j.stageOf(f); f.active && !f.minor && (faulty[name] == nil || f == root) {
			faulty[name] = f
		}
		// A worker's name lookup is what its bootstrap is waiting at.
		if f.active && f.cause.ID == "gossip.name-unresolved" && len(f.loops) > 0 && faulty["bootstrap"] == nil {
			faulty["bootstrap"] = &fault{role: report.Effect}
		}
	}
	inTasks := t.Rounds.Last.Seen() || j.nodeupDone || slices.ContainsFunc(t.Loops, func(l *timeline.Loop) bool { return l.Component == j.nodeup && !l.InPreamble() && !isInstaller(l) })
	registered := j.joined || j.ready != nil || t.Mark("node-registered") != nil
	bootstraps := j.Facts.Role == report.Worker && !j.version().Within("", "1.18")
	plan := []struct {
		name           report.StageName
		applies, shown bool
	}{
		{"user-data", true, inTasks || t.EverRan(j.nodeup) || t.EverMarked("nodeup-fetched")},
		{"config", true, inTasks || faulty["assets"] != nil},
		{"assets", true, inTasks},
		{"gossip", j.Facts.DNS == report.Gossip, registered || t.Mark("gossip-connected") != nil},
		{"bootstrap", bootstraps, j.nodeupDone},
		{"tasks", !bootstraps || j.nodeupDone, j.nodeupDone},
		{"control-plane", j.Facts.Role == report.ControlPlane, registered},
		{"kubelet", true, registered},
		{"network", true, j.joined || j.ready != nil},
	}
	var stages []report.Stage
	stopped := false
	for _, step := range plan {
		f, state := faulty[step.name], report.StageUnknown
		switch {
		case f != nil && status == report.Starting:
			state, stopped = report.StageWaiting, true
		case f != nil && f.role == report.Effect:
			state, stopped = report.StageBlocked, true
		case f != nil && status == report.Stuck:
			// kubelet runs beside a failing hook.
			state, stopped = report.StageFailed, stopped || f.cause.ID != "service.hook-failed"
		case !step.applies:
			continue
		case step.shown:
			state = report.StageOK
		case stopped:
			state = report.StageNotReached
		}
		stages = append(stages, report.Stage{Name: step.name, State: state})
	}
	return stages
}
