package report

import (
	"encoding/json"
	"io"
	"slices"
)

// WriteJSON writes the report as indented JSON. A list that is empty is [], never null.
func WriteJSON(w io.Writer, r Report) error {
	r.Nodes = filled(r.Nodes)
	for i := range r.Nodes {
		n := &r.Nodes[i]
		n.Findings, n.Stages, n.Probes, n.Gaps = filled(n.Findings), filled(n.Stages), filled(n.Probes), filled(n.Gaps)
		for j := range n.Findings {
			f := &n.Findings[j]
			f.Why, f.Evidence, f.Fix = filled(f.Why), filled(f.Evidence), filled(f.Fix)
		}
	}
	return writeIndented(w, r)
}

func writeIndented[T Report | Timeline](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// filled returns a copy that is never nil.
func filled[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return slices.Clone(list)
}
