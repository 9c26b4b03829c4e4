package redact

import "strings"

// isPlace reports whether a value is a path, a URL or an ARN, which says where a secret is and not what.
func isPlace(value string) bool {
	return (hasAnyPrefix(value, "/", "./", "~/", "arn:") || strings.Contains(value, "://")) && !isRandomBase64(value)
}

// isNamespaced reports whether a value is written as Kubernetes names an object: namespace/name.
func isNamespaced(value string) bool {
	namespace, name, _ := strings.Cut(value, "/")
	return isObjectName(namespace+"-") && name != "" && !has(name, isUpper)
}

// isObjectName reports whether a value is a name such as "default-token-x7k2p" or "vol-0a1b2c3d", by how it starts.
func isObjectName(value string) bool {
	first := skip(value, 0, isLower)
	rest := value[first:]
	return first > 0 && hasAnyPrefix(rest, "-", "/", ".", ":") && !has(value, isUpper) && (first <= 3 || isOrdinaryWord(value[:first]))
}

// isErrorCode reports whether a value is words run together, such as "EC2RoleRequestError".
func isErrorCode(value string) bool {
	value = strings.TrimRight(value, ":.")
	words := wordsOf(value)
	return len(words) > 1 && isUpper(value[0]) && isLower(value[len(value)-1]) && consistsOf(value, isAlphanumeric) && isOrdinary(strings.Join(words, " "))
}

// looksLikeCredential reports whether a value is one that nobody would write as a word, a name, a number or a time.
func looksLikeCredential(value string) bool {
	const shortest = 8
	if len(value) < shortest || isPlace(value) || isObjectName(value) || isErrorCode(value) || hasAnyPrefix(value, "sha256:", "SHA256:", "0x") ||
		strings.ContainsAny(strings.TrimRight(value, "="), " =\"({") {
		return false
	}
	if isRandom(value) {
		return true
	}
	for start, end := range runs(value, isAlphanumeric) {
		part := value[start:end]
		// Sixteen hexadecimal capitals are how apt names a repository's public key.
		isKeyID := len(part) == 16 && consistsOf(part, isHex) && !has(part, isLower)
		if has(part, isDigit) && switches(part) >= 2 && !isKeyID && (len(part) >= shortest || has(value, isUpper) && has(value, isLower)) {
			return true
		}
	}
	return false
}

// looksChosen reports whether a value has all that rules for passwords ask for, and is no path or version.
func looksChosen(value string) bool {
	return len(value) >= 10 && has(value, isUpper) && has(value, isLower) && has(value, isDigit) &&
		strings.ContainsAny(value, "-_!#*") && !strings.ContainsAny(value, ` /.:="(`)
}

// switches counts the changes between digits, capitals and small letters, but for a capital that starts a word.
// Random text has one for every two characters, and CamelCase one for five.
func switches(part string) int {
	count := 0
	for i := 1; i < len(part); i++ {
		before, c := part[i-1], part[i]
		if isDigit(before) != isDigit(c) || isLower(before) && isUpper(c) || isLower(c) && isUpper(before) && isUpper(byteAt(part, i-2)) {
			count++
		}
	}
	return count
}

// isRandom reports whether a word looks made up by a machine as a secret. Hexadecimal doesn't: logs are full of such ids.
func isRandom(word string) bool {
	var mixed []string
	var length, changes int
	for start, end := range runs(word, isAlphanumeric) {
		part := word[start:end]
		if !has(part, isUpper) || !has(part, isLower) {
			if len(part) >= 24 && switches(part) >= 5 && !consistsOf(part[8:], isHex) {
				return true
			}
			continue
		}
		mixed, length, changes = append(mixed, part), length+len(part), changes+switches(part)
	}
	joined := strings.Join(mixed, "-")
	return changes >= 4 && changes*10 >= length*3 && (length >= 16 || has(joined, isDigit)) && !isCamelCase(joined)
}

// isCamelCase reports whether two fifths of a name, such as "IPv6DualStack", are words in small letters.
func isCamelCase(name string) bool {
	readable := 0
	for start, end := range runs(name, isLower) {
		if isUpper(byteAt(name, start-1)) {
			start--
		}
		word := name[start:end]
		if len(word) >= 3 && isOrdinaryWord(word) || len(word) >= 4 && isUpper(word[0]) && isPronounceable(word) {
			readable += len(word)
		}
	}
	return readable*5 >= len(name)*2
}

func isPronounceable(word string) bool {
	vowels := 0
	for _, c := range strings.ToLower(word) {
		if strings.ContainsRune("aeiou", c) {
			vowels++
		}
	}
	return vowels*5 >= len(word)
}

// An AWS secret key is 40 characters of base64.
const minBase64 = 40

// isRandomBase64 tells a long run of base64 from paths, CamelCase and hex by its share of capitals and how often the case changes.
func isRandomBase64(run string) bool {
	var upper, changes int
	for i := range len(run) {
		if isUpper(run[i]) {
			upper++
		}
		if i > 0 && isUpper(run[i]) != isUpper(run[i-1]) {
			changes++
		}
	}
	return len(run) >= minBase64 && upper*5 >= len(run) && changes*5 >= len(run) && has(run, isLower) && consistsOf(strings.TrimRight(run, "="), isBase64)
}

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' }

// findRandom finds what nothing names but looks made up as a secret: key material, or a token in a hook's output.
func findRandom(text string) []span {
	var found []span
	for start, end := range runs(text, func(c byte) bool { return isBase64(c) || strings.IndexByte("-_~.!#$^*", c) >= 0 }) {
		if byteAt(text, start-1) == '\\' {
			start++ // the n of an escaped line break
		} else if byteAt(text, start-1) == '%' && end-start > 2 && consistsOf(text[start:start+2], isHex) {
			start += 2
		}
		if run := text[start:end]; len(run) > minLearned && !isDigest(text[:start], run) {
			for _, secret := range randomParts(run) {
				found = append(found, span{start: start + secret.start, end: skip(text, start+secret.end, func(c byte) bool { return c == '=' })})
			}
		}
	}
	return found
}

// isDigest knows the hashes of nodeup's config, which are evidence, and SSH fingerprints.
func isDigest(before, run string) bool {
	return len(run) == 43 && hasAnySuffix(strings.TrimRight(before, `\"`), "(was ", ", expected ", "NodeupConfigHash: ", "SHA256:")
}

func randomParts(run string) []span {
	var found []span
	for start, end := range runs(run, isBase64) {
		if isRandomBase64(run[start:end]) {
			found = append(found, span{start: start, end: end})
		}
	}
	// A path has the random names of temporary files in it.
	shortest := minLearned
	if strings.HasPrefix(run, "/") || strings.HasPrefix(run, "tmp.") {
		shortest = 20
	}
	for start, end := range runs(run, func(c byte) bool { return c != '/' && c != '.' }) {
		if word := run[start:end]; len(word) > shortest && isRandom(word) && !strings.HasPrefix(word, "systemd-private-") {
			found = append(found, span{start: start, end: end})
		}
	}
	// Outside a path, slashes are the secret's own.
	if len(found) > 0 && shortest == minLearned && !strings.Contains(run, ".") {
		return []span{{start: 0, end: len(run)}}
	}
	return found
}
