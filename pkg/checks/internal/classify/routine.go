package classify

import (
	"slices"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/catalog"
)

// IsRoutine reports whether a line, when it comes again, shows only that its writer is alive.
func (c *Classifier) IsRoutine(w *assemble.Writer, text string) bool {
	k, _ := logline.ParseKlog(text)
	m := c.interpret(w, &k)
	return m.Kind == Ordinary && m.Severity == logline.Info && len(m.Marks) == 0 && m.UnitChange == NoChange && !m.IsRound &&
		!slices.ContainsFunc(m.Facts, func(fact *catalog.Fact) bool { return fact.Latest })
}
