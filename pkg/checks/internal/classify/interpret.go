package classify

import (
	"cmp"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
)

// reading is the work on one text.
type reading struct {
	Meaning
	writer   *assemble.Writer
	klog     *logline.Klog
	envelope envelope
	line     catalog.Line
	match    catalog.Match
}

// interpret works out a text's meaning in two layers: nodeup's envelope, then the error inside it.
func (c *Classifier) interpret(w *assemble.Writer, k *logline.Klog) *Meaning {
	if w.Watch {
		return &Meaning{Kind: FromWatch}
	}
	r := reading{writer: w, klog: k}
	r.Severity = logline.SeverityOf(k)
	if !w.Systemd && w.Component.DiesWith(k) {
		r.Severity = logline.Fatal
	}
	c.unwrap(&r)
	r.match = c.matcher.MatchLine(&r.line)
	r.Facts, r.triedRegex = r.match.Facts, r.match.TriedRegex
	if w.Systemd {
		c.readSystemd(&r)
	} else {
		c.readProgress(&r)
		c.readFailure(&r)
	}
	if r.isEmpty() {
		return plainMeaning(r.Severity, r.Faint)
	}
	return new(r.Meaning)
}

// plainMeanings spare most lines an allocation.
var plainMeanings = func() (all [logline.Fatal + 1][2]Meaning) {
	for severity := range logline.Fatal + 1 {
		all[severity] = [2]Meaning{{Severity: severity}, {Severity: severity, Faint: true}}
	}
	return all
}()

func plainMeaning(severity logline.Severity, faint bool) *Meaning {
	if faint {
		return &plainMeanings[severity][1]
	}
	return &plainMeanings[severity][0]
}

func (m *Meaning) isEmpty() bool {
	return m.Kind == Ordinary && len(m.Marks)+len(m.Facts) == 0 && m.UnitChange == NoChange && !m.IsRound && !m.triedRegex
}

// unwrap chooses the text to match, and whose it is.
func (c *Classifier) unwrap(r *reading) {
	w, k, known := r.writer, r.klog, c.known
	r.line = catalog.Line{
		Text: k.Text, Component: w.Component, Guessed: w.Guessed, InContainer: w.InContainer, Fatal: r.Severity == logline.Fatal,
		OnPods: w.Guessed || w.Component == known.Kubelet || w.Component == known.Runtime || w.Component == known.Kubectl,
	}
	if w.Component == nil {
		r.line.Pod = w.Pod
	}
	// The installer is nodeup too, and protokube up to 1.22 has tasks of its own.
	if !w.Systemd && (w.Guessed || w.Component == known.Nodeup || w.Component == known.Userdata) {
		r.envelope = parseEnvelope(k.Text, k.Level == 0)
	}
	switch {
	case r.envelope.kind != NoRetry:
		r.byNodeup, r.line = true, catalog.Line{Text: r.envelope.inner, Component: known.Nodeup}
		if unit := r.envelope.unit(); unit != "" && !c.catalog.Machine.IsOwnUnit(unit) {
			r.line.Component = known.HookTask
		}
		if r.envelope.task != "" {
			r.line.Text = r.envelope.task + ": " + r.line.Text
		}
	case w.Component != known.Nodeup:
	case k.File != "" && r.Severity < logline.Error:
		// Other programs have a service.go too.
		r.line.Component, r.line.Guessed = known.NodeupInfo, w.Guessed && k.File == "service.go"
	case strings.HasPrefix(k.Text, "unable to get bucket location"):
		r.line.Component = known.NodeupInfo
	}
}

