package hosts

import (
	"strings"
	"time"

	"nodediag/internal/nodename"
)

// sign is how strongly the logs say that one name followed another on the same machine.
type sign int

const (
	noSign sign = iota
	// idleBefore is a name that ran nothing of kOps's and then gave way: the one that the image had.
	idleBefore
	announcement
	// sameProcess goes up by one for each further process that runs on under the new name.
	sameProcess
	sameIdentity = sameProcess + processSlots + 1
)

const (
	// longestPause is longer than any between the rounds of a failing boot.
	longestPause = 5 * time.Minute
	// imageAge is how long before a node's boot a log must end to be that of the machine on which its image was built.
	imageAge = 24 * time.Hour
)

func renaming(earlier, later *speaker, oneMachine bool) sign {
	if !earlier.endsBefore(later) {
		return noSign
	}
	pause, timed := earlier.pauseUntil(later)
	forwards := !timed || pause > -stragglers
	if oneMachine && later.previous == earlier && forwards {
		return sameIdentity
	}
	sign := noSign
	if !earlier.busy && forwards && givesWay(earlier, later, pause) {
		sign = idleBefore
	}
	if earlier.busy && areTwoOfAKind(earlier.host, later.host) {
		return sign
	}
	return max(sign, continuity(earlier, later, !timed || pause.Abs() < longestPause, forwards))
}

// givesWay reports whether the log goes straight on under the new name, in the same boot or in the image's next.
func givesWay(earlier, later *speaker, pause time.Duration) bool {
	if later.previous != earlier {
		return false
	}
	sameBoot := pause < time.Minute && earlier.starts&kernelStart != 0 && later.starts&kernelStart == 0
	return sameBoot || pause > imageAge || later.firstBoot != earlier.lastBoot && earlier.machine == later.machine
}

// continuity looks for what outlasts a change of name.
func continuity(earlier, later *speaker, soon, forwards bool) sign {
	if earlier.hasMachineID() && earlier.machine == later.machine && forwards {
		return sameIdentity
	}
	// Machines that boot alike give their processes the same ids, but each goes through its own start.
	if !soon || earlier.starts&later.starts != 0 || later.starts&kernelStart != 0 {
		return noSign
	}
	if boot := earlier.lastBoot; boot != "" && boot == later.firstBoot && !strings.Contains(boot, " ") {
		return sameIdentity
	}
	sign := noSign
	if later.announced {
		sign = announcement
	}
	for slot, process := range earlier.lateProcesses {
		if process != 0 && process == later.earlyProcesses[slot] {
			sign = max(sign+1, sameProcess)
		}
	}
	return sign
}

// areTwoOfAKind reports whether both names are addresses, instance ids, or named for their groups. A running node goes
// from one kind to another, and never to a second of the same.
func areTwoOfAKind(a, b string) bool {
	kind := func(name string) string {
		kind, _, _ := strings.Cut(nodename.Short(name), "-")
		return kind
	}
	return kind(a) == kind(b)
}
