package timeline

import (
	"strings"

	"nodediag/internal/logline"
)

var jobVerbs = [...]string{"Starting ", "Started ", "Finished ", "Stopping ", "Stopped ", "Failed to start ", "Dependency failed for "}

// parseJob reads a line such as "Started kubelet.service - Kubernetes Kubelet Server.", where older ones lack the unit.
func (t *Timeline) parseJob(text string) (verb, unit, description string) {
	for _, verb = range jobVerbs {
		if !logline.HasAnyPrefix(text, verb) {
			continue
		}
		description = strings.TrimRight(strings.TrimSpace(text[len(verb):]), ".")
		if name, rest := cutUnit(description); name != "" {
			return verb, name, rest
		}
		if name, isHook := strings.CutPrefix(description, "Kops Hook "); isHook {
			return verb, unitName(name), description
		}
		for _, known := range t.options.Catalog.Machine.Descriptions {
			if len(description) >= len(known.Starts) && strings.EqualFold(description[:len(known.Starts)], known.Starts) {
				return verb, known.Unit, description
			}
		}
		return verb, "", description
	}
	// The title of `systemctl status` has no verb.
	if name, rest := cutUnit(text); rest != "" {
		return "", name, rest
	}
	return "", logline.UnitSubject(text), ""
}

// cutUnit reads "kubelet.service - Kubernetes Kubelet Server", or a unit's name alone. Anything else gives "", "".
func cutUnit(s string) (unit, description string) {
	unit, rest, more := strings.Cut(s, " ")
	description, dashed := strings.CutPrefix(rest, "- ")
	if !strings.HasSuffix(unit, ".service") || more && !dashed {
		return "", ""
	}
	return unit, description
}

// soundsLikeSystemd is for lines that lost their prefix.
func (t *Timeline) soundsLikeSystemd(text string) bool {
	_, unit, _ := t.parseJob(text)
	return unit != ""
}

func (t *Timeline) systemdLine(line *Line, src *source) {
	verb, name, description := t.parseJob(line.Text)
	if line.Unit != "" && line.Unit != "init.scope" {
		name = line.Unit
	}
	line.Identifier, line.guessed, line.Component = "systemd", false, t.known.system
	u := t.bootUnit(name, description)
	if u == nil {
		if verb == "" {
			t.countIfFailure(line)
		}
		return
	}
	// What the unit printed last is whole now, and came first.
	for _, o := range t.open {
		if o.component == u.Component || o.guessed && o.pending.head.Component != t.known.nodeup {
			t.flush(o)
		}
	}
	line.Unit, line.Component = u.Name, u.Component
	if verb == "" && !strings.Contains(line.Text, "Scheduled restart") && t.countIfFailure(line) {
		return
	}
	if t.context != nil {
		t.context.add(line, line.Text)
	}
	switch verb {
	case "Starting ":
		advance(&u.Starting, line)
		if u.Hook {
			src.runningHook, u.output = u, nil
		}
	case "Started ", "Finished ":
		advance(&u.Started, line)
		if verb == "Finished " {
			advance(&u.Finished, line)
		}
		if u.Component == t.known.nodeup {
			t.mark(NodeupExited, line)
		}
		if src.runningHook == u {
			src.runningHook = nil
		}
	case "Stopping ":
		advance(&u.stopping, line)
	case "Stopped ":
	default:
		if strings.HasSuffix(line.Text, ": Succeeded.") || strings.HasSuffix(line.Text, ": Deactivated successfully.") {
			advance(&u.ended, line)
		}
		t.unitFailure(u, line, verb, src)
	}
}

func (t *Timeline) countIfFailure(line *Line) bool {
	m := t.read(line)
	if m.Rule != nil && m.envelope.kind == noEnvelope {
		t.count(line, &m)
	}
	return m.Rule != nil
}

func (t *Timeline) unitFailure(u *Unit, line *Line, verb string, src *source) {
	kind, isFailure := failureOf(line.Text, verb)
	// A unit that is told to stop often exits with an error.
	beingStopped := u.stopping.Seen() && line.After(u.stopping.Position) && !u.Started.After(u.stopping.Position) && !u.Starting.After(u.stopping.Position)
	if !isFailure || beingStopped && kind < heldOff && !t.options.Folded {
		return
	}
	if !t.addTo(&u.failures[kind], line, 0) {
		return
	}
	if _, counter, found := strings.Cut(line.Text, "counter is at "); found && line.sequence == u.failures[kind].Last.sequence {
		u.Counter, _ = logline.Number(counter)
	}
	if kind < heldOff && len(u.output) > 0 {
		u.LastWords, u.output = append(u.LastWords[:0], u.output...), u.output[:0]
	}
	if src.runningHook == u {
		src.runningHook = nil
	}
}

func failureOf(text, verb string) (failureKind, bool) {
	_, said, _ := strings.Cut(strings.TrimPrefix(text, "Unit "), " ")
	switch {
	case verb != "":
		return startFailed, true
	case strings.HasPrefix(said, "Scheduled restart job"):
		return restartScheduled, true
	case strings.HasPrefix(said, "Failed with result") || said == "failed.":
		return failedWithResult, true
	case strings.HasPrefix(text, "Active: "):
		return enteredFailedState, strings.HasPrefix(said, "failed") || strings.Contains(said, "auto-restart")
	case strings.Contains(said, "process exited"):
		_, status, _ := strings.Cut(said, "status=")
		return exited, !logline.HasAnyPrefix(status, "0/", "15/TERM", "143/")
	case strings.HasSuffix(said, "entered failed state."):
		return enteredFailedState, true
	}
	return heldOff, strings.HasSuffix(said, "scheduling restart.")
}
