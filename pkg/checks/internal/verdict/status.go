package verdict

import (
	"fmt"
	"slices"
	"time"

	"nodediag/internal/render"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// bootStep is the longest that one step of a healthy boot takes, which is on a new cluster's control plane.
const bootStep = 10 * time.Minute

// statuses say which status follows. Each row's sentence is the report's summary.
var statuses = []graded[report.Status, *report.Node]{
	{report.Unknown, "start-left-out", startLeftOut},
	{report.Unknown, "not-a-node", notANode},
	{report.Unknown, "order-unknown", orderUnknown},
	{report.Starting, "cause-within-grace", causeWithinGrace},
	{report.Stuck, "has-a-cause", hasACause},
	{report.Unknown, "joined-but-unread", joinedButUnread},
	{report.Healthy, "in-a-warm-pool", inAWarmPool},
	{report.Healthy, "bastion", bastion},
	{report.Healthy, "joined", joined},
	{report.Starting, "fault-cleared", faultCleared},
	{report.Starting, "moving", moving},
	{report.Unknown, "nothing-shows", func(j *judge, _ *report.Node) string { return j.whereToLook() }},
}

// conclude sets the status, and what goes with it.
func (j *judge) conclude(node *report.Node) {
	switch node.Status, node.Summary = grade(j, statuses, node, ""); node.Status {
	case report.Stuck:
		node.Cause, node.Summary = j.root.cause.ID, j.retryNote()
		_, node.Since, _ = j.root.span()
	case report.Healthy:
		node.Since = j.joinedAt()
	default:
		// A node that isn't stuck has no cause and no effects.
		for _, f := range j.candidates {
			f.role, f.explainedBy = report.Warning, nil
			f.because("It is only a warning while the node is " + string(node.Status) + ".")
		}
	}
}

func startLeftOut(j *judge, _ *report.Node) string {
	return when(j.NeedsStart, "The part of the log that was read doesn't settle it: that depends on what came before. Run this again without --since and --boot.")
}

func notANode(j *judge, _ *report.Node) string {
	return when(j.HasTree && !j.looksLikeNode(), "This doesn't look like a kOps node: it has no kOps config, and no log of nodeup, protokube or kubelet.")
}

// looksLikeNode keeps a workstation's full disk or broken Docker from being reported as a stuck boot.
func (j *judge) looksLikeNode() bool {
	k := j.known
	ownLog := j.Log.EverRan(k.Nodeup) || j.Log.EverRan(k.Protokube) || j.Log.EverRan(k.Kubelet)
	installed := j.IsKops || j.Log.EverMarked(k.ScriptStarted) || j.Log.EverMarked(k.NodeupFetched) || j.Log.Unit(j.nodeupUnit()) != nil
	return ownLog || installed || slices.ContainsFunc(j.faults, func(f *fault) bool { return f.cause.ProvesNode || f.cause.Site })
}

func orderUnknown(j *judge, _ *report.Node) string {
	return when(j.OrderUnknown, "The lines can be put in two orders, and only one of them makes the node healthy. See the gaps. "+
		"A log whose times all have a zone settles it. On the node:\n  sudo journalctl -b -o short-iso-precise >journal.log")
}

func causeWithinGrace(j *judge, _ *report.Node) string {
	if j.root == nil || !j.inGrace(j.root) {
		return ""
	}
	return fmt.Sprintf("The boot is under way. A healthy boot can show the error below for up to %s.", render.Duration(j.root.grace()))
}

func hasACause(j *judge, _ *report.Node) string {
	return when(j.root != nil, "A boot component is failing now.")
}

func (j *judge) joinedAt() time.Time { return timeline.Latest(j.finished.Time, j.ready.Time) }

func joinedButUnread(j *judge, _ *report.Node) string {
	mayHideFailure := j.Incomplete && j.Ready != Ready && (j.IncompleteUntil.IsZero() || !j.IncompleteUntil.Before(j.joinedAt()))
	return when((j.joined || j.parked) && mayHideFailure,
		"The node joined, but part of the log could not be read, so a later failure can't be ruled out. See the gaps.")
}

func inAWarmPool(j *judge, _ *report.Node) string {
	return when(j.parked, "nodeup finished, and the instance is parked in a warm pool, where kubelet is meant to stay stopped.")
}

func bastion(j *judge, _ *report.Node) string {
	return when(j.joined && j.Facts.Role == report.Bastion, "nodeup finished. A bastion doesn't join the cluster.")
}

func joined(j *judge, _ *report.Node) string {
	return when(j.joined, "nodeup finished, the node became Ready, and no boot component is failing.")
}

func faultCleared(j *judge, _ *report.Node) string {
	for _, f := range j.faults {
		if f.cleared != "" {
			return fmt.Sprintf("The fault has cleared: the %s probe now passes where the log shows %s. %s", f.cleared, f.cause.ID, j.willRetry(f))
		}
	}
	return ""
}

func moving(j *judge, _ *report.Node) string {
	latest := j.lastStep()
	if words := j.Log.LastFrom(j.known.Nodeup, ""); words.Seen() && !j.nodeupDone {
		latest = words
	}
	return when(j.Booting && !latest.Time.IsZero() && j.quietFor(&latest) < bootStep, "The boot is under way, and within its normal time.")
}
