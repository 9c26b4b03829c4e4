package redact

import (
	"slices"
	"strings"
)

// telling is how surely a name says that its value is a secret.
type telling int

const (
	saysNothing telling = iota
	// suggests is a name such as "key" or "token_ttl", whose value is a secret only if it looks like one.
	suggests
	// namesToken is the name of something that a machine makes up.
	namesToken
	// namesPassword is the name of something that a person may choose, so that it may look like anything.
	namesPassword
)

var (
	// afterWords may follow the telling word in a name without changing what it is.
	afterWords = setOf(`primary secondary data value val b base string str hash plain plaintext raw hex enc old new prod v`)
	// publicKeys are the words before "key" that make it no secret.
	publicKeys = setOf(`public pub host label taint topology cache sort partition object map index gpg foreign annotation tag
		invalid missing duplicate unknown expected`)
	// secretVerbs take a credential as their argument.
	secretVerbs = setOf(`echo printf attach unseal activate enrol enroll register`)
)

func tellingOf(name string) telling {
	words := wordsOf(name)
	for len(words) > 1 && (afterWords[words[len(words)-1]] || words[len(words)-1] == "id" && hasAnySuffix(words[len(words)-2], "key", "secret")) {
		words = words[:len(words)-1]
	}
	joined := strings.Join(words, "")
	if joined == "" {
		return saysNothing
	}
	switch last := words[len(words)-1]; {
	case hasAnySuffix(joined, "password", "passwd", "passphrase", "passcode"):
		return namesPassword
	case joined == "pass", joined == "pwd", joined == "oldpwd":
		return namesToken // also a test's result, and the shell's folder
	case hasAnySuffix(last, "pass", "pwd", "pw", "psk") && last != "bypass":
		return namesPassword
	case hasAnySuffix(last, "secret", "token", "credential", "credentials", "creds", "signature", "dockerconfigjson"),
		slices.Contains([]string{"auth", "sig", "jwt", "pat", "pin", "cred"}, last):
		return namesToken
	case strings.HasSuffix(joined, "key") && joined != "key":
		if before := wordsOf(strings.TrimSuffix(strings.Join(words, " "), "key")); publicKeys[before[len(before)-1]] {
			return saysNothing
		}
		return namesToken
	case containsAny(joined, "key", "secret", "token", "passw", "cred", "licen", "session", "hmac", "salt", "activation", "community", "login"):
		return suggests
	}
	return saysNothing
}

// findNamed finds the values whose names say that they are secrets.
func findNamed(text string) []span {
	var found []span
	for start, end := range runs(text, isNameByte) {
		// Looking at each name inside a long value that is taken already would take quadratic time.
		if len(found) > 0 && found[len(found)-1].end-end > 200 {
			continue
		}
		if secret, ok := secretAfter(text, start, end); ok {
			found = append(found, secret)
		}
	}
	return found
}

func secretAfter(text string, nameStart, nameEnd int) (span, bool) {
	name, tells := text[nameStart:nameEnd], saysNothing
	switch {
	case secretVerbs[name]:
		tells = suggests
	case !strings.HasSuffix(name, ".") && MayHoldSecret(text[nameStart:min(nameEnd+1, len(text))]):
		tells = tellingOf(name)
	}
	if tells == saysNothing {
		return opaqueArgument(text, nameStart, nameEnd)
	}
	p := pairAt(text, nameStart, nameEnd)
	value, opener := text[p.start:p.end], byteAt(text, nameStart-1)
	variable := p.link == assigned && !has(name, isLower) && containsAny(name, "SECRET", "TOKEN", "PASSW", "KEY", "CREDENTIAL")
	inARN := opener == ':' && byteAt(text, nameEnd) == ':' && !isSpace(byteAt(text, nameEnd+1))
	if isPlaceholder(text, p) || inARN {
		return span{}, false
	}
	if opener == '/' && p.link != assigned {
		tells = suggests // the name may be a file's, as in "open /etc/passwd: ..."
	}
	// On a line of its own, a value may have spaces in it.
	if p.opensLine && !p.quoted && (variable && text[p.start-1] == '=' || tells == namesPassword && p.link <= labelled && opener != '<') {
		p.end = max(p.end, restOfLine(text, p.start))
		value = text[p.start:p.end]
	}
	learn := !isPlace(value) && (tells > suggests || !secretVerbs[name] && has(value, isUpper) && looksLikeCredential(value))
	return span{p.start, p.end, learn}, variable && (tells > suggests || !isPlace(value)) || isSecret(text, name, tells, p)
}

