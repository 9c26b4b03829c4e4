// Package timeline turns a stream of entries into loops, marks of progress and unit histories.
// Its memory follows the number of distinct loops, not of lines.
package timeline

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/journal"
)

// Options configure a Timeline.
type Options struct {
	Catalog *catalog.Catalog
	// Secrets learns the secret values that pass by.
	Secrets *redact.Secrets
	// Hooks are the units known to be hooks from their files.
	Hooks []string
	// KeepContext also keeps the boot components' ordinary lines for Fold.
	KeepContext bool
	// Folded says that the entries come from Fold, so that none is a duplicate.
	Folded bool
}

// Timeline is what the logs have shown so far. Call Flush before reading it.
type Timeline struct {
	// Loops are in order of first appearance.
	Loops []*Loop
	Units []*Unit
	// Facts maps the names of the catalogue's facts to their values.
	Facts   map[string]string
	Host    string
	Entries int
	Rounds  Rounds

	options    Options
	known      knownComponents
	classifier *classifier
	sources    map[string]*source
	source     *source
	origins    map[originKey]*origin
	recent     [8]recentOrigin
	// open holds the origins that may have a record waiting for its continuation lines.
	open      []*origin
	loops     map[loopKey]*Loop
	borrowing []*Loop
	marks     map[string]*Line
	activity  map[*catalog.Component]*Line
	boots     map[string]*boot
	boot      *boot
	end       Line
	years     years
	context   *contextLines
	uncounted int
	// ignored lists the foreign programs that write a lot. The reader's goroutine loads it for every entry, so it has
	// a cache line to itself.
	_       cpu.CacheLinePad
	ignored atomic.Pointer[[]originKey]
	_       cpu.CacheLinePad
}

// knownComponents are the ones that the code treats specially.
type knownComponents struct {
	nodeup, nodeupInfo, hookTask, hook, userdata, kubelet, runtime, addon, system *catalog.Component
}

// source is one file or journal.
type source struct {
	name string
	id   int32
	// component is whose log the file's name says it is; foreign is set for an application's pod.
	component *catalog.Component
	foreign   bool
	// lastTime dates the lines that have no time.
	lastTime  time.Time
	yearShift int
	// previous wrote the last line, and may be continued by a line with no prefix.
	previous *origin
	// runningHook is the hook that systemd last said it was starting.
	runningHook *Unit
}

// New returns an empty timeline.
func New(options Options) *Timeline {
	c := options.Catalog
	t := &Timeline{
		Facts: map[string]string{}, options: options, classifier: newClassifier(c),
		sources: map[string]*source{}, origins: map[originKey]*origin{}, loops: map[loopKey]*Loop{},
		marks: map[string]*Line{}, activity: map[*catalog.Component]*Line{}, boots: map[string]*boot{},
		known: knownComponents{
			c.Component("nodeup"), c.Component("nodeup-info"), c.Component("hook-task"), c.Component("hook"), c.Component("userdata"),
			c.Component("kubelet"), c.Component("runtime"), c.Component("addon"), c.Component("system"),
		},
	}
	t.AddHooks(options.Hooks)
	if options.KeepContext {
		t.context = &contextLines{shapes: map[string]*[2]Line{}}
	}
	return t
}

// Add takes the next entry.
func (t *Timeline) Add(e *journal.Entry) {
	t.Entries++
	src := t.sourceNamed(e.Source)
	at := Position{monotonic: e.Monotonic, source: src.id, sequence: t.Entries}
	ownTime := !e.Time.IsZero()
	if ownTime {
		src.lastTime = t.years.align(e, src)
	}
	at.Time = src.lastTime
	if e.Boot != "" {
		at.boot = t.noteBoot(e, at)
	}
	if ownTime && at.Time.After(t.end.Time) {
		t.end.Position, t.end.Source, t.end.Boot = at, src.name, e.Boot
	}
	if e.Message == "" {
		return
	}
	from := t.originOf(e, src)
	if from.foreign {
		if from.lines++; from.lines == chatty && e.Unit != "" {
			t.ignore(e)
		}
		if from = t.reconsider(e, src); from == nil {
			src.previous = nil
			return
		}
	}
	line := Line{
		Position: at, Source: src.name, Boot: e.Boot, Unit: e.Unit, Identifier: e.Identifier, PID: e.PID, Text: e.Message,
		Component: from.component, guessed: from.guessed, ownTime: ownTime, repeats: max(e.Repeats, 0),
	}
	if e.Host != "" && e.Host != t.Host && (t.Host == "" || e.Host != "localhost") {
		t.Host = strings.Clone(e.Host)
	}
	t.join(&line, from, src)
	// A folded entry is a whole message already.
	if t.options.Folded {
		t.Flush()
	}
}

// Flush ends the records that were waiting for more lines.
func (t *Timeline) Flush() {
	for _, o := range t.open {
		t.flush(o)
		o.listed = false
	}
	t.open = t.open[:0]
}

// maxSources bounds the names that a hostile log can make up. Further ones share one.
const maxSources = 20000

func (t *Timeline) sourceNamed(name string) *source {
	if t.source != nil && t.source.name == name {
		return t.source
	}
	if t.sources[name] == nil {
		if len(t.sources) >= maxSources {
			return t.source
		}
		src := &source{name: strings.Clone(name), id: int32(len(t.sources) + 1)}
		src.component, src.foreign = t.componentOfPath(name)
		t.sources[src.name] = src
	}
	t.Flush()
	t.source = t.sources[name]
	return t.source
}

// Mark returns the last line of this boot that showed a mark, or nil.
func (t *Timeline) Mark(name string) *Line { return t.inThisBoot(t.marks[name]) }

// EverMarked reports whether any boot showed a mark.
func (t *Timeline) EverMarked(name string) bool { return t.marks[name] != nil }

// LastFrom returns a component's last line in this boot, or nil.
func (t *Timeline) LastFrom(component *catalog.Component) *Line {
	return t.inThisBoot(t.activity[component])
}

// EverRan reports whether a component wrote a line in any boot.
func (t *Timeline) EverRan(component *catalog.Component) bool { return t.activity[component] != nil }

func (t *Timeline) inThisBoot(line *Line) *Line {
	if line == nil || t.FromEarlierBoot(line.Position) {
		return nil
	}
	return line
}

// Gaps says what was left out.
func (t *Timeline) Gaps() []string {
	if t.uncounted == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the log has over %d distinct loops: %d lines of further ones were not counted", maxLoops, t.uncounted)}
}
