// Package record holds the entry type that every log form is read into.
package record

import (
	"bytes"
	"strings"
	"time"

	"nodediag/internal/logline"
)

// Entry is one log line. A field that the log doesn't give is zero.
type Entry struct {
	// Source names the file or journal that the entry came from.
	Source string `json:"source"`
	// Time is in UTC.
	Time time.Time `json:"time,omitzero"`
	// YearGuessed says that the log has no year, so that Time has the latest that fits the file's modification time.
	YearGuessed bool `json:"year_guessed,omitempty"`
	// ZoneGuessed says that the log gives no zone, so that Time is its wall clock read as UTC.
	ZoneGuessed bool `json:"zone_guessed,omitempty"`
	// Monotonic is the time since boot.
	Monotonic time.Duration `json:"monotonic,omitempty"`
	// Boot is the same for all entries of one boot: its id or, where the log has none, a name that holds a space.
	Boot string `json:"boot,omitempty"`
	Host string `json:"host,omitempty"`
	// Machine tells hosts apart where their names may not: the journal's machine id, an instance's id, or a tool's label.
	// It is set only with Options.Machines.
	Machine string `json:"-"`
	// Unit wrote the entry or, when Identifier is "systemd", is what the entry is about.
	Unit       string `json:"unit,omitempty"`
	Identifier string `json:"identifier,omitempty"`
	PID        int    `json:"pid,omitempty"`
	// Message may share memory with a large read buffer: clone it to keep it for long.
	Message string `json:"message"`
	// Repeats counts further copies that were folded into this entry.
	Repeats int `json:"repeats,omitempty"`
}

// Gap is a part of a log that could not be read.
type Gap struct {
	Text string
	// Until is the latest time that the lost entries can have; zero if unknown.
	Until time.Time
}

// Field is one of the journal fields that an Entry is made from.
type Field uint8

// Ignored stands for every field that is not listed here.
const (
	Ignored Field = iota
	Message
	hostname
	ownUnit
	subjectUnit
	identifier
	command
	pid
	syslogPID
	realtime
	monotonic
	bootID
	fieldCount
)

// FieldNamed returns the Field for a journal field's name.
func FieldNamed(name string) Field {
	switch name {
	case "MESSAGE":
		return Message
	case "_HOSTNAME":
		return hostname
	case "_SYSTEMD_UNIT":
		return ownUnit
	case "UNIT":
		return subjectUnit
	case "SYSLOG_IDENTIFIER":
		return identifier
	case "_COMM":
		return command
	case "_PID":
		return pid
	case "SYSLOG_PID":
		return syslogPID
	case "__REALTIME_TIMESTAMP":
		return realtime
	case "__MONOTONIC_TIMESTAMP":
		return monotonic
	case "_BOOT_ID":
		return bootID
	}
	return Ignored
}

// CutField splits a journal's NAME=value. It leaves out the value of an Ignored field.
func CutField(payload []byte) (field Field, value []byte, ok bool) {
	if message, found := CutMessage(payload); found {
		return Message, message, true
	}
	name, value, ok := bytes.Cut(payload, []byte("="))
	if field = FieldNamed(string(name)); field == Ignored {
		value = nil
	}
	return field, value, ok
}

// CutMessage is CutField for the commonest field.
func CutMessage(payload []byte) (message []byte, found bool) {
	const name = "MESSAGE="
	if len(payload) < len(name) || string(payload[:len(name)]) != name {
		return nil, false
	}
	return payload[len(name):], true
}

// Fields collects the values of one journal entry.
type Fields [fieldCount]string

// WriterFields are the unit that wrote an entry, and its syslog identifier.
var WriterFields = [2]Field{ownUnit, identifier}

// Fill sets everything in e but Source.
func (f *Fields) Fill(e *Entry) {
	e.Message, e.Host, e.Boot = f[Message], f[hostname], f[bootID]
	e.Identifier, e.Unit = f[identifier], f[ownUnit]
	if e.Identifier == "" {
		e.Identifier = f[command]
	}
	if e.PID, _ = logline.Number(f[pid]); e.PID == 0 {
		e.PID, _ = logline.Number(f[syslogPID])
	}
	// Between fork and exec, systemd's child reports as "(name)".
	if f[subjectUnit] != "" && (e.Identifier == "systemd" || strings.HasPrefix(e.Identifier, "(")) {
		e.Identifier, e.Unit = "systemd", f[subjectUnit]
	}
	e.Time = time.Time{}
	if micros, _ := logline.Number(f[realtime]); micros > 0 {
		e.Time = Micros(uint64(micros))
	}
	micros, _ := logline.Number(f[monotonic])
	e.Monotonic = time.Duration(micros) * time.Microsecond
}

// Micros converts a journal timestamp. One past the year 9999, which JSON can't hold, gives the zero time.
func Micros(micros uint64) time.Time {
	const year10000 = 253402300800e6
	if micros >= year10000 {
		return time.Time{}
	}
	return time.UnixMicro(int64(micros)).UTC()
}
