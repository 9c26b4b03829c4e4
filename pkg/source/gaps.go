package source

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/redact"
	"nodediag/internal/rootfs"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
)

// longAgo is the Until of a gap that can hide nothing.
var longAgo = time.Unix(1, 0)

func isHarmless(gap journal.Gap) bool { return gap.Until.Equal(longAgo) }
func isBlocking(gap journal.Gap) bool { return !isHarmless(gap) }

func gapOf(name string, err error) journal.Gap {
	return journal.Gap{Text: fmt.Sprintf("%s: %v", name, rootfs.Reason(err))}
}

// complain notes an input that could not be read and belongs to no node.
func (l *loader) complain(name string, err error) {
	if err != nil {
		l.gaps = append(l.gaps, gapOf(name, err))
		l.skip(name, rootfs.Reason(err).Error())
	}
}

// mention notes an input that was left out and can't hide a failure.
func (l *loader) mention(name, why string) {
	l.gaps = append(l.gaps, journal.Gap{Text: name + ": " + why, Until: longAgo})
	l.skip(name, why)
}

func (l *loader) skip(name, why string) {
	l.options.Log.Debug("skipped", safely("input", name), safely("why", why))
}

func safely(key, text string) zap.Field { return zap.Stringer(key, secretless(text)) }

// secretless is a text that loses its secrets when it is printed.
type secretless string

func (s secretless) String() string { return new(redact.Secrets).Remove(string(s)) }

const interrupted = "interrupted: the logs were not read to their end"

// takeGaps removes some of the gaps, and returns their texts in an order that doesn't depend on the inputs'.
func (l *loader) takeGaps(ctx context.Context, wanted func(journal.Gap) bool) (texts []string) {
	if ctx.Err() != nil && !l.toldInterrupted {
		l.gaps, l.toldInterrupted = append(l.gaps, journal.Gap{Text: interrupted}), true
	}
	for _, gap := range l.gaps {
		if wanted(gap) {
			texts = append(texts, secretless(gap.Text).String())
		}
	}
	l.gaps = slices.DeleteFunc(l.gaps, wanted)
	slices.Sort(texts)
	return slices.Compact(texts)
}

func gapsOn(d *checks.Diagnosis) func(name string, err error) {
	return func(name string, err error) { d.AddGap(gapOf(name, err)) }
}
