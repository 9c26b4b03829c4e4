package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// span is where a secret stands in a text.
type span struct {
	start, end int
	// learn is false where the place is only probably a secret's, so that a wrong guess stays local.
	learn bool
}

// shape finds secrets: the last group of its pattern that took part. Hints spare most texts the pattern.
type shape struct {
	hints   []string
	pattern func() *regexp.Regexp
	learn   bool
}

func newShape(hints, pattern string, learn bool) shape {
	return shape{strings.Split(hints, ","), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), learn}
}

const (
	secretWord = `(?:secret|token|passw(?:or)?d|passphrase|(?:api|access|private|secret|account)[_-]?key|key[_-]?(?:data|id)|secret[_-]secondary|signature)`
	// quote matches a quote at any depth of escaping.
	quote     = `\\*["']`
	lineBreak = `(?:\s|\\+[nrt])`
)

var shapes = []shape{
	newShape("private key", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z))`, false),
	newShape("private key,certificate data,public material", `(?s)(?:unknown format for private key: |Invalid certificate data: |key public material was )(.+)`, false),
	newShape("ls0tls1", `(LS0tLS1CRUdJT[A-Za-z0-9+/=]*)`, false),
	newShape("akia,asia", `((?:AKIA|ASIA)[A-Z0-9]{12,})`, true),
	newShape("eyj", `(eyJ[\w-]{8,}(?:\.[\w-]*){0,2}=*)`, true),
	newShape("ghp_,gho_,ghs_,github_pat_,_v1_,glpat-,xox,aiza,ya29.,dckr_pat_", `\b((?:gh[pos]_|github_pat_|do[por]_v1_|glpat-|xox[abp]-|AIza|ya29\.|dckr_pat_)[\w.-]{12,})`, true),
	newShape("bearer ,basic ,x-", `(?:\b[Bb]earer|\bBasic|x-(?:aws-sts(?:-v2)?|(?:gce|pki)-tpm|[a-z-]+-id)) +([\w+/.~-]*[0-9A-Z_+/.-][\w+/.~-]{7,}=*|[\w+/.~-]{16,}=*)`, true),
	newShape("authorization:", `(?i)\bauthorization: *\[?(?:bearer|basic|token) +([^\s"'\]]+)`, true),
	newShape("encoded authorization", `(?i)Encoded authorization failure message: *([\w-]+)`, true),
	newShape("@", `://[^\s/:@"]*:((?:[^\s"0-9][^\s"]*|[0-9]+(?:[^\s"/0-9][^\s"]*)?))@`, true),
	newShape("@", `://([\w.~%-]{16,})@`, true),
	newShape("proxy", `(?i)proxy=["']?[^\s/:@"]+:([^\s"/][^\s"]*)@`, true),
	newShape("sig,credential,key=", `(?i)(?:[?&;, ]|\\u0026)(?:x-amz-|x-goog-)?(?:signature|sig|credential|awsaccesskeyid)=([^\s&"'\\,]+)`, true),
	newShape("/var/cache/nodeup", `(?i)/var/cache/nodeup/\S*?_(?:x[_-]amz[_-](?:signature|security|credential)|sig|signature|token)_([\w-]+)`, false),
	newShape("x-amz-security-token,<", `(?i)(?:x-amz-security-token"?: *\[?"?|<(?:SessionToken|SecretAccessKey|SignatureProvided|CanonicalRequestBytes|StringToSignBytes)>)([\w+/=% -]{8,})`, true),
	newShape("secret,token,passw,key", `(?i)(?:^|\s)--?[\w-]*`+secretWord+` +(?:"([^"]+)"|'([^']+)'|([^\s-]\S*))`, true),
	newShape("login ", `\blogin\b.* -p *(?:"([^"]+)"|'([^']+)'|(\S+))`, true),
	newShape("curl ", `\bcurl\b.* (?:-u|--user|-U|--proxy-user)[ =]["']?[^\s:]*:([^\s"']+)`, true),
	// A key in quotes, as in JSON.
	newShape(`":`, `(?i)"(?:[\w.-]*`+secretWord+`|auth|\.dockerconfigjson)`+quote+` *: *\[?`+quote+`((?:[^"\\]|\\[^"\\])+)`, true),
	// A key that starts a line and has one word after it, as in YAML.
	newShape("secret,token,passw,key,auth", `(?im)(?:^|\\n)[ \t-]*(?:[\w.-]*`+secretWord+`|auth): +(?:`+quote+`([^"'\n]+)|([^\s\\]+) *(?:$|\\+n))`, true),
	newShape("passw,secretaccesskey,secret_access_key,sessiontoken,key-data", `(?i)(?:passw(?:or)?d|secret_?access_?key|session_?token|key-data) *: *["']?([^\s"']+)`, false),
	// A container's environment: "name: X_SECRET", then "value: ...".
	newShape("value", `(?:SECRET|TOKEN|PASSWORD|KEY)[A-Z0-9_]*(?:`+quote+`)?,?`+lineBreak+`*(?:`+quote+`)?[Vv]alue(?:`+quote+`)?: *(?:`+quote+`)?([^\s"'\\,}]+)`, true),
}

var (
	nameHints     = []string{"secret", "token", "pass", "key", "credential", "signature"}
	upperCaseName = regexp.MustCompile(`^[A-Z0-9_]*(SECRET|TOKEN|PASSW|KEY|CREDENTIAL)[A-Z0-9_]*$`)
	otherName     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + secretWord + `$`) })
)

