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
	case last == "license" && len(words) > 1, hasAnySuffix(last, "secret", "token", "credential", "credentials", "creds", "signature", "dockerconfigjson"),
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
		tells = tellingOf(qualifier(text[:nameStart]) + name)
	}
	if tells == saysNothing {
		return opaqueArgument(text, nameStart, nameEnd)
	}
	n := named{text: text, name: name, tells: tells, pair: pairAt(text, nameStart, nameEnd)}
	opener := byteAt(text, nameStart-1)
	inARN := opener == ':' && byteAt(text, nameEnd) == ':' && !isSpace(byteAt(text, nameEnd+1))
	if isPlaceholder(text, n.pair) || inARN {
		return span{}, false
	}
	if opener == '/' && n.link == adjacent {
		// Only a store's key is followed by its value: "kv put db/password ...".
		return span{n.start, n.end, true}, tells > suggests && containsAny(text[max(0, nameStart-80):nameStart], " put ", " set ") && isBarePassword(n.value())
	}
	if opener == '/' && n.link != assigned {
		n.tells = suggests // the name may be a file's, as in "open /etc/passwd: ..."
	}
	// On a line of its own, a value may have spaces in it.
	if n.opensLine && !n.quoted && (n.isVariable() && text[n.start-1] == '=' || n.tells == namesPassword && n.link <= labelled) {
		n.end = max(n.end, restOfLine(text, n.start))
	}
	return span{n.start, n.end, n.isSure()}, n.isSecret()
}

// qualifier returns the word that, in prose, makes one name with the next: "API key".
func qualifier(before string) string {
	for _, word := range []string{"api ", "access ", "secret ", "license ", "activation ", "auth "} {
		if hasPrefixFold(before[max(0, len(before)-len(word)):], word) {
			return word
		}
	}
	return ""
}

// named is a value with a name that says something of secrets.
type named struct {
	text, name string
	tells      telling
	pair
}

func (n *named) value() string { return n.text[n.start:n.end] }

func (n *named) isVariable() bool {
	return n.link == assigned && !has(n.name, isLower) && containsAny(n.name, "SECRET", "TOKEN", "PASSW", "KEY", "CREDENTIAL")
}

// isSetting reports whether the name is one that only a config would use, and no sentence or error code.
func (n *named) isSetting() bool {
	return strings.Contains(n.name, "_") || isLower(n.name[0]) && has(n.name, isUpper) || hasPrefixFold(n.name, "x-") ||
		strings.Contains(n.name, ".") && n.tells == namesPassword
}

// isSure reports whether the value is surely enough a secret to be removed everywhere.
func (n *named) isSure() bool {
	value := n.value()
	if n.tells == suggests {
		return !secretVerbs[n.name] && isRandom(value)
	}
	return !isPlace(value) && (n.link != adjacent || n.quoted || !consistsOf(value, isLetter))
}

// isSecret weighs a value against its name: the less the name and the link say, the more the value must.
func (n *named) isSecret() bool {
	switch {
	case n.isVariable():
		return n.tells > suggests || !isPlace(n.value())
	case n.tells == suggests:
		return looksLikeCredential(n.value()) || n.link != labelled && looksChosen(n.value())
	case n.tells == namesPassword:
		return n.isPassword()
	}
	return n.isToken()
}

func (n *named) isPassword() bool {
	value := n.value()
	if n.link == assigned || n.link != adjacent && n.quoted {
		return true
	}
	words := strings.SplitN(value, " ", 3)
	if isOrdinary(strings.Join(words[:min(len(words), 2)], " ")) || isPlace(value) {
		return false
	}
	inNetrc := strings.Contains(n.text[max(0, n.start-100):n.start], "login ")
	isWord := strings.EqualFold(n.name, "password") || n.name == "passwd" || n.name == "passphrase"
	return n.link != adjacent || n.quoted || inNetrc || len(value) >= minLearned && (!isWord || has(value, isDigit)) || isRandom(value)
}

func (n *named) isToken() bool {
	value := n.value()
	switch {
	case isPlace(value) || strings.EqualFold(n.name, "secret") && isNamespaced(value):
		return false
	case n.link == assigned || n.quoted && n.link == flagged:
		return !isOrdinaryWord(value) || strings.ContainsAny(n.name, "_-")
	case isOrdinary(value) || isErrorCode(value):
		return false
	case n.link == flagged || n.link == labelled && n.standsAsField():
		return true
	case len(value) < minLearned || strings.HasSuffix(value, ":"):
		return false
	case n.isSetting():
		return !strings.ContainsAny(strings.TrimRight(value, "="), "=(")
	case n.link == labelled:
		// In the middle of a line, a colon is more often a link in a chain of errors.
		return has(value, isDigit) || isRandom(value)
	}
	return looksLikeCredential(value) || len(value) >= 10 && has(value, isUpper) && has(value, isDigit) && consistsOf(value, isNameByte)
}

// standsAsField reports whether "name: value" is set off as data: by quotes, a line of its own, braces, or no space at all.
func (n *named) standsAsField() bool {
	inBraces := strings.IndexByte(",}", byteAt(n.text, n.end)) >= 0 && strings.Contains(n.text[max(0, n.start-200):n.start], "{")
	return n.quoted || inBraces || n.text[n.start-1] == ':' || n.opensLine && restOfLine(n.text, n.start) <= n.end+1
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
	if len(first) < 16 || switches(first) < 4 || !consistsOf(value, isNameByte) || !looksLikeCredential(value) || isCamelCase(value) {
		return span{}, false
	}
	words := wordsOf(name)
	return span{start: p.start, end: p.end}, len(words) > 0 && !idWords[words[len(words)-1]]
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
