package textlog

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"nodediag/pkg/journal/internal/record"
)

// jsonLine reads `-o json`, Docker's container log, or the answer of `aws ec2 get-console-output`.
// gjson makes what it can of a line that was cut, and is many times faster than encoding/json.
func (r *Reader) jsonLine(line string) bool {
	switch {
	case strings.HasPrefix(line, `{"log":`):
		text, whole := strings.CutSuffix(jsonString(line[len(`{"log":`):]), "\n")
		at, _, timed := r.clock.full(gjson.Get(line, "time").Str)
		r.containerLine(text, at, whole || !timed)
	case strings.Contains(line, `"MESSAGE"`):
		var fields record.Fields
		gjson.Parse(line).ForEach(func(name, value gjson.Result) bool {
			if field := record.FieldNamed(name.Str); field != record.Ignored {
				fields[field] = journalValue(value)
			}
			return true
		})
		if fields == (record.Fields{}) {
			return false
		}
		r.emitFields(&fields, time.Time{})
	case strings.Contains(line, `"Output"`) && gjson.Get(line, "Output").Type == gjson.String:
		r.consoleOutput(gjson.Get(line, "Output").Raw)
	default:
		return false
	}
	return true
}

// journalValue decodes a field, which is a string, an array of bytes, or an array of strings if it repeats.
func journalValue(value gjson.Result) string {
	if !value.IsArray() {
		return value.Str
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

func (r *Reader) consoleOutput(quoted string) {
	for line := range strings.Lines(jsonString(quoted)) {
		var p prefix
		message := p.parse(clean(strings.TrimSuffix(line, "\n")), &r.clock)
		r.prefixed(&p, message)
	}
}
