package timeline

import (
	"strings"

	"nodediag/internal/logline"
)

type envelopeKind uint8

const (
	noEnvelope envelopeKind = iota
	// outerLoop is an error before the tasks, which nodeup retries every 30 seconds.
	outerLoop
	// taskLoop is one try of a task.
	taskLoop
	// deadline is a task's last error, repeated when nodeup gives up.
	deadline
	// backoff is a retry inside one call to kops-controller.
	backoff
)

// envelope is nodeup's wrapping of an error: what it was doing.
type envelope struct {
	kind  envelopeKind
	task  string
	inner string
}

func hasEnvelope(text string) bool {
	_, rest, found := strings.Cut(text, "error running ")
	return found && (logline.HasAnyPrefix(rest, "task", "nodeup") || hasEnvelope(rest))
}

func parseEnvelope(text string, anywhere bool) envelope {
	if anywhere && !logline.HasAnyPrefix(text, "got ", "error ") {
		if i := strings.Index(text, "error running "); i > 0 && hasEnvelope(text) {
			text = text[i:]
		}
	}
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(text, "got "), "error running nodeup"); ok {
		_, inner, _ := strings.Cut(rest, ": ")
		if nested := parseEnvelope(inner, false); nested.kind == deadline {
			return nested
		}
		return envelope{kind: outerLoop, inner: inner}
	}
	if rest, ok := strings.CutPrefix(text, "error running tasks: "); ok {
		if rest, ok = strings.CutPrefix(rest, "deadline exceeded executing task "); !ok {
			return envelope{kind: outerLoop, inner: rest}
		}
		task, inner, _ := strings.Cut(rest, ". Example error: ")
		return envelope{deadline, task, inner}
	}
	if rest, ok := strings.CutPrefix(text, "error running task "); ok {
		task, rest := cutTask(rest)
		if _, inner, found := strings.Cut(rest, "succeed):"); found {
			rest = inner
		}
		return envelope{taskLoop, task, logline.TrimSpaces(rest)}
	}
	if rest, ok := strings.CutPrefix(text, "Task "); ok {
		task, rest := cutTask(rest)
		if inner, ok := strings.CutPrefix(rest, "not ready: "); ok {
			return envelope{taskLoop, task, inner}
		}
	}
	if inner, ok := strings.CutPrefix(text, "retrying after error request to kops-controller failed: "); ok {
		return envelope{kind: backoff, inner: "request to kops-controller failed: " + inner}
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
		return envelope{kind: taskLoop, inner: inner}
	}
	if _, inner, found := strings.Cut(text, "(will retry in 30s): "); found {
		return envelope{kind: outerLoop, inner: inner}
	}
	if at := strings.Index(text, "error building loader: "); at >= 0 {
		return envelope{kind: outerLoop, inner: text[at:]}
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
	return unitName(name)
}

func unitName(name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return name + ".service"
}
