package hosts

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nodediag/internal/nodename"
)

// Host is one machine.
type Host struct{ speakers []*speaker }

// Name returns the last name that the machine went by.
func (h *Host) Name() string {
	s := slices.MaxFunc(h.speakers, func(a, b *speaker) int {
		return cmp.Or(compareBool(a.hasOwnName(), b.hasOwnName()), a.until.Compare(b.until))
	})
	if nodename.IsPlaceholder(s.host) {
		return s.machine
	}
	return s.host
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Names returns the names that the machine went by, as nodename.Short spells them.
func (h *Host) Names() (names []string) {
	for _, s := range h.speakers {
		names = append(names, s.names()...)
	}
	return names
}

// isIdle reports whether the machine's lines are all those of programs that any machine runs.
func (h *Host) isIdle() bool {
	return !slices.ContainsFunc(h.speakers, func(s *speaker) bool { return s.busy })
}

// Resolve returns the machines that speak in the logs, in their order. OneMachine says that the logs were saved as one
// machine's, so that only two names that both run kOps, and not one after the other, are two.
func Resolve(logs []*Log, oneMachine bool) []*Host {
	var named []*speaker
	for _, l := range logs {
		for _, s := range l.speakers {
			if s.isNamed() {
				s.owner, named = &Host{[]*speaker{s}}, append(named, s)
			}
		}
	}
	joinNamesakes(named)
	joinRenamed(named, oneMachine)
	if oneMachine {
		joinIdle(named)
	}
	var hosts []*Host
	for _, l := range logs {
		l.adoptNameless()
	}
	seen := map[*Host]bool{}
	for _, s := range named {
		if !seen[s.owner] {
			seen[s.owner], hosts = true, append(hosts, s.owner)
		}
	}
	return hosts
}

func (h *Host) absorb(other *Host) {
	if h == other {
		return
	}
	for _, s := range other.speakers {
		s.owner = h
	}
	h.speakers = append(h.speakers, other.speakers...)
}

func (h *Host) excludes(other *Host) bool {
	return h != other && slices.ContainsFunc(h.speakers, func(a *speaker) bool { return slices.ContainsFunc(other.speakers, a.excludes) })
}

func joinNamesakes(speakers []*speaker) {
	bearers := map[string][]*speaker{}
	for _, s := range speakers {
		for _, name := range s.names() {
			if i := slices.IndexFunc(bearers[name], func(b *speaker) bool { return !b.owner.excludes(s.owner) }); i >= 0 {
				bearers[name][i].owner.absorb(s.owner)
			} else {
				bearers[name] = append(bearers[name], s)
			}
		}
	}
}

// joinRenamed gives each name the one before it, if the evidence points to just one.
func joinRenamed(speakers []*speaker, oneMachine bool) {
	succeeded := map[*speaker]bool{}
	for _, later := range speakers {
		var best *speaker
		strongest, isClear := noSign, false
		for _, earlier := range speakers {
			if earlier.owner == later.owner || succeeded[earlier] {
				continue
			}
			switch sign := renaming(earlier, later, oneMachine); {
			case sign == noSign || sign < strongest || earlier.owner.excludes(later.owner):
			case sign > strongest:
				best, strongest, isClear = earlier, sign, true
			case earlier.owner != best.owner:
				isClear = false
			}
		}
		if isClear {
			succeeded[best] = true
			best.owner.absorb(later.owner)
		}
	}
}

func joinIdle(speakers []*speaker) {
	if len(speakers) == 0 {
		return
	}
	main := speakers[max(slices.IndexFunc(speakers, func(s *speaker) bool { return s.busy }), 0)].owner
	for _, s := range speakers {
		if s.owner != main && s.owner.isIdle() && !main.excludes(s.owner) {
			main.absorb(s.owner)
		}
	}
}

// adoptNameless gives the lines of "localhost", and those before any name, to the next machine that appears.
func (l *Log) adoptNameless() {
	var next *Host
	for _, s := range l.speakers {
		if s.isNamed() {
			next = s.owner
		}
	}
	for _, s := range slices.Backward(l.speakers) {
		if s.isNamed() {
			next = s.owner
		}
		s.owner = next
	}
}

func (k key) hasOwnName() bool { return !nodename.IsPlaceholder(k.host) && k.host != k.machine }

// hasMachineID is for systemd's, which is no name: the machines of a carelessly built image share it.
func (k key) hasMachineID() bool {
	return len(k.machine) == 32 && strings.Trim(k.machine, "0123456789abcdef") == ""
}

func (k key) names() (names []string) {
	if !nodename.IsPlaceholder(k.host) {
		names = append(names, nodename.Short(k.host))
	}
	if k.machine != "" && (!k.hasMachineID() || names == nil) {
		names = append(names, nodename.Short(k.machine))
	}
	return names
}

// excludes reports whether two speakers can't be one machine.
func (s *speaker) excludes(other *speaker) bool {
	if s.machine != "" && other.machine != "" && s.machine != other.machine {
		// Two tools may label one machine differently, but one tool doesn't.
		bothLabels := !s.hasMachineID() && !other.hasMachineID()
		if s.hasMachineID() && other.hasMachineID() || bothLabels && s.log == other.log || nodename.IsInstanceID(s.machine) && nodename.IsInstanceID(other.machine) {
			return true
		}
	}
	switch {
	case s.host == other.host || !s.hasOwnName() || !other.hasOwnName():
		return false
	case nodename.Short(s.host) != nodename.Short(other.host):
		return s.log == other.log && !s.endsBefore(other) && !other.endsBefore(s)
	}
	own, theirs := nodename.Domain(s.host), nodename.Domain(other.host)
	return own != "" && theirs != "" && own != theirs
}

// stragglers is how long lines with the old name may go on after a machine is renamed.
const stragglers = 3 * time.Second

// endsBefore goes by the order of the lines or by their times: the clock may have been set in between.
func (s *speaker) endsBefore(other *speaker) bool {
	pause, timed := s.pauseUntil(other)
	return s.log == other.log && s.last < other.first || timed && pause > -stragglers && !other.from.Before(s.from)
}

func (s *speaker) pauseUntil(later *speaker) (pause time.Duration, timed bool) {
	return later.from.Sub(s.until), !s.until.IsZero() && !later.from.IsZero()
}
