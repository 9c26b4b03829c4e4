package textlog

import (
	"regexp"
	"strings"

	"nodediag/internal/lazyre"
	"nodediag/internal/logline"
	"nodediag/internal/nodename"
)

// label is what a tool puts before every line to say where it came from. One line alone could be a message that only
// looks so, and so a label counts when most lines have it.
type label struct {
	name    string
	pattern func() *regexp.Regexp
	// apply takes the pattern's groups. It returns false if they are no label after all.
	apply func(o origin, groups []string) (origin, bool)
}

const labelWord, labelPod = `[a-z0-9][a-z0-9.-]*`, `[a-z0-9]+-[a-z0-9.-]+`

var labels = []label{
	{"file names", lazyre.New(`^([\w./-]*(?:\.log|\.txt|syslog|messages)[\w.-]*):(?:\d+:)?`), func(o origin, g []string) (origin, bool) {
		return o.inFile(g[1]), true
	}},
	{"line numbers", lazyre.New(`^(?: *\d{1,8}\t|\d{1,8}:)`), func(o origin, _ []string) (origin, bool) { return o, true }},
	{"host names", lazyre.New(`^\[?(?:[\w-]+@)?([a-zA-Z0-9][\w.-]*)(?:\]:? |: |:$|\t| +\| )`), func(o origin, g []string) (origin, bool) {
		return o.onMachine(g[1]), strings.ContainsAny(g[1], "0123456789") || nodename.IsLikely(g[1])
	}},
	{"log streams", lazyre.New(`^/[\w./#-]+ ([\w./-]+) `), func(o origin, g []string) (origin, bool) {
		return o.onHost(nodename.In(g[1])), true
	}},
	{"pod names", lazyre.New(`^(` + labelPod + `) (` + labelWord + `) `), func(o origin, g []string) (origin, bool) {
		return o.inPod("", g[1], g[2]), !nodename.IsAddress(g[1])
	}},
	{"pod names", lazyre.New(`^(` + labelWord + `) (` + labelPod + `) (` + labelWord + `) `), func(o origin, g []string) (origin, bool) {
		return o.inPod(g[1], g[2], g[3]), true
	}},
}

func (l *label) cut(o origin, line string) (origin, string, bool) {
	groups := l.pattern().FindStringSubmatch(line[:min(len(line), maxLabel)])
	if groups == nil {
		return o, line, false
	}
	o, ok := l.apply(o, groups)
	return o, line[len(groups[0]):], ok
}

const maxLabel = 250

// surveyLabel returns the label after which most lines start as a log's do, or nil.
func surveyLabel(lines []string) *label {
	const enough = 100
	lines = lines[:min(len(lines), enough)]
	// Without a label, the lines start that way by themselves.
	mostStarts := count(lines, startsLine)
	if mostStarts*2 > len(lines) {
		return nil
	}
	var best *label
	for i := range labels {
		l := &labels[i]
		var rests []string
		for _, line := range lines {
			if _, rest, ok := l.cut(origin{}, line); ok {
				rests = append(rests, rest)
			}
		}
		if starts := count(rests, startsLine); len(rests)*2 >= len(lines) && starts > mostStarts {
			best, mostStarts = l, starts
		}
	}
	return best
}

// startsLine reports whether s starts with a time, as a line of a log does.
func startsLine(s string) bool {
	var p prefix
	var scratch clock
	_, found := p.parseAtStart(s, &scratch)
	return found || logline.HasAnyPrefix(s, `{"`, "__REALTIME_TIMESTAMP=") || !scratch.ofMessage(s).IsZero()
}

func (r *Reader) labelledLine(line string) {
	if r.layout.label != nil {
		if o, rest, ok := r.layout.label.cut(r.origin, line); ok {
			r.within(o, rest)
			return
		}
	}
	r.line(line)
}
