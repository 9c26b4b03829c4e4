package textlog

import (
	"strconv"
	"strings"
)

// aside handles a line that a tool printed around the log's own lines, and reports whether it was one.
func (r *Reader) aside(line string) bool {
	trimmed := strings.TrimSpace(line)
	switch {
	case trimmed == "" || trimmed == "*" || strings.HasPrefix(trimmed, "~~~"):
	case trimmed == "-- Reboot --" || strings.HasPrefix(trimmed, "-- Boot ") && strings.HasSuffix(trimmed, " --"):
		r.reboots++
		r.boot = r.name + " boot " + strconv.Itoa(r.reboots)
		if words := strings.Fields(trimmed); len(words) == 4 {
			r.boot = strings.Clone(words[2])
		}
	case strings.HasPrefix(trimmed, "-- ") || strings.HasPrefix(trimmed, "░░"):
		// journalctl's banner, and the explanations of `journalctl -x`.
	case strings.HasPrefix(trimmed, `"Output": "`):
		r.commandOutput(r.origin, jsonString(strings.TrimPrefix(trimmed, `"Output": `)))
	default:
		return r.heading(trimmed) || r.statusLine(trimmed)
	}
	return true
}

// statusLine reads the header of `systemctl status`. Only its title and Active lines are kept: the rest holds command lines.
func (r *Reader) statusLine(line string) bool {
	if end := strings.Index(line, ".service - "); end > 0 {
		if unit := strings.TrimLeft(line[:end], "●×○↻*x "); unit != "" && !strings.Contains(unit, " ") {
			r.statusUnit = unit + ".service"
			r.prefixed(&prefix{identifier: "systemd", pid: 1, unit: r.statusUnit}, unit+line[end:])
			return true
		}
	}
	if r.statusUnit == "" {
		return false
	}
	if strings.HasPrefix(line, "Active: ") {
		p := prefix{identifier: "systemd", pid: 1, unit: r.statusUnit}
		if _, since, ok := strings.Cut(line, " since "); ok {
			p.time, _, _ = r.clock.weekday(since)
		}
		r.prefixed(&p, line)
		return true
	}
	label, _, _ := strings.Cut(line, ": ")
	switch label {
	case "Loaded", "Drop-In", "Docs", "Process", "Main PID", "Tasks", "Memory", "CPU", "CGroup", "Status", "Invocation", "Mem peak", "TriggeredBy":
		return true
	}
	if strings.HasPrefix(line, "└") || strings.HasPrefix(line, "├") || strings.HasPrefix(line, "`-") || strings.HasPrefix(line, "|-") {
		return true
	}
	r.statusUnit = ""
	return false
}
