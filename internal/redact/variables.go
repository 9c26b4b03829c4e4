package redact

import (
	"fmt"
	"strings"
)

// Variables returns a function that puts a shell variable for each identifier in a step of a fix, since a command
// with a pseudonym in it would run against nothing, or against somebody else's. Over the calls of that function,
// one variable stands for one value.
func (p *Pseudonyms) Variables() func(step string) string {
	names, counts := map[string]string{}, map[Kind]int{}
	nameOf := func(id identifier) string {
		if names[id.value] == "" {
			counts[id.kind]++
			if names[id.value] = string(id.kind); counts[id.kind] > 1 {
				names[id.value] = fmt.Sprintf("%s_%d", id.kind, counts[id.kind])
			}
		}
		return names[id.value]
	}
	return func(step string) string {
		return p.rewrite(step, func(id identifier, before string) string {
			if p.pseudonym(id) == id.value {
				return id.value
			}
			return ShellVariable(nameOf(id), before)
		})
	}
}

// ShellVariable spells a variable so that the shell refuses the command while it is unset, and takes it as one word,
// whichever quote is open at the end of before.
func ShellVariable(name, before string) string {
	word := "${" + name + ":?}"
	switch openQuote(before[strings.LastIndexByte(before, '\n')+1:]) {
	case '"':
		return word
	case '\'':
		return `'"` + word + `"'`
	}
	return `"` + word + `"`
}

// openQuote returns the quote mark that is open at the end of a line, or 0. An apostrophe inside a word opens none.
func openQuote(line string) (open byte) {
	for i := range len(line) {
		switch c := line[i]; {
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\'' && !isAlphanumeric(byteAt(line, i-1))):
			open = c
		}
	}
	return open
}
