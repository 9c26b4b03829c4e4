package verdict

import "nodediag/pkg/checks/internal/timeline"

const rerun = ":\n  sudo systemctl restart --no-block kops-configuration"

// mayStayDown is true unless the version is known to be one whose nodeup is retried for ever, with a bounded wait.
func (j *judge) mayStayDown() bool {
	return !j.version().Within("", "1.34") && !j.version().Within("1.37", "")
}

// gaveUp reports whether nodeup has exited, and nothing will start it again.
func (j *judge) gaveUp() bool {
	if state := j.unitState(j.nodeupUnit()); state != nil {
		return state.Active == "failed" && !j.version().Within("", "1.34")
	}
	mark := j.Log.Mark(j.known.NodeupGaveUp)
	return j.version().Known() && j.mayStayDown() && mark.Seen() && !j.Log.LastFrom(j.known.Nodeup, "").After(mark.Position)
}

func (j *judge) backsOffForEver(f *fault) bool {
	return f.anyLoop((*timeline.Loop).BacksOff) && j.mayStayDown()
}

func (j *judge) retryNote() string {
	switch {
	case j.gaveUp():
		return "nodeup has given up, and nothing restarts it. After the fix, on this node" + rerun
	case j.backsOffForEver(j.root):
		return "nodeup doubles its wait after each try, with no limit, so a long silence is no hang. After the fix, on this node" + rerun
	}
	return ""
}

func (j *judge) willRetry(f *fault) string {
	state := j.unitState(j.nodeupUnit())
	switch {
	case j.nodeupDone:
		return "nodeup has finished; the node should join by itself."
	case j.backsOffForEver(f):
		return "nodeup will not retry soon: its wait doubles with no limit. On this node" + rerun
	case j.gaveUp() || state != nil && state.Active == "inactive":
		return "nodeup has stopped and will not retry by itself. On this node" + rerun
	}
	return "nodeup will retry by itself. If it hasn't within a minute, on this node" + rerun
}

// whereToLook says what went well, and which log comes next.
func (j *judge) whereToLook() string {
	const nodeupLog = ":\n  sudo journalctl -u kops-configuration --no-pager"
	k := j.known
	switch {
	case j.Log.Entries == 0:
		return "No log could be read, so nothing shows a fault or that the node joined. On the node, look at /var/log/cloud-init-output.log, and at nodeup's log" + nodeupLog
	case j.Log.Console != nil:
		return "The last verdict of nodediag watch on this console is " + j.Log.Console.Status + ", with no cause. A console can't show how the node is now. On the node:\n  sudo nodediag"
	case j.kubeletWasStopped():
		return "kubelet was told to stop, and hasn't been started since. On this node, see by whom:\n  sudo journalctl -u kubelet -n 50 --no-pager"
	case j.nodeupDone && j.Log.Mark(k.NodeRegistered).Seen():
		return "nodeup finished and kubelet registered the node, but nothing shows it Ready. Look at the network add-on's log, in /var/log/pods."
	case j.nodeupDone:
		return "nodeup finished, but nothing here shows that the node became Ready. Look at kubelet's log next:\n  sudo journalctl -u kubelet --no-pager"
	case j.ready.Seen():
		return "The node became Ready, but nothing here shows that nodeup finished. Look at its log next" + nodeupLog
	case j.Log.Mark(k.InstallerDone).Seen():
		return "The user-data script installed nodeup's unit, which says nothing of how nodeup did. Look at its own log next" + nodeupLog
	case j.Log.LastFrom(k.Nodeup, "").Seen():
		return "nodeup ran and no failure of its own is open, but the log ends before it finishes. Get the rest" + nodeupLog
	case j.Log.EverRan(k.Nodeup):
		return "The machine has rebooted, and nodeup hasn't run since. Up to kOps 1.34 a reboot before it finishes leaves it disabled. On this node" + rerun
	case j.Log.EverMarked(k.NodeupFetched):
		return "The user-data script fetched nodeup. Look at nodeup's own log next" + nodeupLog
	}
	return "These lines show no known boot fault, and don't show that the node joined. /var/log/cloud-init-output.log tells more, and so does this, on the node:\n" +
		"  sudo journalctl -u kops-configuration -u protokube -u kubelet --no-pager"
}
