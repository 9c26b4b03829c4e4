package assemble

import (
	"strings"

	"nodediag/internal/logline"
)

// opening is what a message's first line says of those that can continue it.
type opening struct {
	// standsAlone is set for a bare line of a paste, whose neighbours can be anybody's.
	standsAlone bool
	// quotesAFile is set for text that quotes a file or a usage text: it holds secrets, and words that look like errors.
	quotesAFile bool
	crash       bool
	// field is set for a message in kubectl's output, which goes on while its lines are indented further than indent.
	field  bool
	indent int
}

func openingOf(line *Line, k *logline.Klog, starts bool) opening {
	o := opening{quotesAFile: quotesAFile(k.Text)}
	if k.File != "" {
		return o
	}
	trimmed := logline.TrimSpaces(line.Text)
	o.indent, o.crash, o.field = len(line.Text)-len(trimmed), logline.IsCrash(line.Text), logline.HasAnyPrefix(trimmed, "message: ", "Message: ")
	// A paste may begin in the middle of a usage text.
	o.quotesAFile = o.quotesAFile || o.indent >= 2 && strings.HasPrefix(trimmed, "-") && !strings.HasPrefix(trimmed, "- ") && !strings.HasPrefix(trimmed, "---")
	o.standsAlone = line.Identifier == "" && !starts && !o.quotesAFile && !o.field && !logline.HasEnvelope(line.Text)
	return o
}

func (o *opening) endsAt(text string) bool {
	return o.field && len(text)-len(logline.TrimSpaces(text)) <= o.indent
}

var (
	usageStarts   = []string{"Usage:", "Usage of "}
	usageHeadings = logline.NewPrefixes(usageStarts...)
	fileQuotes    = logline.NewPrefixes(append(usageStarts, "Built service manifest", "Field changed ", "Contents of /",
		"unhandled os-release", "unhandled /etc/os-release", "FLAG: ", "Invalid certificate data", "key public material")...)
	continuations = logline.NewPrefixes("\t", " ", "caused by:", "status code:", "Output:", "E: ", "SharedCredsLoad",
		"EC2RoleRequestError", "For verbose messaging", `See "`, "See system logs", "goroutine ", "[signal ", "k8s.io/", "main.")
)

func quotesAFile(text string) bool     { return fileQuotes.Start(text) }
func isUsageHeading(text string) bool  { return usageHeadings.Start(text) }
func surelyContinues(text string) bool { return continuations.Start(text) }

// isCommandLine matches the line in which a static pod's wrapper prints all of its flags.
func isCommandLine(text string) bool { return logline.HasAnyPrefix(text, "Args (comma-delimited)") }

func isStackLine(text string) bool {
	return surelyContinues(text) || logline.HasAnyPrefix(text, "PC=", "created by ", "/", "signal ", "runtime stack") || strings.HasSuffix(text, ")")
}

// isUsageOrSetting matches a line of a program's usage text, a unit file or os-release.
func isUsageOrSetting(text string) bool {
	key, _, isSetting := strings.Cut(text, "=")
	return text[0] == '[' || text[0] == '-' || strings.HasSuffix(text, "lags:") || isSetting && !strings.Contains(key, " ")
}
