package checks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"nodediag/internal/bootref"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// narrowing is the part of the logs that a diagnosis reads.
type narrowing struct {
	// window is for journal files, and keep for the entries of every other log. Nil keeps all.
	window journal.Window
	keep   func(*journal.Entry) bool
	// worded has an outline's sources that are no journal files, whose outlines have no messages.
	worded map[string]bool
	// boot is the one that is judged. isOver says that another has followed it.
	boot   timeline.Boot
	isOver bool
	// lacksStart is set if the start of that boot is left out, and lacksPast if any earlier boot is.
	lacksStart, lacksPast bool
	// whole is the record of the logs as they are, if the outline had all of their lines.
	whole *timeline.Record
	// hasJournal says that the tree has one, though the window may hold none of it.
	hasJournal bool
	gaps       []string
}

// Narrows reports whether the options ask for only a part of the logs.
func (o Options) Narrows() bool { return !o.Since.IsZero() || o.Last > 0 || o.namesBoot() }

func (o Options) namesBoot() bool { return o.Boot != "" && o.Boot != bootref.All }

// Outline returns a Diagnosis for a first look at the logs, or nil if the options don't narrow them. "Ten minutes before
// the end" and "the boot before the last" take all of a node's logs to tell. Read them into it, and give it to Narrow.
func (d *Diagnosis) Outline() *Diagnosis {
	if !d.options.Narrows() {
		return nil
	}
	outline := &Diagnosis{options: d.options, secrets: d.secrets, config: d.config}
	outline.options.Follow = false
	outline.log = newPipeline(d.options.Catalog.catalog, d.secrets, false, false)
	outline.log.AddHooks(d.log.Hooks())
	worded := map[string]bool{}
	outline.narrowing = narrowing{window: journal.Window{Outline: true}, worded: worded, keep: func(e *journal.Entry) bool {
		if e.Message != "" && !worded[e.Source] {
			worded[strings.Clone(e.Source)] = true
		}
		return true
	}}
	return outline
}

// Window is what to open a journal file with, for Read.
func (d *Diagnosis) Window() journal.Window { return d.narrowing.window }

// Narrow makes the diagnosis take in only what its options ask for, of the logs that its outline has read. Read them
// again from their start. It fails if they have no such boot.
func (d *Diagnosis) Narrow(outline *Diagnosis) error {
	log, n := outline.log.record(), &d.narrowing
	boot, err := d.options.findBoot(log.Boots)
	if err != nil {
		return err
	}
	d.chooseBoot(boot, outline)
	since := d.since(n.boot.End)
	window := timeline.NewWindow(outline.log.Stretches, boot, since)
	n.window.Since, n.keep = since, func(e *journal.Entry) bool { return !outline.narrowing.worded[e.Source] || window.Holds(e) }
	if !d.options.Since.IsZero() || d.options.Last > 0 {
		d.cutAt(since, log.Boots[0].Start, window.Untimed())
	}
	n.hasJournal = outline.tree != nil && outline.tree.hasJournal
	d.log.AddHooks(outline.log.Hooks())
	return nil
}

func (d *Diagnosis) chooseBoot(boot int, outline *Diagnosis) {
	log, n := outline.log.record(), &d.narrowing
	judged := len(log.Boots) - 1
	if boot != timeline.EveryBoot {
		// A boot that has no id is in no journal.
		judged, n.window.Boot, n.lacksPast = boot, cmp.Or(log.Boots[boot].ID, "none"), boot > 0
		n.gaps = append(n.gaps, fmt.Sprintf("--boot: only boot %d of %d was read", boot+1, len(log.Boots)))
	}
	if n.boot, n.isOver = log.Boots[judged], judged < len(log.Boots)-1; n.isOver {
		d.options.Live, d.options.Booting = false, false
		n.gaps = append(n.gaps, "--boot: that boot is over, so it is judged as of its end, with no probes or unit states")
	} else {
		// The lines that are left out still tell what the node is.
		facts := outline.loggedFacts()
		fillFacts(&facts, cmp.Or(d.options.Known, &report.Facts{}))
		d.options.Known = &facts
		if !slices.ContainsFunc(outline.log.Stretches, func(s *assemble.Stretch) bool { return !outline.narrowing.worded[s.Source] }) {
			n.whole = log
		}
	}
}

// NarrowTree is Outline and Narrow for the logs under Options.Root. Call it before ReadTree.
func (d *Diagnosis) NarrowTree(ctx context.Context) error {
	outline := d.Outline()
	if outline == nil {
		return nil
	}
	outline.ReadTree(ctx)
	return d.Narrow(outline)
}

func (o Options) findBoot(boots []timeline.Boot) (int, error) {
	if !o.namesBoot() {
		return timeline.EveryBoot, nil
	}
	ref, err := bootref.Parse(o.Boot)
	if err != nil {
		return 0, err
	}
	ids := make([]string, len(boots))
	for i, boot := range boots {
		ids[i] = boot.ID
	}
	switch boot := ref.Find(ids); {
	case boot >= 0:
		return boot, nil
	case len(boots) == 1:
		return 0, fmt.Errorf("there is no boot %s: the logs show only one", o.Boot)
	}
	return 0, fmt.Errorf("there is no boot %s: the logs show %d, which are 1 to %[2]d, or %d to 0", o.Boot, len(boots), 1-len(boots))
}

// since returns the time from which to read, or zero.
func (d *Diagnosis) since(end time.Time) time.Time {
	if d.options.Live {
		end = time.Now().UTC()
	}
	if d.options.Last <= 0 || end.IsZero() {
		return d.options.Since
	}
	return timeline.Latest(d.options.Since, end.Add(-d.options.Last))
}

// cutAt notes what is lost by reading from a time on.
func (d *Diagnosis) cutAt(since, first time.Time, untimed []string) {
	n := &d.narrowing
	n.lacksStart = !n.boot.Start.IsZero() && n.boot.Start.Before(since)
	n.lacksPast = n.lacksPast || !first.IsZero() && first.Before(since)
	if !since.IsZero() {
		gap := "--since: only the lines from " + since.UTC().Format(time.RFC3339) + " on were read"
		if n.lacksStart {
			gap += ", so counts begin there, and a fault that showed only earlier is missed"
		}
		n.gaps = append(n.gaps, gap)
	}
	for _, name := range untimed {
		n.gaps = append(n.gaps, "--since: "+name+" has no times, so all of it was read")
	}
	// A loop that the cut makes look young must not get a young one's grace.
	if n.lacksStart && d.options.Live && d.options.Age == 0 {
		d.options.Age = time.Since(n.boot.Start)
	}
}

// narrowed is a log without the entries that keep turns down.
type narrowed struct {
	journal.Reader
	keep func(*journal.Entry) bool
}

func (n *narrowing) apply(log journal.Reader) journal.Reader {
	if n.keep == nil {
		return log
	}
	return narrowed{log, n.keep}
}

func (n narrowed) Read(ctx context.Context, emit func(*journal.Entry)) error {
	return n.Reader.Read(ctx, func(e *journal.Entry) {
		if n.keep(e) {
			emit(e)
		}
	})
}
