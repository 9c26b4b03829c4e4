package logline

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestAKlogHeaderIsReadHoweverItWasPasted(t *testing.T) {
	type parts struct {
		stamp      Stamp
		pid        int
		file, text string
	}
	for line, want := range map[string]parts{
		"W0914 09:08:06.561739    3739 executor.go:139] a [b] c": {914090806561739, 3739, "executor.go", "a [b] c"},
		"W0914 09:08:06.561739 4194304 a.go:1] text":             {914090806561739, 4194304, "a.go", "text"},
		"W0914 09:08:06.561739 41943040 a.go:1] text":            {914090806561739, 41943040, "a.go", "text"},
		"W0914 09:08:06.561739 1 executor.go:139] text":          {914090806561739, 1, "executor.go", "text"},
		"W0914 09:08:06 3739 a.go:1]text":                        {914090806000000, 3739, "a.go", "text"},
		"W0914 09:08:06.561739    3739 a.go:1]":                  {914090806561739, 3739, "a.go", ""},
		"W0914 09:08:06.561739    3739 ] text":                   {914090806561739, 3739, "", "text"},
		"  executor.go:139] text":                                {0, 0, "executor.go", "text"},
	} {
		k, isKlog := ParseKlog(line)
		if got := (parts{k.Stamp(), k.PID(), k.File, k.Text}); got != want || !isKlog {
			t.Errorf("%q: got %+v, %t", line, got, isKlog)
		}
	}
	for _, line := range []string{"W0914 09:08:06.561739    3739 executor.go:139", "X0914 09:08:06.561739 1 a b] text", "list [1] of 2", ""} {
		if k, isKlog := ParseKlog(line); isKlog || k != (Klog{Text: line}) {
			t.Errorf("%q: got %+v", line, k)
		}
	}
}

func TestAStamperAgreesWithStampOf(t *testing.T) {
	var stamper Stamper
	random, at := rand.New(rand.NewPCG(1, 2)), time.Date(2023, 12, 30, 0, 0, 0, 0, time.UTC)
	for range 5000 {
		at = at.Add(time.Duration(random.Int64N(int64(time.Hour))) - 25*time.Minute)
		if got, want := stamper.StampOf(at), StampOf(at); got != want {
			t.Fatalf("%s: got %d, want %d", at, got, want)
		}
	}
}
