package preflight

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nodediag/internal/kopsversion"
	"nodediag/internal/lazyre"
)

// version is a release or a series, of kOps or of Kubernetes. Nil is none.
type version kopsversion.Version

var versionShape = lazyre.New(`^v?\d{1,2}\.\d{1,3}(\.\d{1,3}([-+][\w.+-]+)?)?$`)

// parseVersion is nil unless the whole text is a version.
func parseVersion(text string) version {
	if !versionShape().MatchString(text) {
		return nil
	}
	return version(kopsversion.Parse(text))
}

func (v *version) UnmarshalText(text []byte) error {
	if *v = parseVersion(string(text)); *v == nil {
		return fmt.Errorf("%q is not a version, such as 1.26.6", text)
	}
	return nil
}

func (v version) String() string {
	numbers := make([]string, len(v))
	for i, n := range v {
		numbers[i] = strconv.Itoa(n)
	}
	return strings.Join(numbers, ".")
}

func (v version) series() version { return v[:2:2] }

func (v version) before(other version) bool { return slices.Compare(v, other) < 0 }

// reached reports whether there is a milestone, and v is at or past it.
func (v version) reached(milestone version) bool { return milestone != nil && !v.before(milestone) }

// span is a range with its ends included: "1.19.0-1.19.2", "1.28-", "-1.36", or "1.22" for a whole series.
type span struct{ first, last string }

func (s *span) UnmarshalText(text []byte) error {
	var isRange bool
	if s.first, s.last, isRange = strings.Cut(string(text), "-"); !isRange {
		s.last = s.first
	}
	for _, end := range []string{s.first, s.last} {
		if end != "" && parseVersion(end) == nil {
			return fmt.Errorf("%q is not a range of versions", text)
		}
	}
	return nil
}

func (s span) has(v version) bool { return kopsversion.Version(v).Within(s.first, s.last) }

// move is the versions on either side of an upgrade.
type move struct{ old, next version }

func (m move) crosses(milestone version) bool {
	return m.next.reached(milestone) && !m.old.reached(milestone)
}

func (m move) isUp() bool { return m.old.before(m.next) }
