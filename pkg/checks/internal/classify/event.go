package classify

import (
	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
)

// Event is a message with its meaning.
type Event struct {
	assemble.Line
	*Meaning
	// Stamp and KlogPID are from the klog header of a line that is counted, if it has one.
	Stamp   logline.Stamp
	KlogPID int
	// Counter is systemd's count of the unit's restarts, where the line gives it.
	Counter int
	// Fresh is false for a text that was seen a moment ago.
	Fresh bool
}

// Meaning is what a text says, whenever it is said. Its strings may share memory with a read buffer.
type Meaning struct {
	Kind Kind
	// Failure is set for that kind. For a Complaint it has the writer and the Shape.
	Failure  Failure
	Severity logline.Severity
	// Marks are the signs of progress, and Facts the facts, that it shows.
	Marks []*catalog.Mark
	Facts []*catalog.Fact
	// Shape is the same for texts that differ only in numbers and ids. It is 0 for an Ordinary line.
	Shape uint64
	// Pod is the one that a failure is about or from, if that is known.
	Pod logline.Pod
	// Faint is set for an Ordinary line that could be a lead, if someone picked it out to paste.
	Faint bool
	// NamesReason is set for a complaint that holds a well-known inner error.
	NamesReason bool
	// UnitChange is what happened to the unit called Subject.
	UnitChange UnitChange
	Subject    string
	// TasksDone is how far nodeup has got, in a line that begins a round of tasks.
	TasksDone int
	IsRound   bool

	// byNodeup is set where the words show whose line it is.
	byNodeup bool
	// triedRegex is set if a rule's regular expression had a say.
	triedRegex bool
}

// Kind is what a message is to the diagnosis.
type Kind uint8

// The kinds.
const (
	Ordinary Kind = iota
	// Complaint is an error that no rule knows.
	Complaint
	// Known is a failure that has a cause: by a rule, by nodeup's envelope, or as a program's last words.
	Known
	// FromWatch is a line of nodediag watch's verdict on a console.
	FromWatch
)

// Failure tells one loop from another: lines with the same Failure are rounds of the same loop.
type Failure struct {
	Cause *catalog.Cause
	// Rule is nil for an error that no rule knows.
	Rule *catalog.Rule
	// StandsFor is the cause that the line would have had without a site's rule, if any.
	StandsFor *catalog.Cause
	// Component is nil if it can't be told. Program is which of its programs, if it has several.
	Component *catalog.Component
	Program   string
	// About and AboutProgram are the program that fails, where the writer only tells of it.
	About        *catalog.Component
	AboutProgram string
	Retry        Retry
	// Task is nodeup's failing task, or a hook's unit. Unit is the unit that the task starts.
	Task, Unit string
	// Wording keeps apart errors that no rule knows.
	Wording uint64
	// AboutOthers is set when the fault is another node's or pod's.
	AboutOthers bool
	// Anonymous is set when the words could be any program's, and nothing says whose they are.
	Anonymous bool
}

// BeforeTasks reports whether nodeup would have to get past the error to begin another round of tasks.
func (f *Failure) BeforeTasks() bool { return f.Retry != TaskLoop && f.Retry != Deadline }

// StopsNodeup reports whether nodeup itself said that the error stops it.
func (f *Failure) StopsNodeup() bool { return f.Retry != NoRetry }

// BacksOff reports whether nodeup's wait between tries doubles.
func (f *Failure) BacksOff() bool { return f.Retry == Backoff }

// Level is its rule's, or 0 if it has none.
func (f *Failure) Level() catalog.Level {
	if f.Rule == nil {
		return 0
	}
	return f.Rule.Level
}
