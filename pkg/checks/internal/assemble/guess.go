package assemble

import (
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
)

// highestInContainer is the highest process id that a container's main program gets.
const highestInContainer = 100

// guesses carries a guess from one line of a process to the next.
type guesses struct {
	lastPID   int
	lastGuess *catalog.Component
	// variants holds the origin's writer under each guess so far.
	variants []*Writer
}

// guess names the writer of a line that has no name: by the line's own shape, its process, or the command above it.
func (a *Assembler) guess(line *Line, k *logline.Klog, from *origin, src *source) {
	if line.Component != nil || line.Pod.Name != "" {
		return
	}
	w, pid := *line.Writer, k.PID()
	w.InContainer = w.InContainer || pid > 0 && pid <= highestInContainer
	if k.File != "" {
		w.Component = a.guessByKlog(k, pid, w.InContainer, from)
	} else {
		w.Component = a.guessByText(line, from)
	}
	src.transcript.overrule(&w, k)
	if w.Component == nil && pid == 1 {
		w.Component = a.known.Addon
	}
	line.Writer = from.variant(&w)
}

func (a *Assembler) guessByKlog(k *logline.Klog, pid int, inContainer bool, from *origin) *catalog.Component {
	c := a.options.Catalog
	switch known := c.ComponentOfKlogFile(k.File); {
	case known != nil && (!inContainer || !known.HostOnly):
		from.lastPID, from.lastGuess = pid, known
		return known
	case pid > 1 && pid == from.lastPID:
		return from.lastGuess
	case k.Level == 'F' || k.Level == 'E' && k.File == "run.go":
		return c.ComponentOfExit(k.File, pid <= highestInContainer)
	}
	return nil
}

func (a *Assembler) guessByText(line *Line, from *origin) *catalog.Component {
	switch {
	case strings.HasPrefix(line.Text, "== "):
		return a.known.Userdata
	case strings.HasPrefix(line.Text, "protokube version"):
		return a.known.Protokube
	case line.PID != 0 && line.PID == from.lastPID || logline.IsCrash(line.Text):
		return from.lastGuess
	}
	return nil
}

// variant returns a shared copy of a writer.
func (g *guesses) variant(w *Writer) *Writer {
	for _, known := range g.variants {
		if known.Component == w.Component && known.InContainer == w.InContainer && known.Program == w.Program && known.Pod == w.Pod {
			return known
		}
	}
	const maxVariants = 32
	copied := *w
	g.variants = append(g.variants[max(0, len(g.variants)+1-maxVariants):], &copied)
	return &copied
}
