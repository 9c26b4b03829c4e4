package timeline

import (
	"regexp"
	"strings"
	"time"
)

// record files a line under what it means.
func (t *Timeline) record(line *Line, m *meaning) {
	if m.fresh {
		t.learn(line, m)
	}
	line.Component = m.component
	if (m.Rule != nil || m.envelope.kind != noEnvelope) && !t.count(line, m) {
		return
	}
	for _, mark := range m.Marks {
		if m.envelope.kind == noEnvelope && mark.Name != aboutOthers && mark.Name != mayHoldSecret {
			t.mark(mark.Name, line)
		}
	}
	if line.guessed || line.Component == t.known.nodeup {
		t.nodeupProgress(line, m)
	}
	if line.Component != nil {
		if t.activity[line.Component] == nil {
			t.activity[line.Component] = &Line{}
		}
		advance(t.activity[line.Component], line)
		t.noteLastWords(line, m.klog.Level)
	}
	if t.context != nil && line.loop == nil {
		t.context.add(line, m.klog.Text)
	}
}

func (t *Timeline) mark(name string, line *Line) {
	if t.marks[name] == nil {
		t.marks[name] = &Line{}
	}
	advance(t.marks[name], line)
}

func (t *Timeline) nodeupProgress(line *Line, m *meaning) {
	done, total, isRound := parseRound(m.klog.Text)
	if isRound {
		t.Rounds.add(line, done)
	}
	if isRound && done == total || strings.TrimSpace(line.Text) == "success" && (!line.guessed || t.Rounds.Last.Seen() || t.Entries == 1) {
		t.mark(NodeupFinished, line)
	}
	if m.envelope.kind == deadline && m.klog.Level == 'F' {
		t.mark(NodeupGaveUp, line)
	}
}

// learn takes the facts and the secret values from a line.
func (t *Timeline) learn(line *Line, m *meaning) {
	// A line that will be shortened may lose the words that give its secret away.
	if m.marked(mayHoldSecret) || len(line.Text) > maxKept {
		t.options.Secrets.Learn(line.Text)
	}
	for _, fact := range m.Facts {
		// The version is the one fact that a later line can overrule.
		if t.Facts[fact.Name] != "" && !strings.HasPrefix(line.Text, "nodeup version") {
			continue
		}
		value := fact.Value
		if value == "" {
			if t.classifier.captures[fact] == nil {
				t.classifier.captures[fact] = regexp.MustCompile(fact.Capture) // checked when loaded
			}
			if groups := t.classifier.captures[fact].FindStringSubmatch(line.Text); len(groups) > 1 {
				value = strings.Clone(groups[1])
			}
		}
		if value != "" && len(value) < 300 {
			t.Facts[fact.Name] = value
		}
	}
}

// count adds a failure to its loop. It returns false for a line that was counted before.
func (t *Timeline) count(line *Line, m *meaning) bool {
	c := t.options.Catalog
	key := loopKey{rule: m.Rule, component: line.Component, envelope: m.envelope.kind, task: m.envelope.task, others: m.marked(aboutOthers)}
	if m.Rule == nil {
		key.cause = c.Cause("nodeup.failing")
	} else {
		key.cause = m.Rule.Cause
	}
	switch {
	case key.component == t.known.hook:
		key.task = line.Unit
	case key.component == nil || line.guessed && m.Rule != nil && !m.Rule.AppliesTo(key.component) && key.component != t.known.nodeup:
		if key.component = nil; !m.Rule.Generic() {
			key.component = c.FirstComponent(&m.Rule.Pattern)
		}
		if key.component == t.known.nodeupInfo {
			key.component = t.known.nodeup
		}
	}
	loop := t.loopFor(key)
	if loop == nil {
		return false
	}
	if unit := m.envelope.unit(); unit != "" && loop.Unit == "" {
		loop.Unit = strings.Clone(unit)
	}
	// One round of a chatty program is many lines.
	const burst = time.Second
	if !t.options.Folded && m.envelope.kind == noEnvelope && m.klog.Level != 0 && loop.Count > 0 && m.klog.PID == loop.lastPID &&
		line.source == loop.Last.source && line.Time.Sub(loop.Last.Time).Abs() < burst && (m.klog.Level != 'F' || loop.Fatal) {
		return false
	}
	loop.lastPID = m.klog.PID
	loop.Fatal = loop.Fatal || m.klog.Level == 'F' || strings.HasPrefix(m.klog.Text, `"command failed"`)
	loop.Anonymous = line.Component == nil && m.klog.File == "" && m.Rule.Generic() && (loop.Anonymous || loop.Count == 0)
	return t.addTo(loop, line, m.klog.Stamp)
}
