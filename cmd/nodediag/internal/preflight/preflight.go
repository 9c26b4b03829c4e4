// Package preflight finds, in a cluster's spec, the known traps of an upgrade of kOps or Kubernetes.
// The traps are data: data/terms.yaml describes their language.
package preflight

import (
	"slices"
	"strings"

	"nodediag/internal/redact"
	"nodediag/internal/render"
)

const maxValueBytes = 300

// Report is what an upgrade will meet. It holds no secret.
type Report struct {
	Schema     int       `json:"schema"`
	Cluster    string    `json:"cluster"`
	Kops       Versions  `json:"kops"`
	Kubernetes Versions  `json:"kubernetes"`
	Traps      []Finding `json:"traps"`
	Advice     []Finding `json:"advice"`
	NotChecked []string  `json:"not_checked"`

	pseudonymous bool
}

// Versions are those on either side of the upgrade.
type Versions struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Finding is a rule that one field and value meet. Those of one rule share a fix, which covers them all.
type Finding struct {
	ID          string   `json:"id"`
	Cause       string   `json:"cause"`
	Title       string   `json:"title"`
	Field       string   `json:"field"`
	Value       string   `json:"value"`
	Groups      []string `json:"instance_groups,omitempty"`
	Explanation string   `json:"explanation"`
	Fix         []string `json:"fix"`

	// The explanation is these two: what was found here, and what is true of the rule.
	found, about string
}

// Check judges a spec. With pseudonyms, they stand for its identifiers, and commands get variables instead.
func Check(spec *Spec, target Target, pseudonyms *redact.Pseudonyms) (*Report, error) {
	k := known()
	u, err := newUpgrade(spec, target, redactor(spec, pseudonyms))
	if err != nil {
		return nil, err
	}
	u.noteLimits(k, target)
	report := &Report{
		Schema: 1, Cluster: u.show(u.cluster.name), Kops: u.kops.versions(), Kubernetes: u.kubernetes.versions(),
		Traps: []Finding{}, Advice: []Finding{}, pseudonymous: pseudonyms != nil,
	}
	for _, r := range k.rules() {
		list := &report.Traps
		if r.advice {
			list = &report.Advice
		}
		*list = append(*list, r.findings(r.matches(u, k))...)
	}
	report.NotChecked = u.notChecked
	return report, nil
}

func (m move) versions() Versions { return Versions{m.old.String(), m.next.String()} }

// redactor returns the one way by which a spec's text reaches a report.
func redactor(spec *Spec, pseudonyms *redact.Pseudonyms) func(string) string {
	if pseudonyms != nil && spec.cluster != nil {
		pseudonyms.Add(redact.Cluster, spec.cluster.name)
		pseudonyms.Add(redact.Host, spec.cluster.text("spec.masterInternalName"))
	}
	var secrets redact.Secrets
	return func(text string) string {
		// A gate's name is public, however much it looks like a token: IPv6DualStack does.
		if _, isGate := known().gates[text]; isGate {
			return text
		}
		text = render.OneLine(secrets.Remove(text))
		if pseudonyms != nil {
			pseudonyms.Learn(text)
			text = pseudonyms.Replace(text)
		}
		return redact.Shorten(text, maxValueBytes)
	}
}

// findings folds the matches of groups that have the same value in the same field.
func (r *rule) findings(matches []match) (findings []Finding) {
	if matches == nil {
		return nil
	}
	fix := r.fix(matches)
	for len(matches) > 0 {
		first := matches[0]
		isAlike := func(m match) bool {
			return m.inGroup == first.inGroup && m.path == first.path && m.text() == first.text()
		}
		alike := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !isAlike(m) })
		matches = slices.DeleteFunc(matches, isAlike)
		f := Finding{
			ID: r.ID, Cause: r.causeOf(first), Title: r.Title, Field: first.shown("field"), Value: first.shown("value"), Fix: fix,
			Groups: distinct(alike, func(m match) string { return m.shown("group") }),
			found:  fill(first.variant.Found, alike), about: r.About,
		}
		if first.inGroup {
			f.found = "In InstanceGroup " + strings.Join(f.Groups, ", ") + ": " + f.found
		}
		f.Explanation = strings.TrimSpace(f.found + " " + f.about)
		findings = append(findings, f)
	}
	return findings
}

// fix leaves out the steps that are for none of the matches. With no matches, it is the whole fix, in general words.
func (r *rule) fix(matches []match) (steps []string) {
	for _, s := range known().flatten(r.Fix) {
		concerned := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !s.When.holds(&m) })
		if len(concerned) > 0 || matches == nil && r.mayNeed(s) {
			steps = append(steps, fill(s.Do, concerned))
		}
	}
	return steps
}