// idWords end the names of values that are opaque but no secret.
var idWords = setOf(`id ids uid uuid name hash sha sum digest checksum commit revision version tag ref container sandbox pod volume
	subscription tenant project account client fingerprint etag selector`)

// opaqueArgument takes a long opaque value for a secret if a flag or a URL's query passes it, whatever its name but an id's.
func opaqueArgument(text string, nameStart, nameEnd int) (span, bool) {
	name, opener := text[nameStart:nameEnd], byteAt(text, nameStart-1)
	if name[0] != '-' && opener != '?' && opener != '&' {
		return span{}, false
	}
	p := pairAt(text, nameStart, nameEnd)
	value := text[p.start:p.end]
	first := value[:skip(value, 0, isAlphanumeric)]
	if len(first) < 16 || switches(first) < 4 || !consistsOf(value, isNameByte) || !looksLikeCredential(value) {
		return span{}, false
	}
	words := wordsOf(name)
	return span{start: p.start, end: p.end}, len(words) > 0 && !idWords[words[len(words)-1]]
}

// isSecret weighs a value against its name: the less the name and the link say, the more the value must.
func isSecret(text, name string, tells telling, p pair) bool {
	value := text[p.start:p.end]
	endsLine := p.opensLine && restOfLine(text, p.start) <= p.end+1
	switch {
	case tells == namesPassword && (p.link == assigned || p.link != adjacent && p.quoted):
		return true
	case tells == namesPassword && p.link != adjacent:
		words := strings.SplitN(value, " ", 3)
		return !isOrdinary(strings.Join(words[:min(len(words), 2)], " ")) && !isPlace(value)
	case tells == namesPassword:
		inNetrc := strings.Contains(text[max(0, p.start-100):p.start], "login ") && !isOrdinary(value)
		return inNetrc || len(value) >= minLearned && has(value, isDigit) && !isPlace(value) || isRandom(value)
	case tells == suggests || p.link == adjacent:
		return looksLikeCredential(value)
	case isPlace(value) || strings.EqualFold(name, "secret") && isNamespaced(value):
		return false
	case p.link == assigned || p.quoted && p.link == flagged:
		return !isOrdinaryWord(value) || strings.ContainsAny(name, "_-")
	case p.link == flagged || endsLine || p.quoted || text[p.start-1] == ':':
		return !isOrdinary(value) && !isErrorCode(value)
	}
	// In the middle of a line, a colon is more often a link in a chain of errors.
	return len(value) >= minLearned && !strings.HasSuffix(value, ":") && (has(value, isDigit) && !isErrorCode(value) || isRandom(value))
}

var placeholders = setOf(`true false null nil none <nil> <none> yes no on off redacted <redacted> [redacted`)

// isPlaceholder reports whether what follows a name is no value at all: nothing, a switch, a variable, or more structure.
func isPlaceholder(text string, p pair) bool {
	value := text[p.start:p.end]
	variable := strings.TrimPrefix(value, "$")
	return strings.Trim(value, "*x.?|-:") == "" || placeholders[strings.ToLower(value)] || strings.HasPrefix(text[p.start:], Mask) ||
		hasAnyPrefix(value, "${", "$(", "{{") || variable != value && !has(variable, isLower) && consistsOf(variable, isNameByte) ||
		!p.quoted && (hasAnyPrefix(value, `{"`, `{\`, "&", "map[", "--") || value == "{" || p.link >= flagged && value[0] == '-') ||
		value[0] == '<' && strings.HasSuffix(value, ">")
}
