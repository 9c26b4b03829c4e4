package report

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"nodediag/internal/render"
)

// The wordings that the text and Markdown forms share.

func (n *Node) verdict() string {
	verdict := strings.ToUpper(string(n.Status))
	if lasted := n.AsOf.Sub(n.Since); n.Status == Stuck && !n.Since.IsZero() && lasted >= time.Second {
		verdict += " for " + render.Duration(lasted)
	}
	return verdict
}

// unnamed is the name of a node whose input has none.
const unnamed = "node"

func (n *Node) realName() string {
	if n.Name == unnamed {
		return ""
	}
	return n.Name
}

func (n *Node) description() string {
	place, version := joinKnown(" in ", string(n.Facts.Role), n.Facts.Cluster), ""
	if n.Facts.Role == "" && place != "" {
		place = "cluster " + place
	}
	if n.Facts.KopsVersion != "" {
		version = "kOps " + n.Facts.KopsVersion
	}
	return joinKnown(", ", n.realName(), place, version)
}

// joinKnown joins the parts that are not empty.
func joinKnown(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}

// skippedByReason gives a line for each reason why probes were skipped.
func skippedByReason(probes []Probe) []string {
	var lines []string
	names := map[string][]string{}
	for _, probe := range probes {
		if probe.Result != Skipped {
			continue
		}
		if names[probe.Detail] == nil {
			lines = append(lines, probe.Detail)
		}
		names[probe.Detail] = append(names[probe.Detail], string(probe.Name))
	}
	for i, reason := range lines {
		lines[i] = strings.Join(names[reason], ", ") + ": " + reason
	}
	return lines
}

func (n *Node) withRole(role Role) []Finding {
	return slices.DeleteFunc(slices.Clone(n.Findings), func(f Finding) bool { return f.Role != role })
}

func (n *Node) bootLine() string {
	if !slices.ContainsFunc(n.Stages, func(s Stage) bool { return s.State != StageUnknown }) {
		return ""
	}
	words := make([]string, len(n.Stages))
	for i, stage := range n.Stages {
		state := strings.ReplaceAll(string(stage.State), "-", " ")
		switch stage.State {
		case StageFailed:
			state = "FAILED"
		case StageUnknown:
			state = "?"
		default:
		}
		if words[i] = string(stage.Name) + " " + state; stage.State == StageNotReached &&
			!slices.ContainsFunc(n.Stages[i:], func(s Stage) bool { return s.State != StageNotReached }) {
			words = words[:i+1]
			break
		}
	}
	return strings.Join(words, " > ")
}

// rhythm says how often and when a finding's failure happened.
func (f *Finding) rhythm(now time.Time) string {
	return joinKnown(" ", f.Subject, "failed "+times(f.Count)) + period(f.First, f.Last, now)
}

// period is the words that follow a count.
func period(first, last, now time.Time) string {
	layout := "15:04:05"
	if now.Sub(first) > 12*time.Hour {
		layout = "Jan 2 15:04:05"
	}
	switch ago := now.Sub(last); {
	case first.IsZero():
		return ""
	case last.Unix() <= first.Unix():
		return ", seen at " + first.Format(layout)
	case ago >= time.Second:
		return " since " + first.Format(layout) + ", last " + render.Duration(ago) + " ago"
	}
	return " since " + first.Format(layout) + ", last at " + last.Format(layout)
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " times"
}
