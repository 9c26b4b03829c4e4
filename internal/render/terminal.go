package render

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"
)

const (
	// DefaultWidth is for output that goes to no terminal.
	DefaultWidth = 100
	// MaxWidth is as good as no wrapping.
	MaxWidth = 10000
)

// Terminal is what a page is laid out for. The zero value is DefaultWidth columns with no colour.
type Terminal struct {
	Width int
	Color bool
}

// TerminalOf describes a file. COLUMNS wins over a terminal's own width, and NO_COLOR over its colours.
func TerminalOf(file *os.File) Terminal {
	var t Terminal
	if fd := int(file.Fd()); term.IsTerminal(fd) {
		t.Width, _, _ = term.GetSize(fd) // zero on a serial line, which gets the default
		t.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	if columns, err := strconv.Atoi(strings.TrimSpace(os.Getenv("COLUMNS"))); err == nil && columns > 0 {
		t.Width = min(columns, MaxWidth)
	}
	return t
}

// Style is a colour or a weight, as its SGR parameters.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

// Paint returns text in a style, if the terminal has colours.
func (t Terminal) Paint(style Style, text string) string {
	if !t.Color || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
