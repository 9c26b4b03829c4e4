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

var serviceTasks = NewPrefixes(RestartingService, EnablingService, FailedService)

// ParseServiceTask reads such a line. For any other it returns "", "".
func ParseServiceTask(text string) (task ServiceTask, unit string) {
	if task := serviceTasks.Of(text); task != "" {
		if name := upTo(text[len(task):], `"\ `); name != "" {
			return ServiceTask(task), UnitName(name)
		}
	}
	return "", ""
}
