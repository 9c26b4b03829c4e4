package verdict

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"nodediag/internal/kopsversion"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// bootStep is the longest that one step of a healthy boot takes, which is on a new cluster's control plane.
const bootStep = 10 * time.Minute

const rerun = "sudo systemctl restart --no-block kops-configuration"

func (j *judge) version() kopsversion.Version { return kopsversion.Parse(j.Facts.KopsVersion) }

// conclude sets the status, and the summary that goes with it.
func (j *judge) conclude(node *report.Node, root *fault) {
	cleared := slices.IndexFunc(j.faults, func(f *fault) bool { return f.cleared != "" })
	switch {
	case j.HasTree && !j.looksLikeNode():
		j.demote()
		node.Status, node.Summary = report.Unknown, "This doesn't look like a kOps node: it has no kOps config, and no log of nodeup, protokube or kubelet."
	case root != nil && j.Booting && j.inGrace(root):
		j.demote()
		node.Status = report.Starting
		node.Summary = fmt.Sprintf("The boot is under way. A healthy boot can show the error below for up to %s.", strings.TrimSuffix(max(root.cause.Grace, time.Minute).String(), "0s"))
		j.faults = slices.Insert(slices.DeleteFunc(j.faults, func(f *fault) bool { return f == root }), 0, root)
	case root != nil:
		node.Status, node.Cause, node.Summary = report.Stuck, root.cause.ID, j.retryNote(root)
		_, node.Since, _ = root.span()
	case j.joined || j.parked:
		j.concludeJoined(node)
	case cleared >= 0:
		f := j.faults[cleared]
		node.Status = report.Starting
		node.Summary = fmt.Sprintf("The fault has cleared: the %s probe now passes where the log shows %s. %s", f.cleared, f.cause.ID, j.willRetry(f))
	case j.Booting && j.moving():
		node.Status, node.Summary = report.Starting, "The boot is under way, and within its normal time."
	default:
		node.Status, node.Summary = report.Unknown, j.whereToLook()
	}
}

// looksLikeNode keeps a workstation's full disk or broken Docker from being reported as a stuck boot.
func (j *judge) looksLikeNode() bool {
	t := j.Timeline
	ownLog := slices.ContainsFunc([]string{"nodeup", "protokube", "kubelet"}, func(name string) bool { return t.EverRan(j.Catalog.Component(name)) })
	installed := j.IsKops || t.EverMarked("script-started") || t.EverMarked("nodeup-fetched") || t.Unit(nodeupUnit) != nil
	ownLoop := slices.ContainsFunc(t.Loops, func(l *timeline.Loop) bool {
		return l.Cause.Group() == "auth" || l.Cause.Group() == "cni" || l.Cause.ID == "userdata.download-failed"
	})
	// The causes after the runtime's are those of Kubernetes itself.
	kubernetesFault := slices.ContainsFunc(j.faults, func(f *fault) bool {
		return f.cause.Order > j.Catalog.Cause("runtime.image-pull").Order && !f.cause.Vague
	})
	return ownLog || installed || ownLoop || kubernetesFault
}

// demote leaves a node that isn't stuck with no cause and no effects.
func (j *judge) demote() {
	for _, f := range j.faults {
		if f.active {
			f.role, f.explainedBy = report.Warning, nil
		}
	}
}

func (j *judge) concludeJoined(node *report.Node) {
	for _, line := range []*timeline.Line{j.finished, j.ready} {
		if line != nil && line.Time.After(node.Since) {
			node.Since = line.Time
		}
	}
	node.Status, node.Summary = report.Healthy, "nodeup finished, the node became Ready, and no boot component is failing."
	switch {
	case j.Incomplete && j.Ready != Ready && (j.IncompleteUntil.IsZero() || !j.IncompleteUntil.Before(node.Since)):
		node.Status, node.Since = report.Unknown, time.Time{}
		node.Summary = "The node joined, but part of the log could not be read, so a later failure can't be ruled out. See the gaps."
	case j.parked:
		node.Summary = "nodeup finished, and the instance is parked in a warm pool, where kubelet is meant to stay stopped."
	case j.Facts.Role == report.Bastion:
		node.Summary = "nodeup finished. A bastion doesn't join the cluster."
	}
}

func (j *judge) moving() bool {
	latest := j.lastStep()
	if words := j.Timeline.LastFrom(j.nodeup); words != nil && !j.nodeupDone {
		latest = words
	}
	return latest != nil && !latest.Time.IsZero() && j.now.Sub(latest.Time) < bootStep
}

// gaveUp reports whether nodeup has exited, and nothing will start it again.
func (j *judge) gaveUp() bool {
	if j.version().Within("", "1.34") {
		return false
	}
	if state := j.unitState(nodeupUnit); state != nil {
		return state.Active == "failed"
	}
	mark, last := j.Timeline.Mark(timeline.NodeupGaveUp), j.Timeline.LastFrom(j.nodeup)
	return j.version().Known() && mark != nil && (last == nil || !last.After(mark.Position))
}

func backsOff(f *fault) bool { return slices.ContainsFunc(f.loops, (*timeline.Loop).BacksOff) }

func (j *judge) retryNote(root *fault) string {
	switch {
	case j.gaveUp():
		return "nodeup has given up, and from kOps 1.35 nothing restarts it. After the fix, run on this node: " + rerun
	case backsOff(root):
		return "nodeup doubles its wait after each try, with no limit, so a long silence is no hang. After the fix, run on this node: " + rerun
	}
	return ""
}

func (j *judge) willRetry(f *fault) string {
	state := j.unitState(nodeupUnit)
	switch {
	case j.nodeupDone:
		return "nodeup has finished; the node should join by itself."
	case backsOff(f):
		return "nodeup will not retry soon: its wait doubles with no limit. On this node, run: " + rerun
	case j.gaveUp() || state != nil && state.Active == "inactive":
		return "nodeup has stopped and will not retry by itself. On this node, run: " + rerun
	}
	return "nodeup will retry by itself; if it hasn't within a minute, run on this node: " + rerun
}

// whereToLook says what went well, and which log comes next.
func (j *judge) whereToLook() string {
	t := j.Timeline
	switch {
	case t.Entries == 0:
		return "No log could be read, so nothing shows a fault or that the node joined. Look at journalctl -u kops-configuration and /var/log/cloud-init-output.log."
	case j.nodeupDone && t.Mark("node-registered") != nil:
		return "nodeup finished and kubelet registered the node, but nothing shows it Ready. Look at the network add-on's log, in /var/log/pods."
	case j.nodeupDone:
		return "nodeup finished, but nothing here shows that the node became Ready. Look at kubelet's log next: journalctl -u kubelet"
	case j.ready != nil:
		return "The node became Ready, but nothing here shows that nodeup finished. Look at its log next: journalctl -u kops-configuration"
	case t.LastFrom(j.nodeup) != nil:
		return "nodeup ran and no failure of its own is open, but the log ends before it finishes. Get the rest: journalctl -u kops-configuration"
	case t.EverRan(j.nodeup):
		return "The machine has rebooted, and nodeup hasn't run since. Up to kOps 1.34 a reboot before it finishes leaves it disabled. On this node, run: " + rerun
	case t.EverMarked("nodeup-fetched"):
		return "The user-data script fetched nodeup. Look at nodeup's own log next: journalctl -u kops-configuration"
	}
	return "These lines show no known boot fault, and don't show that the node joined. The logs that tell most are journalctl -u kops-configuration, -u protokube and -u kubelet, and /var/log/cloud-init-output.log."
}
