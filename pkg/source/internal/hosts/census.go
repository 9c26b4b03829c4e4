// Package hosts tells how many machines some logs are from, and which line is whose. One machine may have several
// names, since it is renamed as it boots, and several machines may share one.
package hosts

import (
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/internal/nodename"
	"nodediag/pkg/journal"
)

// Log is the census of one log: who speaks in it, and when. Its memory follows the number of names.
type Log struct {
	speakers []*speaker
	byKey    map[key]*speaker
	// current spoke last, and lastNamed last of those that have a name.
	current, lastNamed *speaker
	// named counts the speakers that have a name.
	named int
	lines int
}

// key tells speakers apart. One with no name is told by how many named ones came before it.
type key struct {
	host, machine string
	after         int
}

// speaker is one name in one log.
type speaker struct {
	key
	log *Log
	// previous is the named speaker that was heard last before this one's first line.
	previous *speaker
	// first and last number its lines in the log.
	first, last, lines  int
	from, until         time.Time
	firstBoot, lastBoot string
	// earlyProcesses and lateProcesses are the first and the last that were seen of those that share a slot.
	earlyProcesses, lateProcesses [processSlots]int32
	// busy is set once it has run anything of kOps's, or has a line that might be.
	busy   bool
	starts start
	// announced is set if a line says that the machine has just taken this name.
	announced bool
	owner     *Host
}

const (
	processSlots = 64
	// maxSpeakers bounds the names that a hostile log can make up. Further ones go with the line before.
	maxSpeakers = 10000
)

// start is a set of the lines that a machine writes once in a boot.
type start uint8

const (
	kernelStart start = 1 << iota
	scriptStart
	nodeupStart
)

// Note counts the log's next entry.
func (l *Log) Note(e *journal.Entry) {
	s := l.speakerOf(e)
	l.lines++
	if s.last = l.lines; s.first == 0 {
		s.first, s.firstBoot = l.lines, strings.Clone(e.Boot)
	}
	if s.lastBoot != e.Boot {
		s.lastBoot = strings.Clone(e.Boot)
	}
	if !e.Time.IsZero() {
		if s.until = e.Time; s.from.IsZero() {
			s.from = e.Time
		}
	}
	if e.PID > 1 {
		// The length of its name tells most programs apart that come to have one id on two machines.
		slot, process := e.PID%processSlots, int32(e.PID<<5|len(e.Identifier)%32)
		if s.lateProcesses[slot] = process; s.earlyProcesses[slot] == 0 {
			s.earlyProcesses[slot] = process
		}
	}
	s.busy = s.busy || isBusy(e)
	s.starts |= startIn(e.Message)
	const firstLines = 20
	if s.lines++; s.lines <= firstLines && announces(e) {
		s.announced = true
	}
}

func (l *Log) speakerOf(e *journal.Entry) *speaker {
	if s := l.current; s != nil && (e.Host == s.host && e.Machine == s.machine || e.Host == "" && e.Machine == "") {
		return s
	}
	k := key{host: e.Host, machine: e.Machine}
	if e.Machine == "" && nodename.IsPlaceholder(e.Host) {
		k.after = l.named
	}
	s := l.byKey[k]
	if s == nil && !namesHost(e) {
		if l.current != nil {
			return l.current
		}
		k = key{}
	}
	if s == nil && len(l.speakers) < maxSpeakers {
		s = l.add(key{strings.Clone(k.host), strings.Clone(k.machine), k.after})
	}
	if s == nil {
		return l.current
	}
	if l.current = s; s.isNamed() {
		l.lastNamed = s
	}
	return s
}

func (l *Log) add(k key) *speaker {
	if l.byKey == nil {
		l.byKey = map[key]*speaker{}
	}
	s := &speaker{key: k, log: l, previous: l.lastNamed}
	if l.byKey[k], l.speakers = s, append(l.speakers, s); s.isNamed() {
		l.named++
	}
	return s
}

func (k key) isNamed() bool { return k.machine != "" || !nodename.IsPlaceholder(k.host) }

// namesHost tells a host from a word that only stands in its place, as in "09:00:01 WARN main: text".
func namesHost(e *journal.Entry) bool {
	return e.PID > 0 || e.Machine != "" || e.Unit != "" || e.Identifier == "kernel" || e.Identifier == "systemd" || isBusy(e) || nodename.IsLikely(e.Host)
}

func isBusy(e *journal.Entry) bool {
	switch e.Identifier {
	case "nodeup", "protokube", "kubelet", "kubectl":
		return true
	case "":
		return e.Message != "" && e.Unit == "" || logline.HasAnyPrefix(e.Unit, "kops-", "protokube", "kubelet")
	}
	return logline.HasKlogHeader(e.Message) || logline.HasAnyPrefix(e.Message, "== ", "kubelet.service", "kops-configuration.service")
}

func startIn(message string) start {
	switch {
	case strings.HasPrefix(message, "Linux version ") || strings.HasPrefix(message, "Booting Linux "):
		return kernelStart
	case strings.HasPrefix(message, "== nodeup node config starting"):
		return scriptStart
	case strings.HasPrefix(message, "nodeup version "):
		return nodeupStart
	}
	return 0
}

// announces knows the lines of systemd-hostnamed and NetworkManager. systemd's own comes at every boot.
func announces(e *journal.Entry) bool {
	text := strings.ToLower(e.Message)
	return e.Identifier != "systemd" && (strings.Contains(text, "hostname") || strings.Contains(text, "host name")) &&
		(strings.Contains(text, "set") || strings.Contains(text, "changed")) && strings.Contains(text, nodename.Short(e.Host))
}

// Hosts returns the machines that speak in the log, once Resolve has found them.
func (l *Log) Hosts() (hosts []*Host) {
	seen := map[*Host]bool{nil: true}
	for _, s := range l.speakers {
		if !seen[s.owner] {
			seen[s.owner], hosts = true, append(hosts, s.owner)
		}
	}
	return hosts
}

// Router returns a function that, given the log's entries again in their order, says whose each is.
// The log must have a host.
func (l *Log) Router() func(*journal.Entry) *Host {
	var again Log
	var last *speaker
	owner := l.Hosts()[0]
	return func(e *journal.Entry) *Host {
		if s := again.speakerOf(e); s != last {
			// A file that has grown may have a speaker that the census lacks.
			if last = s; l.byKey[s.key] != nil {
				owner = l.byKey[s.key].owner
			}
		}
		return owner
	}
}
