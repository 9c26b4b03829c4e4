package redact

import (
	"cmp"
	"path"
	"strings"
)

// passwordFlags are the one-letter flags that take a password, by how a program's or a subcommand's name starts.
// Any other program's are known only by what their values look like.
var passwordFlags = map[string]string{
	"login": "p", "sshpass": "p", "useradd": "p", "usermod": "p", "groupadd": "p", "mongo": "p", "redis-cli": "a", "valkey-cli": "a",
	"ldap": "w", "ipmitool": "P", "zip": "P", "unzip": "P", "sqlcmd": "P", "mosq": "P", "openssl": "kK", "snmp": "cAX", "nsupdate": "y",
}

// attachedPassword lists the programs whose -p takes a password only with no space after it.
var attachedPassword = []string{"mysql", "mariadb", "7z", "rar", "unrar"}

// otherCommands have a -p of their own, and may follow one of those in a line.
var otherCommands = setOf(`mkdir cp install ssh scp sftp rsync systemctl`)

// passwordPlaces says which argument is the password, flags aside, after a program or a subcommand that takes one bare.
var passwordPlaces = map[string]int{
	"htpasswd": 3, "add_user": 2, "change_password": 2, "authenticate_user": 2, "wpa_passphrase": 2,
	"vault login": 1, "operator unseal": 1, "pro attach": 1, "ua attach": 1, "canonical-livepatch enable": 1,
}

// secretFlags have names that say nothing, but take a secret after a certain program or subcommand.
var secretFlags = map[string]string{"put-parameter": "--value", "secret": "--from-literal", "amazon-ssm-agent": "-code"}

// argument is a word of a command, which may be written as a list.
type argument struct {
	// at is where it starts, with its quote.
	at   int
	text string
}

func argumentsOf(line string) []argument {
	var all []argument
	for at := 0; at < len(line); at++ {
		if at = skip(line, at, func(c byte) bool { return c == ' ' || c == '[' || c == ',' }); at == len(line) {
			break
		}
		end := at
		for end < len(line) && line[end] != ' ' && (line[end] != ',' || !isQuote(line[end-1])) {
			end++
		}
		all = append(all, argument{at, strings.Trim(line[at:end], "\"'`[](),")})
		at = end
	}
	return all
}

// findInCommands finds the secrets that a command takes by their position, or by a flag too short to name them.
func findInCommands(text string) []span {
	var found []span
	for start, end := range runs(text, func(c byte) bool { return c != '\n' }) {
		if line := text[start:end]; containsAny(line, " -", `"-`, "'-", "|", "<<<", "pass", "_user", " login", "unseal", "attach", "livepatch") {
			for _, secret := range append(findInArguments(line), findPiped(line)...) {
				if !isPlaceholder(line, pair{link: flagged, start: secret.start, end: secret.end}) {
					found = append(found, span{start + secret.start, start + secret.end, secret.learn})
				}
			}
		}
	}
	return found
}

// command is what is known of the command that an argument belongs to.
type command struct {
	passwordFlags string
	secretFlag    string
	attached      bool
	// last is the word before this one, flags aside.
	last string
	// passwordIn counts down the arguments to a bare password.
	passwordIn int
}

func (c *command) notice(word string) {
	if word == "&&" || word == "||" || word == "|" || strings.HasSuffix(word, ";") || otherCommands[word] {
		*c = command{}
		return
	}
	program := path.Base(word[strings.LastIndexByte(word, '=')+1:])
	// An argument may be named as the program is: htpasswd -b /etc/htpasswd.
	c.passwordIn = cmp.Or(max(c.passwordIn-1, 0), passwordPlaces[program], passwordPlaces[c.last+" "+program])
	c.last, c.secretFlag = program, cmp.Or(secretFlags[program], c.secretFlag)
	c.attached = c.attached || hasAnyPrefix(program, attachedPassword...)
	for name, flags := range passwordFlags {
		if strings.HasPrefix(program, name) && program != "loginctl" && !strings.Contains(program, ".") {
			c.passwordFlags = flags
		}
	}
}

func findInArguments(line string) []span {
	var found []span
	var c command
	arguments := argumentsOf(line)
	for i, a := range arguments {
		next := len(line)
		if i+1 < len(arguments) {
			next = arguments[i+1].at
		}
		switch {
		case len(a.text) > 1 && a.text[0] == '-':
			if secret, ok := c.secretOf(line, a, next); ok {
				found = append(found, secret)
			}
		case c.passwordIn == 1:
			start, end, _ := valueAt(line, a.at)
			if c = (command{}); isBarePassword(line[start:end]) {
				found = append(found, span{start, end, MayHoldSecret(line)})
			}
		default:
			c.notice(a.text)
		}
	}
	return found
}

