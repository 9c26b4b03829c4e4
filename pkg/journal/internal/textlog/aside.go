package textlog

import (
	"strconv"
	"strings"

	"nodediag/internal/lazyre"
	"nodediag/internal/logline"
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

// statusLine reads the header of `systemctl status`. Only its title, state and exits are kept: the rest holds command lines.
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
	if exit := exitIn(line); exit != "" {
		r.prefixed(&prefix{identifier: "systemd", pid: 1, unit: r.statusUnit}, exit)
		return true
	}
	if isStatusField(line) || logline.HasAnyPrefix(line, "└", "├", "`-", "|-") {
		return true
	}
	r.statusUnit = ""
	return false
}

func isStatusField(line string) bool {
	switch label, _, _ := strings.Cut(logline.TrimSpaces(line), ": "); label {
	case "Loaded", "Active", "Drop-In", "Docs", "Process", "Main PID", "Tasks", "Memory", "CPU", "CGroup", "Status", "Invocation", "Mem peak", "TriggeredBy":
		return true
	}
	return false
}

var failedProcess = lazyre.New(`^(Main PID: \d+|Process: \d+) (?:ExecStart=[^-].* )?(\(code=\w+, (?:status=[1-9]|signal=)[^)]*\))$`)

// exitIn returns a status line about a process that failed, without its command line, or "". Those before and
// after the main one are often allowed to fail, which the status doesn't show.
func exitIn(line string) string {
	if groups := failedProcess().FindStringSubmatch(line); groups != nil {
		return groups[1] + " " + groups[2]
	}
	return ""
}
