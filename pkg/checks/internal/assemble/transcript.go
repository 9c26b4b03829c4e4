package assemble

import (
	"slices"
	"strings"

	"nodediag/internal/logline"
)

// transcript follows a pasted terminal session: the last command says whose log comes after it.
type transcript struct {
	shown fileOwner
	// described is the pod that kubectl describe is printing, and name the last object that it named.
	described logline.Pod
	name      string
}

var logCommands = []string{"kubectl", "k", "journalctl", "systemctl", "tail", "head", "cat", "less", "grep", "crictl", "docker", "kops", "ssh"}

// bareCommands are known with no prompt in front.
var bareCommands = logline.NewPrefixes("kubectl ", "journalctl ", "sudo ")

// commandIn returns the words of a command that shows logs, if the line is a shell's prompt with one.
func commandIn(text string) []string {
	if !bareCommands.Start(text) {
		end := promptEnd(text)
		if end < 0 {
			return nil
		}
		text = text[end+1:]
	}
	text = strings.TrimPrefix(logline.TrimSpaces(text), "sudo ")
	if command, _, _ := strings.Cut(text, " "); !slices.Contains(logCommands, command) {
		return nil
	}
	return strings.Fields(strings.ReplaceAll(strings.Clone(text), "=", " "))
}

// promptEnd finds the sign that ends a shell's prompt of up to three words, or returns -1.
func promptEnd(text string) int {
	const longestPrompt = 100
	spaces := 0
	for i, c := range []byte(text[:min(len(text), longestPrompt)]) {
		switch {
		case c > '>': // most of a line
		case c == ' ':
			if spaces++; spaces > 2 {
				return -1
			}
		case c == '$' || c == '#' || c == '%' || c == '>':
			return i
		}
	}
	return -1
}

// tookPrompt notes what a command line or a heading is about to show, and reports whether the line was one.
func (a *Assembler) tookPrompt(text string, src *source) bool {
	switch words := commandIn(text); {
	case words != nil:
		src.transcript = transcript{shown: a.shownBy(words)}
	case isHeading(text) && a.ownerNamedIn(text).component != nil:
		src.transcript = transcript{shown: a.ownerNamedIn(strings.Clone(text))}
	default:
		return false
	}
	a.options.Discard(text)
	return true
}

func (a *Assembler) shownBy(words []string) fileOwner {
	if unit := wordAfter(words, "-u", "-fu", "-xeu", "--unit"); unit != "" {
		return fileOwner{component: a.options.Catalog.ComponentOfUnit(logline.UnitName(unit))}
	}
	namespace := wordAfter(words, "-n", "--namespace")
	for _, word := range words[1:] {
		owner := a.ownerOf(word)
		if slices.Contains(words, "logs") {
			owner = a.ownerOfPod(logline.Pod{Name: word[strings.LastIndexByte(word, '/')+1:]})
			owner.pod.Namespace = namespace
		}
		if owner.component != nil && word != namespace {
			return owner
		}
	}
	return fileOwner{}
}

func wordAfter(words []string, flags ...string) string {
	for i, word := range words[1:] {
		if slices.Contains(flags, words[i]) {
			return word
		}
	}
	return ""
}

// follow notes the object that kubectl describe is printing.
func (t *transcript) follow(text string) {
	if name, ok := strings.CutPrefix(text, "Name: "); ok {
		t.name, t.described = strings.Clone(strings.TrimSpace(name)), logline.Pod{}
	} else if namespace, ok := strings.CutPrefix(text, "Namespace: "); ok {
		t.described = logline.Pod{Namespace: strings.Clone(strings.TrimSpace(namespace)), Name: t.name}
	}
}

// overrule prefers the command's word to a guess from the line's shape, unless that shows another log to have begun.
func (t *transcript) overrule(w *Writer, k *logline.Klog) {
	switch shown := t.shown.component; {
	case t.described.Name != "" && k.File == "" && w.Component == nil:
		w.Pod = t.described
	case shown == nil || shown.HostOnly && w.InContainer:
	case w.Component == nil || w.InContainer:
		w.Component, w.Program, w.Pod = shown, t.shown.program, t.shown.pod
	}
}
