package verdict

import (
	"cmp"
	"slices"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// stageOf returns the stage that a fault stops: its cause's own, or that of the program that shows it.
func (j *judge) stageOf(f *fault) report.StageName {
	var component *catalog.Component
	if len(f.loops) > 0 {
		component, _ = failing(f.loops[0])
	} else if len(f.units) > 0 {
		component = f.units[0].Component
	}
	switch {
	case f.cause.Stage != "":
		return f.cause.Stage
	case f.anyLoop(func(l *timeline.Loop) bool { return l.Component == j.known.Nodeup && l.BeforeTasks() }):
		return catalog.ConfigStage
	case component == j.known.Protokube && j.Facts.DNS == report.Gossip:
		return catalog.GossipStage
	case component != nil && component.Stage != "":
		return component.Stage
	}
	return cmp.Or(f.cause.UsualStage, catalog.KubeletStage)
}

// step is a stage of this node's boot. shown says that something shows it, or a later one, to have been passed.
type step struct {
	name           report.StageName
	applies, shown bool
}

func (j *judge) plan(faulty map[report.StageName]*fault) []step {
	k := j.known
	ranTasks := j.Log.Rounds.Last.Seen() && !j.Log.FromEarlierBoot(j.Log.Rounds.Last.Position) || slices.ContainsFunc(j.loops, func(l *timeline.Loop) bool {
		return l.Component == k.Nodeup && !l.BeforeTasks() && !j.isInstaller(l) && !j.Log.FromEarlierBoot(l.Last.Position)
	})
	inTasks := ranTasks || j.nodeupDone || j.registered()
	bootstraps := j.Facts.Role == report.Worker && !j.version().Within("", "1.18")
	return []step{
		{catalog.UserDataStage, true, inTasks || j.Log.EverRan(k.Nodeup) || j.Log.EverMarked(k.NodeupFetched)},
		{catalog.ConfigStage, true, inTasks || faulty[catalog.AssetsStage] != nil},
		{catalog.AssetsStage, true, inTasks},
		{catalog.GossipStage, j.Facts.DNS == report.Gossip, j.registered() || j.Log.Mark(k.GossipConnected).Seen()},
		{catalog.BootstrapStage, bootstraps, j.nodeupDone},
		{catalog.TasksStage, !bootstraps || j.nodeupDone, j.nodeupDone},
		{catalog.ControlPlaneStage, j.Facts.Role == report.ControlPlane, j.registered()},
		{catalog.KubeletStage, true, j.registered()},
		{catalog.NetworkStage, true, j.joined || j.ready.Seen()},
	}
}

// faultyStages gives each stage the fault that stops it, the root cause first.
func (j *judge) faultyStages() map[report.StageName]*fault {
	faulty := map[report.StageName]*fault{}
	for _, f := range j.candidates {
		if name := j.stageOf(f); faulty[name] == nil || f == j.root {
			faulty[name] = f
		}
	}
	for _, f := range j.candidates {
		if f.cause.Blocks != "" && len(f.loops) > 0 && faulty[f.cause.Blocks] == nil {
			faulty[f.cause.Blocks] = &fault{cause: f.cause, role: report.Effect}
		}
	}
	return faulty
}

// stages draws the boot line.
func (j *judge) stages(status report.Status) (stages []report.Stage) {
	faulty, stopped := j.faultyStages(), false
	for _, step := range j.plan(faulty) {
		f, state := faulty[step.name], report.StageUnknown
		switch {
		case f != nil && status == report.Starting:
			state, stopped = report.StageWaiting, true
		case f != nil && f.role == report.Effect:
			state, stopped = report.StageBlocked, true
		case f != nil && status == report.Stuck:
			state, stopped = report.StageFailed, stopped || !f.cause.BesideBoot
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
