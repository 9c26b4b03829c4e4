package journal_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/journal"
)

// BenchmarkText reads the same entries in each text form. Compare the forms by their time, since their sizes differ.
func BenchmarkText(b *testing.B) {
	boot := testkit.NewBoot(time.Now().Add(-24*time.Hour)).Start("1.20.0").Repeat(2000, func(boot *testkit.Boot) {
		boot.GossipRound().Repeat(20, func(boot *testkit.Boot) { boot.Noise() })
	})
	var bare, export, shipped strings.Builder
	for _, e := range boot.Entries {
		bare.WriteString(e.Message + "\n")
		testkit.WriteExport(&export, e)
		fmt.Fprintf(&shipped, `{"timestamp":%d,"host":%q,"ident":%q,"message":%q}`+"\n", e.Time.UnixMilli(), e.Host, e.Identifier, e.Message)
	}
	for _, form := range [][2]string{{"short", boot.Syslog()}, {"cat", bare.String()}, {"export", export.String()}, {"shipped", shipped.String()}} {
		b.Run(form[0], func(b *testing.B) {
			b.SetBytes(int64(len(form[1])))
			for b.Loop() {
				testkit.Check(b, openText(form[1]).Read(b.Context(), func(*journal.Entry) {}))
			}
		})
	}
}
