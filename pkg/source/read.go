package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/nodename"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
	"nodediag/pkg/source/internal/hosts"
)

// reading is what came of reading one input.
type reading struct {
	*input
	census  *hosts.Log
	form    string
	entries int
	took    time.Duration
	gaps    []journal.Gap
}

// readGroup reads a group as one node, which nearly all are, and takes a census of the hosts on the way. If that shows
// several, it reads the group again and shares the lines out.
func (l *loader) readGroup(ctx context.Context, g *group, alone bool) error {
	if ctx.Err() != nil && !slices.ContainsFunc(g.inputs, func(in *input) bool { return in.file.IsStream() }) {
		return nil
	}
	if g.tree != nil {
		return l.readTree(ctx, g, alone)
	}
	d := l.newNode(g.name)
	first := cmp.Or(d.Outline(), d)
	var unread []journal.Gap
	inputs := l.admitAll(ctx, g.inputs, func(name string, err error) { unread = append(unread, gapOf(name, err)) })
	readings, censuses := make([]reading, len(inputs)), make([]*hosts.Log, len(inputs))
	for i, in := range inputs {
		censuses[i] = &hosts.Log{}
		readings[i] = l.readInto(ctx, first, in, censuses[i])
	}
	found := hosts.Resolve(censuses, g.isOneMachine)
	if p := newPlan(g, readings, found); len(p.nodes) > 1 {
		err := canReadAgain(ctx, inputs)
		if err == nil {
			l.gaps = append(l.gaps, unread...)
			return l.split(ctx, p)
		}
		d.AddGap(journal.Gap{Text: "the logs are of several hosts, which could not be told apart: " + err.Error()})
	}
	for _, gap := range unread {
		d.AddGap(gap)
	}
	if first != d {
		if !l.narrow(d, first, g.name) {
			return nil
		}
		for i, in := range inputs {
			readings[i] = l.readInto(ctx, d, in, nil)
		}
	}
	n := node{name: g.name, diagnosis: d}
	if len(found) == 1 {
		n.host, n.name = found[0], cmp.Or(n.name, found[0].Name())
	}
	for _, r := range readings {
		l.logRead(r, n.name)
	}
	return l.finish(ctx, &n, alone)
}

func canReadAgain(ctx context.Context, inputs []*input) error {
	for _, in := range inputs {
		if !in.file.IsStream() {
			if ctx.Err() != nil {
				return errors.New("it was interrupted")
			}
		} else if _, err := in.file.Head(1); err != nil {
			return errors.New(gapOf(in.name, err).Text)
		}
	}
	return nil
}

func (l *loader) newNode(name string) *checks.Diagnosis {
	options := l.options
	options.Name = name
	return checks.New(options)
}

// readInto reads all of an input into one node. Census may be nil.
func (l *loader) readInto(ctx context.Context, d *checks.Diagnosis, in *input, census *hosts.Log) reading {
	r, before, began := reading{input: in, census: census}, d.Entries(), time.Now()
	if in.file.IsStream() {
		// An interruption ends the stream, and what it had brought is wanted.
		ctx = context.WithoutCancel(ctx)
	}
	log, content, err := in.open(d)
	if err == nil {
		defer content.Close()
		if census != nil {
			log = &observed{log, census.Note}
		}
		err = d.Read(ctx, log)
		r.form, r.gaps = formOf(log), log.Gaps()
	}
	if err != nil && !errors.Is(err, journal.ErrEmpty) {
		r.gaps = append(r.gaps, gapOf(in.name, err))
		d.AddGap(gapOf(in.name, err))
	}
	r.entries, r.took = d.Entries()-before, time.Since(began)
	return r
}

func (l *loader) logRead(r reading, node string) {
	l.options.Log.Debug("read", safely("input", r.name), zap.String("form", r.form), safely("node", cmp.Or(node, "node")),
		zap.Int("entries", r.entries), zap.Duration("took", r.took))
}

// finish hands a node over, unless it is a bastion: kOps gives one no script, and it never joins.
func (l *loader) finish(ctx context.Context, n *node, alone bool) error {
	isNamedSo := nodename.IsBastion(n.name) || n.host != nil && nodename.IsBastion(n.host.Name())
	if isNamedSo && actsAsBastion(n.diagnosis.Report()) {
		l.leaveOutBastion(n.diagnosis, n.name)
		return nil
	}
	return l.deliver(ctx, n.diagnosis, alone)
}

// actsAsBastion tells a bastion from a node of a group that is only named like one.
func actsAsBastion(n report.Node) bool {
	joins := n.Facts.Role != "" && n.Facts.Role != report.Bastion || n.Facts.Role == "" && n.Facts.KopsVersion != ""
	return n.Status == report.Unknown && !joins && len(n.Findings) == 0
}

func (l *loader) leaveOutBastion(d *checks.Diagnosis, name string) {
	l.skip(name, "it is a bastion, which doesn't join the cluster")
	l.bastions = append(l.bastions, d)
}
