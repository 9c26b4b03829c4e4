package catalog

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"nodediag/internal/lazyre"
	"nodediag/internal/redact"
)

// values fill the {placeholders} of advice.
type values map[string]string

var (
	// A placeholder is {name}, or {name or some words} with what to say if it isn't known.
	placeholder = lazyre.New(`\{([a-z_]+)(?: or ([^{}\n]*))?\}`)
	shellSafe   = lazyre.New(`^[A-Za-z0-9/][A-Za-z0-9._:/@=+,%-]{0,300}$`)
)

// offer sets a value that isn't set yet. It may come from a log, so it is taken only if a shell would leave it alone.
func (v values) offer(name, value string) {
	if v[name] == "" && shellSafe().MatchString(value) {
		v[name] = value
	}
}

// capture offers what the expressions' named groups find. The first expression to have a value wins, then the first text.
func (v values) capture(expressions []*regexp.Regexp, texts []string) {
	for _, expression := range expressions {
		for _, text := range texts {
			for i, value := range expression.FindStringSubmatch(text) {
				if name := expression.SubexpNames()[i]; name != "" {
					v.offer(name, value)
				}
			}
		}
	}
}

// fill replaces every placeholder. One that isn't known becomes a variable that a shell refuses to leave unset.
func (v values) fill(text string) (filled string, whole bool) {
	var out strings.Builder
	whole = true
	for {
		at := placeholder().FindStringSubmatchIndex(text)
		if at == nil {
			return out.String() + text, whole
		}
		out.WriteString(text[:at[0]])
		switch name := text[at[2]:at[3]]; {
		case strings.HasSuffix(text[:at[0]], "%"), strings.HasSuffix(text[:at[0]], "$"):
			out.WriteString(text[at[0]:at[1]]) // curl's or the shell's own
		case v[name] != "":
			out.WriteString(v[name])
		case at[4] >= 0:
			out.WriteString(text[at[4]:at[5]])
		default:
			whole = false
			out.WriteString(variable(name, out.String()))
		}
		text = text[at[1]:]
	}
}

// fillKnown leaves a placeholder alone if it has neither a value nor words of its own.
func (v values) fillKnown(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(one string) string {
		if filled, whole := v.fill(one); whole {
			return filled
		}
		return one
	})
}

// describe lists the values that a step gives to shared steps.
func (v values) describe(with map[string]string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(with)) {
		value, _ := v.fill(v[name])
		parts = append(parts, strings.TrimSpace(value))
	}
	if parts == nil {
		return ""
	}
	return " with " + strings.Join(parts, ", ")
}

// takenNames are set already in a shell, or after /etc/os-release is read, and so would pass for the value.
var takenNames = strings.Fields("PATH HOST HOSTNAME USER USERNAME LOGNAME HOME SHELL PWD UID GID GROUPS PPID TERM LANG MAIL EDITOR DISPLAY " +
	"COLUMNS LINES SECONDS RANDOM PROMPT REPLY ENV IFS TMPDIR NAME ID VERSION")

// variable returns the shell's word for an unknown value, to follow the text before it.
func variable(name, before string) string {
	name = strings.ToUpper(name)
	if slices.Contains(takenNames, name) {
		name += "_NAME"
	}
	return redact.ShellVariable(name, before)
}
