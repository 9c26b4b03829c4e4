package assemble

import (
	"strings"
	"unicode/utf8"

	"nodediag/internal/logline"
)

// longestLead is the room that a viewer or a paste puts in front of a line: a namespace, a pod and a container.
const longestLead = 160

var ownHeaders = logline.NewPrefixes("level=", `time="`, `{"level"`, "panic: ")

// cutLead splits off what stands before a program's own header, as in "kops-controller F0308 19:26:10 ...".
func cutLead(text string) (lead, rest string) {
	const maxWords = 5
	words := 0
	for at, c := range []byte(text[:min(len(text), longestLead)]) {
		if c != ' ' {
			continue
		}
		if rest = text[at+1:]; logline.HasKlogHeader(rest) || ownHeaders.Start(rest) {
			return text[:at+1], rest
		}
		if words++; words == maxWords {
			break
		}
	}
	return "", text
}

// ownerNamedIn returns the one program that some words name, if they name just one.
func (a *Assembler) ownerNamedIn(words string) (owner fileOwner) {
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t:*#`'\"/()[],│", r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(words), isBreak) {
		word = strings.TrimSuffix(strings.TrimSuffix(word, ".log"), ".service")
		named := ownerOfProgram(a.options.Catalog.ComponentOfFile(word), word)
		if named.component == nil {
			named = ownerOfProgram(a.options.Catalog.ComponentOfPod(logline.Pod{Name: word}), word)
		}
		switch {
		case named.component == nil:
		case owner.component != nil && owner.component != named.component:
			return fileOwner{}
		default:
			owner = named
		}
	}
	return owner
}

// attributeByLead takes a bare line's lead for the name of its writer and drops it, if it names a program, and reports that.
func (a *Assembler) attributeByLead(line *Line, from *origin) bool {
	lead, rest := cutLead(line.Text)
	if lead == "" {
		return false
	}
	owner := a.ownerNamedIn(lead)
	if owner.component != nil {
		w := *line.Writer
		w.Component, w.Program = owner.component, owner.program
		line.Writer, line.Text = from.variant(&w), rest
	}
	return owner.component != nil
}

// isHeading matches a short line with which someone says whose log follows, such as "kube-apiserver.log:".
func isHeading(text string) bool {
	const longest = 70
	if isSentence(text) {
		return false
	}
	// Words on their own are a name, or what a viewer put in front of the next line. Indented, they are a key.
	if isName := strings.Count(strings.Trim(text, "│ "), " ") == 0 && text[0] != ' ' && !strings.ContainsAny(text, "/="); isName {
		return len(text) < longest
	}
	text = strings.TrimSpace(text)
	labelled := strings.HasSuffix(text, ":") || strings.HasSuffix(text, "**") || strings.HasPrefix(text, "#") || !strings.Contains(text, " ")
	return len(text) < longest && labelled && !strings.Contains(text, "=") && strings.Contains(strings.ToLower(text), "log")
}

// isSentence is a quick test that most lines pass and no heading does: several words, with no mark at either end.
func isSentence(text string) bool {
	isPlain := func(c byte) bool { return c > ' ' && c < utf8.RuneSelf && c != '#' && c != ':' && c != '*' }
	return isPlain(text[0]) && isPlain(text[len(text)-1]) && strings.IndexByte(text, ' ') >= 0
}
