package checks_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
)

func eachLine(change func(string) string) func(string) string {
	return func(log string) string {
		var out strings.Builder
		for line := range strings.Lines(log) {
			out.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return out.String()
	}
}

func replacing(pattern, with string) func(string) string {
	expression := regexp.MustCompile("(?m)" + pattern)
	return func(log string) string { return expression.ReplaceAllString(log, with) }
}

// wrapping breaks each line after every match of a pattern's first group.
func wrapping(pattern string) func(string) string {
	wrap := replacing(pattern, "$1\n")
	return eachLine(func(line string) string { return strings.TrimSuffix(wrap(line), "\n") })
}

var wordWrap = wrapping(`(.{1,90}|\S+)( |$)`)

// pastes are the things that happen to a log on its way into a ticket.
var pastes = map[string]func(string) string{
	"as printed": func(log string) string { return log },
	"CRLF, BOM":  func(log string) string { return "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n") },
	"CR":         replacing(`\n`, "\r"),
	"colour":     eachLine(func(line string) string { return "\x1b[0;1;31m" + line + "\x1b[0m" }),
	"curly": func(log string) string {
		return strings.ReplaceAll(replacing(`"([^"\n]*)"`, "“$1”")(log), "'", "’")
	},
	"fenced": func(log string) string {
		return "It fails:\n\n```shell\nubuntu@node:~$ sudo journalctl -b\n" + log + "```\nAny ideas?\n"
	},
	"quoted":          replacing(`^`, "> "),
	"indented":        replacing(`^`, "    "),
	"trailing":        replacing(`$`, "  "),
	"grep -n":         replacing(`^(Mar)`, "syslog:12:$1"),
	"no host":         replacing(` `+testkit.Host+` `, " "),
	"no time":         replacing(`^Mar \d\d [\d:]+ `, ""),
	"ISO time":        replacing(`^Mar (\d\d) ([\d:]+)`, "2024-03-${1}T$2+0000"),
	"one line":        replacing(`\nMar`, " Mar"),
	"glued":           replacing(`\nMar`, "Mar"),
	"squeezed":        replacing(`[ \t]+`, " "),
	"blank lines":     replacing(`\n`, "\n\n"),
	"word wrap":       wordWrap,
	"wrapped, quoted": func(log string) string { return replacing(`^`, "> ")(wordWrap(log)) },
	"wrapped":         wrapping(`(.{97})`),
	"UTF-16": func(log string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(log, "\n", "\r\n"))
		return wide
	},
	"newest first": func(log string) string {
		lines := slices.Collect(strings.Lines(log))
		slices.Reverse(lines)
		return strings.Join(lines, "")
	},
}

func TestEveryPasteGivesTheSameVerdict(t *testing.T) {
	t.Parallel()
	for _, s := range stories() {
		for name, paste := range pastes {
			// Without a time on the last line, nothing shows how long a silence has lasted.
			if name == "no time" && (strings.Contains(s.name, "hangs") || strings.Contains(s.name, "first minutes")) {
				continue
			}
			if got := testkit.Digest(checks.Diagnose(t.Context(), checks.Options{}, text("paste", paste(s.boot.Syslog())))); got != s.want {
				t.Errorf("%s, %s:\n got %s\nwant %s", s.name, name, got, s.want)
			}
		}
	}
}

func TestMessagesAloneGiveTheSameCause(t *testing.T) {
	t.Parallel()
	for _, s := range stories() {
		var bare strings.Builder
		for _, e := range s.boot.Entries {
			bare.WriteString(e.Message + "\n")
		}
		// This form has no boots and no time but the programs' own.
		if strings.Contains(s.name, "hangs") || strings.Contains(s.name, "first minutes") || strings.Contains(s.name, "earlier boot") {
			continue
		}
		want := checks.Diagnose(t.Context(), checks.Options{}, logOf(s.boot))
		if got := checks.Diagnose(t.Context(), checks.Options{}, text("cat", bare.String())); got.Status != want.Status || got.Cause != want.Cause {
			t.Errorf("%s: got %s, want %s", s.name, testkit.Digest(got), s.want)
		}
	}
}

func TestALineThatAPagerCutDoesNotReplaceTheWholeOnes(t *testing.T) {
	t.Parallel()
	log := boot("1.21.1").FailTask(3, bootstrap, testkit.STSRefusal).Syslog()
	cut := log[:strings.LastIndex(log, "bootstrap returned")+12] + ">\n"
	if node := checks.Diagnose(t.Context(), checks.Options{}, text("paste", cut)); node.Cause != "bootstrap.sts-rejected" {
		t.Errorf("got %s", testkit.Digest(node))
	}
}