// isBarePassword tells a password from a word of a sentence ("vault login failed:"), a file and a setting.
func isBarePassword(value string) bool {
	return !isOrdinary(value) && !isPlace(value) && !strings.Contains(strings.TrimRight(value, "="), "=") && !strings.HasSuffix(value, ":")
}

// secretOf returns the secret that a flag takes, attached or at the place next.
func (c *command) secretOf(line string, flag argument, next int) (span, bool) {
	name, _, hasValue := strings.Cut(flag.text, "=")
	at := flag.at + strings.IndexByte(line[flag.at:], '-')
	letter, attached := name[len(name)-1], false
	switch {
	case name[min(1, len(name)-1)] == '-' || name == c.secretFlag:
		if letter = 0; hasValue {
			next = at + len(name) + 1
		}
	case !consistsOf(flag.text[1:], isLetter) || len(name) > 5 || len(name) > 2 && c.attached:
		if letter, next, attached = name[1], at+2, true; hasValue && len(name) == 2 {
			next++
		}
	}
	start, end, _ := valueAt(line, min(next, len(line)))
	value := line[start:end]
	switch {
	case name == c.secretFlag:
		return span{start + strings.IndexByte(strings.TrimRight(value, "="), '=') + 1, end, MayHoldSecret(line)}, !isPlace(value)
	case letter == 'p' && c.attached:
		return span{start, end, true}, attached
	case strings.IndexByte(c.passwordFlags, letter) >= 0:
		return span{start, end, true}, !isPlace(value)
	case strings.IndexByte("uUa", letter) >= 0 && strings.ContainsAny(value, ":%") || letter == 'u' && strings.Contains(line, "lftp") ||
		hasAnySuffix(name, "-user", "-username", "-login"):
		user := strings.IndexAny(value, ":%,") + 1
		return span{start + user, end, true}, user > 0 && isPasswordOf(value[:user-1], value[user:])
	}
	return span{start, end, has(value, isUpper)}, strings.IndexByte("pPwakKts", letter) >= 0 && !strings.ContainsAny(value, "/:") &&
		(looksLikeCredential(value) || looksChosen(value)) && (!attached || letter == 'p')
}

// isPasswordOf tells user:password from an owner and a group, a Kubernetes user, a URL, a host with its port, and ${NAME:?}.
func isPasswordOf(user, rest string) bool {
	isNumber := len(rest) < minLearned && consistsOf(rest, isDigit)
	return rest != user && !strings.HasPrefix(rest, "?}") && user != "system" && !isNumber && !strings.HasPrefix(rest, "//") && rest != "nogroup" && rest != "root"
}

// findPiped finds what is fed to a program that reads a password from its standard input.
func findPiped(line string) []span {
	if !containsAny(line, "stdin", "passwd", " login", "kinit", "sudo -S", "cryptsetup", "-token", "passphrase", "realm join") {
		return nil
	}
	if at := strings.Index(line, "<<<"); at >= 0 {
		start, end, _ := valueAt(line, skipBlanks(line, at+3))
		return []span{{start, end, true}}
	}
	var found []span
	start := -1
	for _, a := range argumentsOf(line) {
		switch pipe := strings.IndexByte(a.text, '|'); {
		case hasAnySuffix(a.text, "echo", "printf"):
			start = 0
		case a.text == "&&" || a.text == "||" || a.text == ">" || a.text == ">>":
			start = -1
		case start == 0 && pipe != 0 && !hasAnyPrefix(a.text, "-", "%s"):
			start = a.at
			fallthrough
		case start > 0:
			if pipe >= 0 {
				found, start = append(found, piped(line, start, a.at+strings.IndexByte(line[a.at:], '|'))), -1
			}
		}
	}
	return found
}

// piped narrows echo's arguments to what is inside their quotes, and for chpasswd to what follows the user.
func piped(line string, start, end int) span {
	end = start + len(strings.TrimRight(line[start:end], ` "'\`))
	start = min(end, skip(line, start, func(c byte) bool { return isQuote(c) || c == '\\' }))
	if strings.Contains(line[end:], "chpasswd") {
		start += strings.IndexByte(line[start:end], ':') + 1
	}
	return span{start, end, true}
}
