package source

import (
	"cmp"
	"context"
	"errors"

	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
)

var errFolded = errors.New("--since and --boot can't narrow a bundle or a report, whose lines are counted already: give them when you make it")

// narrow ends a node's first look at its logs, and reports whether they have the boot that was asked for.
func (l *loader) narrow(d, outline *checks.Diagnosis, name string) bool {
	err := d.Narrow(outline)
	if err != nil && name == "" {
		l.gaps = append(l.gaps, journal.Gap{Text: err.Error()})
	} else {
		l.complain(name, err)
	}
	return err == nil
}

// narrowAll takes a first look for each of a plan's nodes.
func (l *loader) narrowAll(ctx context.Context, p *plan) {
	if !l.options.Narrows() {
		return
	}
	narrowed := make([]*checks.Diagnosis, len(p.nodes))
	for i, n := range p.nodes {
		narrowed[i] = l.newNode(n.name)
		n.diagnosis = narrowed[i].Outline()
	}
	for i, r := range p.readings {
		r.shared = true
		l.readFor(ctx, p, r, p.targets[i])
	}
	for i, n := range p.nodes {
		n.lacksBoot, n.diagnosis = !l.narrow(narrowed[i], n.diagnosis, cmp.Or(n.name, "node")), narrowed[i]
	}
}
