package timeline

import (
	"slices"
	"strings"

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
		m.envelope = parseEnvelope(text, m.klog.Level == 0)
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