func (c *Classifier) readFailure(r *reading) {
	f := &r.Failure
	f.Component, f.Program = r.writer.Component, r.writer.Program
	if r.byNodeup {
		f.Component, f.Program = c.known.Nodeup, ""
	}
	unknown, noise := c.causeOfUnknown(r), r.match.Has(c.known.Noise) || r.match.Has(c.known.Echo)
	switch {
	case r.match.Rule != nil:
		c.applyRule(r, unknown)
	case r.envelope.kind != NoRetry:
		r.Kind, f.Cause = Known, unknown
	case unknown != nil && !noise:
		r.Kind, f.Cause, f.Wording = Known, unknown, ShapeOf(r.klog.Text)
	case !noise && c.isComplaint(r):
		r.Kind, f.Wording = Complaint, ShapeOf(r.klog.Text)
	default:
		r.Faint = c.isFaint(r)
		return
	}
	f.Retry, f.Task, f.Unit = r.envelope.kind, r.envelope.task, r.envelope.unit()
	if f.Component == c.known.Hook {
		f.Task = r.writer.Unit
	}
	f.AboutOthers, r.NamesReason = r.match.Has(c.known.AboutOthers), r.match.Has(c.known.NamesReason)
	r.Shape, r.Pod = cmp.Or(f.Wording, ShapeOf(r.line.Text)), cmp.Or(r.Pod, r.writer.Pod)
}

// causeOfUnknown returns the cause that a line has if no rule knows it, or nil.
func (c *Classifier) causeOfUnknown(r *reading) *catalog.Cause {
	switch {
	case r.envelope.kind != NoRetry:
		return c.known.UnknownTaskError
	case r.Severity == logline.Fatal:
		return c.catalog.CauseOfDeath(r.writer.Component, r.writer.Program)
	}
	return nil
}

func (c *Classifier) applyRule(r *reading, unknown *catalog.Cause) {
	f, rule := &r.Failure, r.match.Rule
	r.Kind, f.Rule, f.Cause = Known, rule, rule.Cause
	if f.Cause.Site {
		if f.StandsFor = unknown; r.match.Shadowed != nil {
			f.StandsFor = r.match.Shadowed.Cause
		}
	}
	f.Anonymous = f.Component == nil && r.klog.File == "" && rule.Generic()
	// Where the guess is none, or the rule is another component's, the rule says more about the writer than the guess did.
	if f.Component == nil || r.writer.Guessed && !rule.AppliesTo(f.Component) && f.Component != c.known.Nodeup {
		f.Component, f.Program = c.writerOfRule(rule, r.writer.InContainer), ""
	}
	if r.line.OnPods {
		r.Pod = r.line.Subject()
	}
	if rule.IsAboutPods() {
		f.About = c.catalog.ComponentOfPod(r.Pod)
		f.AboutProgram = f.About.ProgramOf(r.Pod.Name)
	}
}

func (c *Classifier) writerOfRule(rule *catalog.Rule, inContainer bool) *catalog.Component {
	if rule.Generic() {
		return nil
	}
	for _, name := range rule.From {
		switch component := c.catalog.Component(name); {
		case inContainer && component.HostOnly:
		case component == c.known.NodeupInfo:
			return c.known.Nodeup
		default:
			return component
		}
	}
	return nil
}

func (c *Classifier) isComplaint(r *reading) bool {
	inWords := r.match.Has(c.known.Complaint) && (r.Severity == logline.Unstated || r.match.Has(c.known.NamesReason))
	return (r.Severity >= logline.Warning || inWords) && c.couldBeLead(r)
}

func (c *Classifier) isFaint(r *reading) bool {
	return (r.Severity != logline.Info || r.match.Has(c.known.Complaint)) && !r.match.Has(c.known.Noise) && c.couldBeLead(r)
}

// couldBeLead reports whether a line's writer and subject have to do with the boot.
func (c *Classifier) couldBeLead(r *reading) bool {
	w := r.writer
	if w.Guessed || !w.Component.OutsideBoot || w.Component == c.known.Hook {
		return !r.line.OnPods || !c.catalog.IsApplication(r.line.Subject())
	}
	// An add-on's death is news, and so is what the kernel is known to complain of. Their other errors are not the boot's.
	return r.Severity == logline.Fatal || w.Component == c.known.Kernel && r.match.Has(c.known.Complaint)
}
