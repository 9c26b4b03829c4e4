package timeline

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"nodediag/internal/console"
	"nodediag/pkg/checks/internal/assemble"
)

// settler puts the lines of all of a node's sources on one clock, and each in its boot.
type settler struct {
	// sources are in a steady order, the fullest first.
	sources []*source
	frames  map[*assemble.Stretch]*frame
	reboots []*reboot
	// doubt says why the order can't be known, if it can't. With rival, each such choice goes the other way.
	doubt            string
	rival, condensed bool
}

// source is one file or journal, with what to add to its times where they lack a year or a zone.
type source struct {
	name    string
	rank    int
	frames  []*frame
	entries int
	years   int
	zone    time.Duration
}

// frame says how to read one stretch's places.
type frame struct {
	*assemble.Stretch
	source *source
	// step makes up for later steps of the clock.
	step time.Duration
	// opens and closes are the reboots that its source shows on either side of it, if any.
	opens, closes *reboot
	// lowest and highest bound its boot.
	lowest, highest int
}

func newSettler(stretches []*assemble.Stretch, rival, condensed bool) *settler {
	s := &settler{frames: map[*assemble.Stretch]*frame{}, rival: rival, condensed: condensed}
	byName := map[string]*source{}
	for _, stretch := range stretches {
		src := cmp.Or(byName[stretch.Source], &source{name: stretch.Source})
		f := &frame{Stretch: stretch, source: src}
		byName[src.name], s.frames[stretch], src.frames, src.entries = src, f, append(src.frames, f), src.entries+stretch.Entries
	}
	s.sources = slices.SortedFunc(maps.Values(byName), func(a, b *source) int { return cmp.Or(b.entries-a.entries, cmp.Compare(a.name, b.name)) })
	for i, src := range s.sources {
		src.rank = i
	}
	s.alignYears()
	s.alignZones()
	s.alignSteps()
	s.findBoots()
	return s
}

func (f *frame) time(at assemble.Place) time.Time {
	t := at.Time
	if t.IsZero() {
		return t
	}
	if at.YearGuessed {
		t = t.AddDate(f.source.years, 0, 0)
	}
	if at.ZoneGuessed {
		t = t.Add(f.source.zone)
	}
	return t.Add(f.step)
}

func (f *frame) start() time.Time { return f.time(f.First) }
func (f *frame) end() time.Time   { return f.time(f.Last) }

// span returns the source's earliest and latest time, or zeros.
func (src *source) span() (start, end time.Time) {
	for _, f := range src.frames {
		start, end = Earliest(start, f.start()), Latest(end, f.end())
	}
	return start, end
}

// Earliest returns the earlier of two times, where zero stands for none.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (s *settler) position(at assemble.Place) Position {
	if at.Sequence == 0 {
		return Position{}
	}
	f := s.frames[at.Stretch]
	t := f.time(at)
	return Position{Time: t, Boot: s.bootAt(f, t), source: f.source.rank, sequence: at.Sequence}
}

func (s *settler) line(h *held) Line { return s.settle(&h.Line) }

func (s *settler) settle(l *assemble.Line) Line {
	if l.At.Sequence == 0 {
		return Line{}
	}
	line := Line{Position: s.position(l.At), Writer: *l.Writer, Source: l.At.Stretch.Source, PID: l.PID, Text: l.Text}
	if l.At.Stretch.Host == "" && l.At.Stretch.Boot == "" {
		line.Uptime = l.At.Uptime
	}
	return line
}

func (s *settler) lines(held []*held) (lines []Line) {
	for _, h := range held {
		lines = append(lines, s.line(h))
	}
	return lines
}

// host returns the name that the node had last.
func (s *settler) host() (name string) {
	var at Position
	for _, f := range s.frames {
		last := s.position(f.Last)
		if f.Host != "" && (name == "" || name == "localhost" || f.Host != "localhost" && last.later(at)) {
			name, at = f.Host, last
		}
	}
	return name
}

func (s *settler) entries() (total int) {
	for _, src := range s.sources {
		total += src.entries
	}
	return total
}

func (s *settler) console(written []assemble.Line) *Console {
	var scanner console.Scanner
	var lines []Line
	for i := range written {
		lines = append(lines, s.settle(&written[i]))
		scanner.AddMessage(written[i].Text)
	}
	if verdict, found := scanner.Last(); found {
		return &Console{verdict, lines}
	}
	return nil
}
