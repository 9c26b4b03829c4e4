package logline

import "strings"

// Job is what systemd says that it does with a unit, or "" in any other line of its own.
type Job string

// The jobs, as their lines begin.
const (
	Starting         Job = "Starting "
	Started          Job = "Started "
	Finished         Job = "Finished "
	Stopping         Job = "Stopping "
	Stopped          Job = "Stopped "
	FailedToStart    Job = "Failed to start "
	DependencyFailed Job = "Dependency failed for "
)

var jobs = NewPrefixes(Starting, Started, Finished, Stopping, Stopped, FailedToStart, DependencyFailed)

// JobIn returns the job that a line begins with, or "".
func JobIn(text string) Job {
	return Job(jobs.Of(text))
}

// ParseSystemd reads a line such as "Started kubelet.service - Kubernetes Kubelet Server.". Older ones lack the unit.
func ParseSystemd(text string) (job Job, unit, description string) {
	if job = JobIn(text); job != "" {
		description = strings.TrimRight(strings.TrimSpace(text[len(job):]), ".")
		if name, rest := cutUnit(description); name != "" {
			return job, name, rest
		}
		return job, "", description
	}
	// The title of `systemctl status` has no verb.
	if name, rest := cutUnit(text); rest != "" {
		return "", name, rest
	}
	return "", UnitSubject(text), ""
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

// UnitSubject returns the unit that a line in systemd's wording is about, as in "kubelet.service: Main process exited".
func UnitSubject(s string) string {
	word, rest, _ := strings.Cut(strings.TrimPrefix(s, "Unit "), " ")
	word = strings.TrimSuffix(word, ":")
	if rest == "" || !strings.HasSuffix(word, ".service") || strings.ContainsAny(word, `/"=`) {
		return ""
	}
	return word
}

// UnitName completes a unit's name as systemctl does.
func UnitName(name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return name + ".service"
}
