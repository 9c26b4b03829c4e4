package textlog

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"nodediag/internal/logline"
	"nodediag/pkg/journal/internal/record"
)

// json reads a line that is an event in JSON or starts a document of them, and reports whether it was one.
// gjson makes what it can of a line that was cut, and is many times faster than encoding/json.
func (r *Reader) json(line string) bool {
	switch {
	case r.depth >= maxDepth:
		return false
	case line[0] == '{' && !strings.Contains(line, `}{"`) && !strings.Contains(line, `} {"`) && r.event(parseCut(line), envelope{}, false):
		return true
	case r.depth == r.ownDepth && !r.document.replaying && opensDocument(line):
		r.startDocument(line)
		return true
	}
	return false
}

// parseCut closes a line that was cut inside a string, which gjson would leave out.
func parseCut(line string) gjson.Result {
	if !strings.HasSuffix(strings.TrimRight(line, " ,\n"), "}") {
		line = strings.TrimRight(line, "\\\n") + `"}`
	}
	return gjson.Parse(line)
}

func opensDocument(line string) bool {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, `{"`) {
		return strings.Contains(line, "[{") || strings.Contains(line, "[[") || strings.Contains(line, `}{"`) || strings.Contains(line, `} {"`) || strings.HasSuffix(line, "[")
	}
	return line == "{" || line == "[" || logline.HasAnyPrefix(line, `[{"`, "[ {", "[[{", `["`, `{ "`)
}

// event reads a JSON value if it is a log's event, and reports whether it was. V has what the values around it say.
// A list's item must have a time, since lists of many kinds have items with a "message".
func (r *Reader) event(value gjson.Result, v envelope, inList bool) bool {
	if r.journalEvent(value) {
		return true
	}
	v.read(value, "")
	switch {
	case v.has(outputRole) && (v.has(machineRole) || !inList && !v.has(messageRole, ownRole) || r.origin.machine != ""):
		r.noteForm("a command's output in JSON")
		r.commandOutput(v.over(r.origin, &r.clock), cmp.Or(v.values[outputRole], "no output: "+v.values[complaintRole]))
	case v.carriesLine() && (!inList || v.has(timeRole)):
		r.order.queried = r.order.queried || inList
		r.open(r.origin, &v)
	default:
		return r.lokiStream(value, &v) || r.ssmInvocation(value, &v)
	}
	return true
}

// journalEvent reads `journalctl -o json`.
func (r *Reader) journalEvent(value gjson.Result) bool {
	if !strings.Contains(value.Raw, `"MESSAGE"`) {
		return false
	}
	var fields journalFields
	shipped := false
	value.ForEach(func(name, value gjson.Result) bool {
		if record.FieldNamed(name.Str) != record.Ignored || name.Str == machineField {
			fields.set(name.Str, text(value))
		}
		// The journal's names have no small letters.
		shipped = name.Str == "" || name.Str[len(name.Str)-1] >= 'a'
		return !shipped
	})
	if shipped || fields == (journalFields{}) {
		return false
	}
	r.noteForm("the journal in JSON")
	r.emitFields(&fields, r.origin.at)
	return true
}

// read takes the fields of an object, or of a row of CloudWatch Logs Insights: [{"field": name, "value": text}].
func (v *envelope) read(object gjson.Result, path string) {
	const deepestPath = 60
	object.ForEach(func(key, value gjson.Result) bool {
		switch name := path + key.Str; {
		case object.IsArray():
			v.set(value.Get("field").Str, value.Get("value").Str)
		case value.IsObject():
			if len(name) < deepestPath {
				v.read(value, name+".")
			}
		case strings.HasSuffix(name, "stdout_lines"):
			v.set("stdout_lines", strings.Join(items(value), "\n"))
		default:
			if m := meanings()[plainName(name)]; m.role != noRole {
				v.setAs(m, text(value))
			}
		}
		return true
	})
}

func items(list gjson.Result) (texts []string) {
	for _, item := range list.Array() {
		texts = append(texts, item.Str)
	}
	return texts
}

// text decodes a field, which is a string, a number, an array of bytes, or an array of strings if it repeats.
func text(value gjson.Result) string {
	if !value.IsArray() {
		return value.String()
	}
	var data []byte
	value.ForEach(func(_, item gjson.Result) bool {
		if item.Type != gjson.Number {
			data = []byte(item.Str)
			return false
		}
		data = append(data, byte(item.Int()))
		return true
	})
	return string(data)
}

// jsonString decodes the JSON string at the start of quoted, which may have lost its end.
func jsonString(quoted string) string {
	if value := gjson.Parse(quoted); len(value.Raw) < len(quoted) || strings.HasSuffix(quoted, `"`) {
		return value.Str
	}
	return gjson.Parse(quoted + `"`).Str
}

// lokiStream reads {"stream": labels, "values": [[time, line]]}.
func (r *Reader) lokiStream(value gjson.Result, labels *envelope) bool {
	if !strings.Contains(value.Raw, `"values"`) || !value.Get("stream").IsObject() {
		return false
	}
	r.order.queried = true
	value.Get("values").ForEach(func(_, pair gjson.Result) bool {
		v := *labels
		v.set("timestamp", pair.Get("0").String())
		v.set("message", pair.Get("1").Str)
		r.open(r.origin, &v)
		return true
	})
	return true
}

// ssmInvocation reads an item of `aws ssm list-command-invocations` whose steps stand before its instance's id.
func (r *Reader) ssmInvocation(value gjson.Result, v *envelope) bool {
	if !v.has(machineRole) {
		return false
	}
	outputs := items(value.Get("CommandPlugins.#.Output"))
	for _, output := range outputs {
		r.commandOutput(v.over(r.origin, &r.clock), output)
	}
	return len(outputs) > 0
}

// commandOutput reads a whole log that came as one string.
func (r *Reader) commandOutput(o origin, output string) {
	if tail := strings.ToLower(output[max(len(output)-40, 0):]); strings.Contains(tail, "-output truncated-") {
		r.lose("has only the start of the command's output: Systems Manager cut it")
	}
	// The time is the answer's, and so later than any line.
	modified := cmp.Or(o.at.Time, r.clock.reference)
	inner := NewReader(nil, strings.NewReader(output), Options{Name: o.source, Modified: modified, Machines: true})
	o.at = stamp{}
	inner.origin, inner.depth, inner.ownDepth = o, r.depth+1, r.depth+1
	// An error says that the output is empty or binary, and then it has no lines.
	_ = inner.Read(context.Background(), r.order.add)
	r.scanner.cutLines += inner.scanner.cutLines
	for _, how := range inner.lost {
		r.lose(how)
	}
}
