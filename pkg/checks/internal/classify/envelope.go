package classify

import (
	"strings"

	"nodediag/internal/logline"
)

// Retry is the loop of nodeup's that a line comes from.
type Retry uint8

// The loops.
const (
	// NoRetry is for a line that is in no envelope.
	NoRetry Retry = iota
	// OuterLoop is an error before the tasks, which nodeup retries every 30 seconds.
	OuterLoop
	// TaskLoop is one try of a task.
	TaskLoop
	// Deadline is a task's last error, repeated when nodeup gives up.
	Deadline
	// Backoff is a retry inside one call to kops-controller.
	Backoff
)

// envelope is nodeup's wrapping of an error: what it was doing.
type envelope struct {
	kind  Retry
	task  string
	inner string
}

func parseEnvelope(text string, anywhere bool) envelope {
	if anywhere && !logline.HasAnyPrefix(text, "got ", "error ") {
		if i := strings.Index(text, "error running "); i > 0 && logline.HasEnvelope(text) {
			text = text[i:]
		}
	}
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(text, "got "), "error running nodeup"); ok {
		_, inner, _ := strings.Cut(rest, ": ")
		if nested := parseEnvelope(inner, false); nested.kind == Deadline {
			return nested
		}
		return envelope{kind: OuterLoop, inner: inner}
	}
	if rest, ok := strings.CutPrefix(text, "error running tasks: "); ok {
		if rest, ok = strings.CutPrefix(rest, "deadline exceeded executing task "); !ok {
			return envelope{kind: OuterLoop, inner: rest}
		}
		task, inner, _ := strings.Cut(rest, ". Example error: ")
		return envelope{Deadline, task, inner}
	}
	if rest, ok := strings.CutPrefix(text, "error running task "); ok {
		task, rest := cutTask(rest)
		if _, inner, found := strings.Cut(rest, "succeed):"); found {
			rest = inner
		}
		return envelope{TaskLoop, task, logline.TrimSpaces(rest)}
	}
	if rest, ok := strings.CutPrefix(text, "Task "); ok {
		task, rest := cutTask(rest)
		if inner, ok := strings.CutPrefix(rest, "not ready: "); ok {
			return envelope{TaskLoop, task, inner}
		}
	}
	if inner, ok := strings.CutPrefix(text, "retrying after error request to kops-controller failed: "); ok {
		return envelope{kind: Backoff, inner: "request to kops-controller failed: " + inner}
	}
	if rest, ok := strings.CutPrefix(text, "no kops-controller server responded"); ok {
		_, inner, _ := strings.Cut(rest, ": ")
		return envelope{kind: OuterLoop, inner: "failed to get node config from server: " + inner}
	}
	if anywhere {
		return parseFragment(text)
	}
	return envelope{}
}

// parseFragment knows an envelope by its end, where a paste has lost its start.
func parseFragment(text string) envelope {
	// These start with rarer letters than the phrases below, so they are faster to rule out.
	if !strings.Contains(text, "): ") && !strings.Contains(text, "building loader") {
		return envelope{}
	}
	if _, inner, found := strings.Cut(text, "remaining to succeed): "); found {
		return envelope{kind: TaskLoop, inner: inner}
	}
	if _, inner, found := strings.Cut(text, "(will retry in 30s): "); found {
		return envelope{kind: OuterLoop, inner: inner}
	}
	if at := strings.Index(text, "error building loader: "); at >= 0 {
		return envelope{kind: OuterLoop, inner: text[at:]}
	}
	return envelope{}
}

func cutTask(text string) (task, rest string) {
	task, rest, _ = strings.Cut(logline.TrimSpaces(text), " ")
	return strings.Trim(task, `"'\`), rest
}

// unit returns the unit that a Service task starts, or "".
func (e envelope) unit() string {
	kind, name, _ := strings.Cut(e.task, "/")
	if !strings.EqualFold(kind, "Service") && !strings.EqualFold(kind, "InstallService") || name == "" {
		return ""
	}
	return logline.UnitName(name)
}
