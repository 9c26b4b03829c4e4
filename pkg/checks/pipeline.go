package checks

import (
	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/classify"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/journal"
)

// pipeline takes entries through assemble and classify into the timeline.
type pipeline struct {
	*assemble.Assembler
	classifier *classify.Classifier
	timeline   *timeline.Timeline
	secrets    *redact.Secrets
	// settled is the timeline's record as of a number of entries.
	settled settled
}

type settled struct {
	record, rival *timeline.Record
	// doubt says why there is a rival.
	doubt string
	// swapped is set once the rival has been preferred.
	swapped bool
	entries int
}

func newPipeline(c *catalog.Catalog, secrets *redact.Secrets, keepContext, condensed bool) *pipeline {
	p := &pipeline{
		classifier: classify.New(c), secrets: secrets,
		timeline: timeline.New(timeline.Options{Catalog: c, KeepContext: keepContext, Condensed: condensed}),
	}
	count := p.count
	p.Assembler = assemble.New(assemble.Options{
		Catalog: c, Condensed: condensed, Discard: secrets.Learn, Emit: func(m *assemble.Message) { p.classifier.Classify(m, count) },
	})
	return p
}

func (p *pipeline) count(e *classify.Event) {
	// A secret that one line names may stand bare in another.
	if e.Fresh {
		p.secrets.Learn(e.Text)
	}
	p.timeline.Add(e)
}

// endRead leaves nothing waiting, and nothing that holds on to a reader's memory.
func (p *pipeline) endRead() {
	p.Flush()
	p.timeline.Release()
	p.classifier.Rest()
}

func (p *pipeline) settle() settled {
	if s := &p.settled; s.record == nil || s.entries != p.Entries {
		s.record, s.rival, s.doubt = p.timeline.Record(p.Stretches)
		s.entries, s.swapped = p.Entries, false
	}
	return p.settled
}

// preferRival makes the other order of the lines the one that is reported.
func (p *pipeline) preferRival() {
	s := &p.settled
	s.record, s.rival, s.swapped = s.rival, s.record, !s.swapped
}

func (p *pipeline) record() *timeline.Record { return p.settle().record }

func (p *pipeline) condensedLog() (entries []journal.Entry, dropped int) {
	return p.timeline.CondensedLog(p.Stretches, p.settle().swapped)
}
