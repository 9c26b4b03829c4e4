package preflight

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyAnOlderTargetIsRefused(t *testing.T) {
	for _, test := range []struct{ from, to, want string }{
		{"1.25", "v1.26", "1.25.4 to 1.26.6"},
		{"1.26.2", "1.26", "1.26.2 to 1.26.6"},
		{"1.26.9", "1.26", "1.26.9 to 1.26.9"},
		{"1.26.0-beta.1", "1.26.0", "1.26.0 to 1.26.0"},
		{"1.26.0", "1.26.0+git-abc", "1.26.0 to 1.26.0"},
		{"1.26.9", "1.26.6", "older"},
		{"1.27.0", "1.26", "older"},
		{"1.26.0", "1.26.0-beta.1", "older"},
	} {
		target, err := NewTarget(test.from, test.to, "")
		got := fmt.Sprint(target.kops.old, " to ", target.kops.next)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