// findSecrets returns the secrets in text, in order of their starts. They may overlap.
func findSecrets(text string) []span {
	found := append(findAssignments(text), findRandomRuns(text)...)
	lower := strings.ToLower(text)
	for _, s := range shapes {
		if !slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		for _, groups := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
			for groups[len(groups)-1] < 0 {
				groups = groups[:len(groups)-2]
			}
			found = append(found, span{groups[len(groups)-2], groups[len(groups)-1], s.learn})
		}
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	return found
}

// findAssignments finds the values in NAME=value, --flag=value and name = value.
func findAssignments(text string) []span {
	var found []span
	for at := 0; at < len(text); at++ {
		if text[at] != '=' {
			continue
		}
		nameEnd := len(strings.TrimRight(text[:at], " "))
		nameStart := nameEnd
		for nameStart > 0 && (isAlphanumeric(text[nameStart-1]) || text[nameStart-1] == '_' || text[nameStart-1] == '-') {
			nameStart--
		}
		if nameStart > 0 && nameStart < nameEnd && text[nameStart-1] == '\\' {
			nameStart++ // the n of an escaped line break
		}
		name := text[nameStart:nameEnd]
		lower := strings.ToLower(name)
		if !slices.ContainsFunc(nameHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		variable := upperCaseName.MatchString(name)
		if !variable && !otherName().MatchString(name) {
			continue
		}
		start := at + 1
		if nameEnd < at {
			start = len(text) - len(strings.TrimLeft(text[start:], " "))
		}
		start, end := valueExtent(text, text[:nameStart], start, variable)
		if value := text[start:end]; value != "" && value != "true" && value != "false" {
			isPath := strings.HasSuffix(name, "_FILE") || strings.HasSuffix(name, "_PATH") || strings.HasSuffix(name, "CREDENTIALS")
			found, at = append(found, span{start, end, !isPath}), end-1
		}
	}
	return found
}

// valueExtent finds the end of a value by how it, or the whole assignment, is quoted.
func valueExtent(text, before string, start int, variable bool) (int, int) {
	rest := text[start:]
	ends := []string{"\n", `\n`}
	unescaped := strings.TrimLeft(rest, `\`)
	switch {
	case unescaped != "" && (unescaped[0] == '"' || unescaped[0] == '\''):
		mark := rest[:len(rest)-len(unescaped)+1]
		start, rest, ends = start+len(mark), rest[len(mark):], []string{mark, "\n"}
	case strings.HasSuffix(before, `"`):
		ends = append(ends, `" `, `"`+"\n", `\" `, `",`)
	case strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&"):
		ends = append(ends, " ", "&", `"`)
	case !variable || before != "" && !strings.HasSuffix(before, "\n") && !strings.HasSuffix(before, `\n`):
		ends = append(ends, " ", "\t")
	}
	for i := range len(rest) {
		escaped := i > 0 && rest[i-1] == '\\' && rest[i] == '"'
		if !escaped && slices.ContainsFunc(ends, func(end string) bool { return strings.HasPrefix(rest[i:], end) }) {
			return start, start + i
		}
	}
	return start, len(text)
}

// An AWS secret key is 40 characters of base64.
const minRandomRun = 40

// findRandomRuns finds long stretches of random base64 that nothing names: key material, or a token in a hook's output.
func findRandomRuns(text string) []span {
	var found []span
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isBase64(text[end]) {
			end++
		}
		before := text[:start]
		isDigest := strings.HasSuffix(before, `(was "`) || strings.HasSuffix(before, `, expected "`) || strings.HasSuffix(before, "NodeupConfigHash: ")
		if end-start >= minRandomRun && looksRandom(text[start:end]) && (!isDigest || end-start != 43) {
			found = append(found, span{start: start, end: end})
		}
		start = end
	}
	return found
}

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' }

// looksRandom tells base64 from paths, CamelCase and hex by its share of capitals and how often the case changes.
func looksRandom(run string) bool {
	var upper, lower, changes int
	for i := range len(run) {
		isUpper := run[i]-'A' < 26
		if isUpper {
			upper++
		} else if run[i]-'a' < 26 {
			lower++
		}
		if i > 0 && isUpper != (run[i-1]-'A' < 26) {
			changes++
		}
	}
	return upper*5 >= len(run) && lower > 0 && changes*5 >= len(run)
}

// KeyGuard drops the lines of a private key that was printed a line at a time.
type KeyGuard struct{ inside bool }

// Hides reports whether line, the next of one stream, is key material.
func (g *KeyGuard) Hides(line string) bool {
	if g.inside && !strings.Contains(strings.TrimSpace(line), " ") {
		return true
	}
	g.inside = strings.HasSuffix(line, "PRIVATE KEY-----") && strings.Contains(line, "-----BEGIN ")
	return false
}
