package redact

import "strings"

// maxUserinfo bounds the search back from an @.
const maxUserinfo = 300

// findInAddresses finds the password in user:password@host, with a scheme or without. What is logged is often the URL
// that a parser refused, so the password may have any character in it.
func findInAddresses(text string) []span {
	var found []span
	for at := range len(text) {
		if text[at] != '@' || !isHostAfterAt(text[at+1:]) {
			continue
		}
		from := max(0, at-maxUserinfo)
		from += strings.LastIndexAny(text[from:at], "\"\n") + 1
		start := passwordInURL(text[from:at])
		if start < 0 {
			start = passwordInWord(text[from:at])
		}
		if start >= 0 && !isPlaceholder(text, pair{start: from + start, end: at, quoted: true}) {
			found = append(found, span{from + start, at, true})
		}
	}
	return found
}

// isHostAfterAt tells a host from the other things that follow an @: a digest, a version, a unit's instance, a URL.
func isHostAfterAt(rest string) bool {
	host := rest[:skip(rest[:min(len(rest), maxUserinfo)], 0, isNameByte)]
	isVersion := len(host) > 1 && host[0] == 'v' && isDigit(host[1])
	return (host != "" || hasAnyPrefix(rest, "[", "/", "$")) && !isVersion && !hasAnyPrefix(rest, "sha256:", "sha512:", "v/") &&
		!hasAnySuffix(strings.TrimRight(host, "."), ".service", ".socket", ".slice", ".journal") && !strings.HasPrefix(rest[len(host):], "://")
}

// passwordInURL returns where the password starts in a text that ends before an @, or -1.
func passwordInURL(before string) int {
	scheme := strings.LastIndex(before, "://")
	if scheme < 0 {
		return -1
	}
	userinfo := before[scheme+3:]
	user, password, hasPassword := strings.Cut(userinfo, ":")
	switch {
	case strings.ContainsAny(user, "/ []"):
		return -1
	case !hasPassword && len(user) >= 16 && !strings.Contains(user, "@") && !isOrdinary(user):
		return scheme + 3 // a token in the user's place
	case !hasPassword || password == "":
		return -1
	}
	// The colon may instead be a port's, or end the URL in a sentence.
	port := skip(password, 0, isDigit)
	afterPort := byteAt(password, port)
	isPort := port > 0 && port <= 5 && (strings.Contains(user, ".") && !strings.Contains(user, "@") && port < len(password) || strings.HasSuffix(password, "/"))
	if isPort && !isAlphanumeric(afterPort) || strings.Contains(password, " ") && (!isAlphanumeric(afterPort) || strings.Count(password, " ") > 4) {
		return -1
	}
	// The address may be whole, with somebody's e-mail address later in the line.
	if at := strings.IndexByte(password, '@'); at >= 0 && strings.Contains(password[at:], " ") {
		return -1
	}
	return len(before) - len(password)
}

// passwordInWord is passwordInURL for an address with no scheme, such as a database's or a proxy's.
func passwordInWord(before string) int {
	word := before[strings.LastIndexAny(before, " '")+1:]
	if name, value, isAssignment := strings.Cut(word, "="); isAssignment && !strings.Contains(name, ":") {
		word = value
	}
	user, password, _ := strings.Cut(word, ":")
	if containsAny(before, "sqlplus ", "jdbc:oracle:") {
		user, password, _ = strings.Cut(word, "/")
	}
	if password == "" || strings.Contains(user, "/") || strings.HasPrefix(password, "//") || isOrdinary(password) ||
		hasAnySuffix(user, "arn", "system", "mailto", "serviceAccount", "sha256") {
		return -1
	}
	return len(before) - len(password)
}
