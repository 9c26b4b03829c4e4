package logline

import "strings"

// HasEnvelope reports whether text holds the words with which nodeup reports a failed try.
func HasEnvelope(text string) bool {
	_, rest, found := strings.Cut(text, "error running ")
	return found && (HasAnyPrefix(rest, "task", "nodeup") || HasEnvelope(rest))
}

// ServiceTask is what nodeup says of a unit that it starts.
type ServiceTask string

// What it says, as the lines begin: before the start, after it, and when it fails.
const (
	RestartingService ServiceTask = `Restarting service "`
	EnablingService   ServiceTask = `Enabling service "`
	FailedService     ServiceTask = `error running task "Service/`
)

// ParseServiceTask reads such a line. For any other it returns "", "".
func ParseServiceTask(text string) (task ServiceTask, unit string) {
	for _, task := range [...]ServiceTask{RestartingService, EnablingService, FailedService} {
		if HasAnyPrefix(text, string(task)) {
			if name := upTo(text[len(task):], `"\ `); name != "" {
				return task, UnitName(name)
			}
		}
	}
	return "", ""
}
