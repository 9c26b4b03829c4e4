package preflight

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Target is the versions of an upgrade.
type Target struct {
	kops move
	// kubernetes is nil where the spec decides.
	kubernetes version
	// preReleases are the versions of kOps, as given, that are judged as the release that they lead up to.
	preReleases []string
}

// NewTarget reads the flags. Only kubernetes may be empty.
func NewTarget(from, to, kubernetes string) (t Target, err error) {
	old, fromErr := kopsFlag("--from", from)
	next, toErr := kopsFlag("--to", to)
	if err := errors.Join(fromErr, toErr); err != nil {
		return t, err
	}
	t.kops = move{newestOf(old), newestOf(next)}
	// A series may have had patch releases since the data was written.
	if slices.Equal(next, old.series()) && t.kops.next.before(t.kops.old) {
		t.kops.next = t.kops.old
	}
	switch {
	case t.kops.next.before(t.kops.old):
		return t, fmt.Errorf("--to (%s) is older than --from (%s)", t.kops.next, t.kops.old)
	case !t.kops.isUp() && isPreRelease(to) && !isPreRelease(from):
		return t, fmt.Errorf("--to (%s) is older than --from (%s)", to, t.kops.old)
	}
	t.preReleases = slices.DeleteFunc([]string{from, to}, func(text string) bool { return !isPreRelease(text) })
	if kubernetes != "" {
		if err := t.kubernetes.UnmarshalText([]byte(kubernetes)); err != nil {
			return t, fmt.Errorf("--kubernetes: %w", err)
		}
	}
	return t, nil
}

func kopsFlag(flag, text string) (v version, err error) {
	if text == "" {
		return nil, fmt.Errorf("%s needs a version of kOps, such as 1.26.6", flag)
	}
	if err := v.UnmarshalText([]byte(text)); err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return v, nil
}

// newestOf turns a series into its newest release, and leaves a release as it is.
func newestOf(kops version) version {
	if slices.Equal(kops, kops.series()) {
		return known().release(kops).Newest
	}
	return kops
}

func isPreRelease(text string) bool {
	withoutBuild, _, _ := strings.Cut(text, "+")
	return strings.Contains(withoutBuild, "-")
}
