package render_test

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nodediag/internal/render"
)

const (
	command = `kops rolling-update cluster "${CLUSTER:?}" --cloudonly --instance-group control-plane-eu-west-1a   --force`
	step    = "Run:\n  " + command + "\n  ls \\\n    -l\nand merge:\n  spec:\n    a: [b]\nor allow:\n  {\"Effect\": \"Allow\"},\n  {\"Effect\": \"Deny\"}"
)

func TestAStepIsProseCommandsAndDocuments(t *testing.T) {
	want := []render.Block{
		{Language: render.Sentences, Text: "Run:"}, {Language: render.Shell, Text: command}, {Language: render.Shell, Text: "ls \\\n  -l"}, {Language: render.Sentences, Text: "and merge:"},
		{Language: render.YAML, Text: "spec:\n  a: [b]"}, {Language: render.Sentences, Text: "or allow:"}, {Language: render.JSON, Text: "{\"Effect\": \"Allow\"},\n{\"Effect\": \"Deny\"}"},
	}
	if got := render.Blocks(step); !reflect.DeepEqual(got, want) {
		t.Errorf("%q", got)
	}
}

func TestProseFitsAnyWidthAndACommandStaysWhole(t *testing.T) {
	colours := regexp.MustCompile(`\x1b\[[\d;]*m`)
	letters := regexp.MustCompile(`[^xé漢]`)
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(20, 140).Draw(t, "width")
		prose := rapid.StringMatching(`([xé漢]{1,40} {1,3}|denied ){1,12}`).Draw(t, "prose")
		write := func(color bool) string {
			p := render.NewPage(render.Terminal{Width: width, Color: color})
			p.Heading(render.Red, "STUCK for 1h23m", prose)
			p.Section("Cause", render.Quote(prose), render.Row(render.Red, "FAIL    kops-controller   12ms  ", prose))
			p.Section("a long label", render.Steps([]string{prose + "\n  " + command, prose})...)
			return p.String()
		}
		page := write(false)
		for line := range strings.Lines(page) {
			if line = strings.TrimSuffix(line, "\n"); render.Columns(line) > width && strings.TrimSpace(line) != command {
				t.Fatalf("%q is over %d columns", line, width)
			}
		}
		if !strings.Contains(page, " "+command+"\n") || letters.ReplaceAllString(page, "") != strings.Repeat(letters.ReplaceAllString(prose, ""), 5) {
			t.Fatalf("something is lost:\n%s", page)
		}
		if painted := write(true); colours.ReplaceAllString(painted, "") != page || !strings.Contains(painted, "\x1b[36m"+command+"\x1b[0m") {
			t.Fatalf("colour does more or less than colour:\n%q", painted)
		}
	})
}

func TestOnlyEvidenceHasItsTellingWordsInColour(t *testing.T) {
	p := render.NewPage(render.Terminal{Color: true})
	p.Add(render.Quote("dial: connection refused"), render.Text("connection refused"))
	if want := "| dial: \x1b[1;31mconnection refused\x1b[0m\nconnection refused\n"; p.String() != want {
		t.Errorf("%q", p.String())
	}
}

func TestColumnsSetsTheWidthIfItIsOne(t *testing.T) {
	file, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for columns, want := range map[string]int{"72": 72, "": 0, "0": 0, "-5": 0, "wide": 0, "99999999999": render.MaxWidth} {
		t.Setenv("COLUMNS", columns)
		if got := render.TerminalOf(file); got != (render.Terminal{Width: want}) {
			t.Errorf("COLUMNS=%s: %+v", columns, got)
		}
	}
}

func TestEachCommandGetsAFenceInsideItsListItem(t *testing.T) {
	const want = "1. Look at \\<b\\>:\n   ```sh\n   a\n   ```\n   ```sh\n   b '''\n   ```\n2. Merge `@it`:\n   ```yaml\n   spec:\n     a: b\n   ```"
	got := render.StepList([]string{"Look at <b>:\n  a\n  b ```", "Merge @it:\n  spec:\n    a: b"})
	if got != strings.NewReplacer(`\<`, "&lt;", `\>`, "&gt;").Replace(want) {
		t.Error(got)
	}
}
