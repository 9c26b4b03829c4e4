package textlog

import (
	"strings"
	"time"

	"nodediag/internal/lazyre"
	"nodediag/internal/logline"
	"nodediag/internal/nodename"
)

// afterTime reads what follows a shipper's time: perhaps a stream's name, Loki's labels or Fluentd's tag, and a line.
func (r *Reader) afterTime(at stamp, rest string) {
	r.noteForm("lines with a time in front")
	o := r.origin
	if !at.IsZero() {
		o.at = at
	}
	word, after := rest, ""
	if end := strings.IndexAny(rest, " \t"); end >= 0 {
		word, after = rest[:end], rest[end+1:]
	}
	switch {
	case logline.HasKlogHeader(rest) || after == "":
	case r.lokiLine(o, rest):
		return
	case isStreamName(word):
		o, rest = o.onHost(nodename.In(word)), after
	case strings.HasPrefix(rest[len(word):], "\t{"):
		rest = after
	}
	r.within(o, rest)
}

func isStreamName(word string) bool {
	return strings.ContainsAny(word, "-.") && !strings.ContainsAny(word, `:="'{[(`) && nodename.In(word) != ""
}

var (
	lokiLabels = lazyre.New(`^\{((?:\w+="[^"]*"(?:, )?)*)\} +`)
	// fluentBit is the start of a line of its file output: "tag: [1772624400.025, {".
	fluentBit = lazyre.New(`^(?:\[\d+\] )?[\w.-]+: \[(\d{10}[.\d]*), \{"`)
)

// lokiLine reads logcli's `{host="a", unit="b"} line`.
func (r *Reader) lokiLine(o origin, line string) bool {
	if line[0] != '{' {
		return false
	}
	groups := lokiLabels().FindStringSubmatch(line)
	if groups == nil {
		return false
	}
	var v envelope
	for pair := range strings.SplitSeq(groups[1], ", ") {
		name, value, _ := strings.Cut(pair, "=")
		v.set(name, strings.Trim(value, `"`))
	}
	v.set("line", line[len(groups[0]):])
	r.open(o, &v)
	return true
}

// toolLine reads a line whose start only one tool prints, and reports whether it was one.
func (r *Reader) toolLine(line string) bool {
	switch {
	case r.depth >= maxDepth:
	case strings.HasPrefix(line, "[pod/"):
		// kubectl logs --prefix
		name, rest, found := strings.Cut(line[len("[pod/"):], "]")
		pod, container, _ := strings.Cut(name, "/")
		if found {
			r.within(r.origin.inPod("", pod, container), strings.TrimPrefix(rest, " "))
		}
		return found
	case strings.HasPrefix(line, "EVENTS\t"):
		return r.cloudWatchText(strings.Split(line, "\t")[1:])
	case strings.HasSuffix(line, "}]") && fluentBit().MatchString(line):
		groups := fluentBit().FindStringSubmatch(line)
		o := r.origin
		o.at = r.clock.exported(groups[1])
		r.within(o, line[len(groups[0])-len(`{"`):len(line)-1])
		return true
	}
	return false
}

// cloudWatchText reads a row of `aws logs --output text`, whose columns are in the order of their names:
// eventId, ingestionTime, logStreamName, message and timestamp, or only the second and the last two.
func (r *Reader) cloudWatchText(cells []string) bool {
	const longestTime = 19
	if len(cells) < 3 {
		return false
	}
	var v envelope
	message := cells[1 : len(cells)-1]
	if len(cells[0]) > longestTime && len(cells) >= 5 {
		v.set("logStreamName", cells[2])
		message = message[2:]
	}
	v.set("message", strings.Join(message, "\t"))
	v.set("timestamp", cells[len(cells)-1])
	r.open(r.origin, &v)
	return true
}

// shipperClock lines a shipper's times up with those of the lines that it carried. A line's own time is when it was
// written, but may have no zone; the shipper's has one, but is late by as long as the line waited.
type shipperClock struct {
	// compared is set by the first line that has both times. It settles the zone for all, so that no line jumps.
	compared, zoneKnown bool
	west                time.Duration
}

func (s *shipperClock) reconcile(own, shipped stamp) stamp {
	if own.IsZero() {
		return shipped
	}
	if !own.zoneGuessed || shipped.zoneGuessed {
		return own
	}
	if !s.compared {
		const zoneStep, widestZone, promptly = 15 * time.Minute, 14 * time.Hour, time.Minute
		lag := shipped.Sub(own.Time)
		s.compared, s.west = true, lag.Round(zoneStep)
		s.zoneKnown = (lag-s.west).Abs() < promptly && s.west.Abs() <= widestZone
	}
	if s.zoneKnown {
		own.Time, own.zoneGuessed = own.Add(s.west), false
	}
	return own
}
