package preflight

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// rule is a trap or a piece of advice.
type rule struct {
	ID, Title string
	// Causes has several ids where the field's section decides.
	Causes    []string
	CrossedAt string `yaml:"crossed_at"`
	// Applies says in words what the conditions say.
	Applies, About, Source string
	variant                `yaml:",inline"`
	// Each of the Variants adds its conditions to the rule's own, and may have other fields and words.
	Variants []variant
	// Once keeps the first match, where the others would say the same.
	Once bool
	Fix  []step
	// The tests run these.
	Has        []yaml.Node
	NearMisses []yaml.Node `yaml:"near_misses"`

	advice bool
}

// variant is one way to meet a rule.
type variant struct {
	// At is the fields to test where they are present, and Unset where they are not. With neither, the versions decide.
	At, Unset []path
	When      []condition
	// Found is a sentence on the match.
	Found string
	// Withhold keeps out a value that may hold a password in any shape.
	Withhold bool
}

// step is a step of a fix, or the name of shared ones. In the data, a bare string is Do.
type step struct {
	Do, Use string
	When    condition
}

func (s *step) UnmarshalText(text []byte) error {
	s.Do = string(text)
	return nil
}

func (r *rule) variants() []variant {
	if r.Variants == nil {
		return []variant{r.variant}
	}
	variants := slices.Clone(r.Variants)
	for i := range variants {
		v := &variants[i]
		if v.At == nil && v.Unset == nil {
			v.At, v.Unset = r.At, r.Unset
		}
		v.When, v.Found = slices.Concat(r.When, v.When), cmp.Or(v.Found, r.Found)
	}
	return variants
}

func (r *rule) matches(u *upgrade, k *knowledge) (matches []match) {
	for _, v := range r.variants() {
		for _, f := range v.candidates(u, k) {
			m := match{field: f, upgrade: u, knowledge: k, variant: &v}
			if !(condition{All: v.When}).holds(&m) {
				continue
			}
			if matches = append(matches, m); r.Once {
				return matches
			}
		}
	}
	return matches
}

func (v variant) candidates(u *upgrade, k *knowledge) []field {
	// The fields of a rule that the versions rule out are not looked at, so nothing is said of their not being checked.
	ruledOut := func(c condition) bool { return !c.versionTest.holds(&match{upgrade: u, knowledge: k}) }
	switch {
	case slices.ContainsFunc(v.When, ruledOut):
		return nil
	case v.Unset != nil:
		return slices.DeleteFunc(u.findAll(v.Unset), field.isSet)
	case v.At != nil:
		return slices.DeleteFunc(u.findAll(v.At), func(f field) bool { return f.node == nil })
	}
	return []field{{}}
}

// mayNeed is false for a step about a group's field if the rule has only the Cluster's, and the other way round.
func (r *rule) mayNeed(s step) bool {
	if s.When.InGroup == nil {
		return true
	}
	fits := func(p path) bool { return strings.HasPrefix(string(p), groupPrefix) == *s.When.InGroup }
	return slices.ContainsFunc(r.variants(), func(v variant) bool { return slices.ContainsFunc(slices.Concat(v.At, v.Unset), fits) })
}

func (r *rule) causeOf(m match) string {
	switch len(r.Causes) {
	case 0:
		return ""
	case 1:
		return r.Causes[0]
	}
	return m.Sections[m.section()].Cause
}
