package logline

import "strings"

// Severity is how grave a program says that its line is.
type Severity uint8

// The severities. Unstated is that of a line with no level.
const (
	Unstated Severity = iota
	Info
	Warning
	Error
	// Fatal is what a program prints as it exits.
	Fatal
)

// levelWithin is how far into a line its level can be: past a time, and a pod's name in front.
const levelWithin = 140

// SeverityOf reads a line's level, in the forms of klog, logrus, zap, etcd, Calico, Go's runtime and kubectl's events.
func SeverityOf(k *Klog) Severity {
	switch {
	case k.Level == 'I':
		return Info
	case k.Level == 'W':
		return Warning
	case k.Level == 'F' || strings.HasPrefix(k.Text, `"command failed"`) || IsCrash(k.Text) || isKernelPanic(k.Text) || strings.Contains(k.Text, "\nUsage"):
		return Fatal
	case k.Level == 'E':
		return Error
	}
	return severityInText(k.Text[:min(len(k.Text), levelWithin)])
}

// IsCrash reports whether text opens the Go runtime's account of a crash.
func IsCrash(text string) bool { return crashPrefixes.Start(text) }

var crashPrefixes = NewPrefixes("panic: ", "fatal error: ", "SIGSEGV: ", "SIGABRT: ", "SIGILL: ", "SIGBUS: ", "unexpected fault address")

func isKernelPanic(text string) bool { return HasAnyPrefix(text, "Kernel panic - ") }

func severityInText(head string) Severity {
	for _, key := range [...]string{"level=", `"level":"`} {
		if _, rest, found := strings.Cut(head, key); found {
			return severityNamed(rest)
		}
	}
	if bar := strings.Index(head, " | "); bar > 20 && head[bar-2] == ' ' {
		return severityLettered(head[bar-1])
	}
	if _, rest, found := strings.Cut(head, "["); found && severityNamed(rest) != Unstated {
		return severityNamed(rest)
	}
	if _, rest, found := strings.Cut(head, "\t"); found && severityNamed(rest) != Unstated {
		return severityNamed(rest)
	}
	switch trimmed := TrimSpaces(head); {
	case strings.HasPrefix(trimmed, "Normal  "):
		return Info
	case HasAnyPrefix(trimmed, "Warning ", "Warning: "):
		return Warning
	case HasAnyPrefix(trimmed, "Error: ", "error: ", "E: "):
		return Error
	}
	return Unstated
}

var severityNames = [...]struct {
	start    string
	severity Severity
}{
	{"info", Info}, {"debug", Info}, {"trace", Info}, {"notice", Info}, {"warn", Warning}, {"error", Error},
	{"fatal", Fatal}, {"panic", Fatal}, {"crit", Fatal},
}

func severityNamed(text string) Severity {
	for _, name := range severityNames {
		if len(text) >= len(name.start) && strings.EqualFold(text[:len(name.start)], name.start) {
			return name.severity
		}
	}
	return Unstated
}

// severityLettered reads the letter in "2019-03-07 08:21:44.902316 C | etcdmain: text".
func severityLettered(letter byte) Severity {
	switch letter {
	case 'I', 'N', 'D':
		return Info
	case 'W':
		return Warning
	case 'E':
		return Error
	case 'C':
		return Fatal
	}
	return Unstated
}
