package journal

import "time"

// Window narrows journal files, which are not read outside it. A text log ignores it. The zero value is the whole log.
type Window struct {
	// Since leaves out what comes before the first entry that is as late. Where the clock was set back, older times may follow.
	Since time.Time
	// Boot is the id of the one boot to read, or "".
	Boot string
	// Outline gives only the first and the last entry of each boot in each file, with no messages.
	Outline bool
}

// narrowing holds a Window against entries, for the files that can't be sought in.
type narrowing struct {
	Window
	begun bool
	// last is the latest entry of an outline, if it has not been passed on.
	last Entry
}

// around returns emit behind the window. Call flush after the last entry.
func (n *narrowing) around(emit func(*Entry)) func(*Entry) {
	switch {
	case n.Window == Window{}:
		return emit
	case n.Outline:
		return func(e *Entry) {
			isFirst := e.Boot != n.last.Boot
			if isFirst {
				n.flush(emit)
			}
			n.last = *e
			if n.last.Message = ""; isFirst {
				emit(new(n.last))
			}
		}
	}
	return func(e *Entry) {
		if n.Boot == "" || e.Boot == n.Boot {
			if n.begun = n.begun || !e.Time.Before(n.Since); n.begun {
				emit(e)
			}
		}
	}
}

func (n *narrowing) flush(emit func(*Entry)) {
	if n.last != (Entry{}) {
		emit(&n.last)
		n.last = Entry{}
	}
}
