package timeline

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"time"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
)

// Marks that the code sets, beside the catalogue's.
const (
	NodeupFinished = "nodeup-finished"
	// NodeupExited is systemd's word that nodeup ended well, which it also does on a 409.
	NodeupExited = "nodeup-exited"
	// NodeupGaveUp is the deadline that ends nodeup.
	NodeupGaveUp = "nodeup-gave-up"

	aboutOthers   = "about-others"
	mayHoldSecret = "may-hold-secret"
)

// exactPriority is the least priority of a rule that names the reason, and not only what failed.
const exactPriority = catalog.DefaultPriority

const (
	memoSlots   = 1024
	maxMemoText = 1024
)

// classifier remembers recent matches, since a loop repeats its lines.
type classifier struct {
	matcher  *catalog.Matcher
	seed     maphash.Seed
	memo     [memoSlots]memo
	captures map[*catalog.Fact]*regexp.Regexp
}

type memo struct {
	hash      uint64
	component *catalog.Component
	guessed   bool
	// text is filled only when the hash comes a second time, which spares unique lines a copy.
	text  string
	match catalog.Match
}

func newClassifier(c *catalog.Catalog) *classifier {
	return &classifier{matcher: c.NewMatcher(), seed: maphash.MakeSeed(), captures: map[*catalog.Fact]*regexp.Regexp{}}
}

// match also reports whether the answer was worked out anew.
func (c *classifier) match(component *catalog.Component, guessed bool, text string) (catalog.Match, bool) {
	hash := maphash.String(c.seed, text)
	m := &c.memo[hash%memoSlots]
	if m.hash == hash && m.component == component && m.guessed == guessed && m.text == text && text != "" {
		return m.match, false
	}
	match := c.matcher.Match(component, guessed, text)
	if m.hash == hash && len(text) <= maxMemoText {
		*m = memo{hash, component, guessed, strings.Clone(text), match}
	} else {
		m.hash, m.text = hash, ""
	}
	return match, true
}

// meaning is what a line says.
type meaning struct {
	catalog.Match
	klog      logline.Klog
	envelope  envelope
	component *catalog.Component
	fresh     bool
}

func (m *meaning) priority() int {
	if m.Rule == nil {
		return 0
	}
	return m.Rule.Priority
}

func (m *meaning) marked(name string) bool {
	return slices.ContainsFunc(m.Marks, func(mark *catalog.Mark) bool { return mark.Name == name })
}

// read works out a line's meaning in two layers: nodeup's envelope, then the error inside it.
func (t *Timeline) read(line *Line) meaning {
	k, _ := logline.ParseKlog(line.Text)
	return t.readParsed(line, &k)
}

func (t *Timeline) readParsed(line *Line, k *logline.Klog) meaning {
	m := meaning{component: line.Component, klog: *k}
	text, guessed := m.klog.Text, line.guessed
	// The installer is nodeup too, and protokube up to 1.22 has tasks of its own.
	if guessed || m.component == t.known.nodeup || m.component == t.known.userdata {
		m.envelope = parseEnvelope(text, m.klog.File == "")
	}
	as := m.component
	switch {
	case m.envelope.kind != noEnvelope:
		m.component, as, guessed, text = t.known.nodeup, t.known.nodeup, false, m.envelope.inner
		if unit := m.envelope.unit(); unit != "" && !t.options.Catalog.Machine.IsOwnUnit(unit) {
			as = t.known.hookTask
		}
		if m.envelope.task != "" {
			text = m.envelope.task + ": " + text
		}
	case as == t.known.nodeup && m.klog.File != "" && m.klog.Level != 'E' && m.klog.Level != 'F':
		as, guessed = t.known.nodeupInfo, guessed && m.klog.File == "service.go"
	case as == t.known.nodeup && strings.HasPrefix(text, "unable to get bucket location"):
		as = t.known.nodeupInfo
	}
	m.Match, m.fresh = t.classifier.match(as, guessed, text)
	if m.Rule != nil && m.Rule != m.PodRule && (guessed || as == t.known.kubelet || as == t.known.runtime) && t.aboutApplication(text) {
		m.Rule = m.PodRule
	}
	return m
}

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
	if m.marked(mayHoldSecret) {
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
