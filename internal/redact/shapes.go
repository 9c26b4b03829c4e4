package redact

import (
	"regexp"
	"strings"

	"nodediag/internal/lazyre"
)

// pattern is a regular expression that is compiled, and tried, only for a text that has one of its hints.
type pattern struct {
	hints    []string
	compiled func() *regexp.Regexp
}

func newPattern(hints, expression string) pattern {
	return pattern{strings.Split(hints, ","), lazyre.New(expression)}
}

// find returns the extent of each match's first group. lower is text in lower case.
func (p pattern) find(text, lower string) []span {
	if !containsAny(lower, p.hints...) {
		return nil
	}
	var found []span
	for _, groups := range p.compiled().FindAllStringSubmatchIndex(text, -1) {
		found = append(found, span{start: groups[2], end: groups[3]})
	}
	return found
}

// shapes are the secrets that have a form or a frame of their own.
var shapes = []struct {
	pattern
	learn bool
}{
	{newPattern("private key", `(?s)(-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----|\z))`), false},
	{newPattern("private key,certificate data,public material", `(?s)(?:unknown format for private key: |Invalid certificate data: |key public material was )(.+)`), false},
	{newPattern("ls0tls1", `(LS0tLS1CRUdJT[A-Za-z0-9+/=]*)`), false},
	{newPattern("akia,asia,abia,acca", `((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{12,})`), false},
	{newPattern("eyj", `(eyJ[\w-]{8,}(?:\.[\w-]*){0,2}=*)`), false},
	// A password's hash, as in /etc/shadow or an htpasswd file.
	{newPattern("$", `(\$(?:[156y7]|2[abxy]|gy|apr1|argon2\w*|scrypt|pbkdf2[\w-]*)\$[\w./$=,+-]{8,})`), false},
	{newPattern("bearer ,basic ,x-aws-sts,-tpm ,-id ", `(?:\b(?i:bearer)|\bBasic|x-(?:aws-sts(?:-v2)?|(?:gce|pki)-tpm|[a-z-]+-id)) +([\w+/.~-]*[0-9A-Z_+/.-][\w+/.~-]{7,}=*|[\w+/.~-]{16,}=*)`), true},
	{newPattern("authorization", `(?i)\bauthorization["']?[:=] *[\["']*(?:bearer|basic|token|negotiate|ntlm|splunk|ssws|\w*key|aws) +([^\s"'\]\\]+)`), true},
	{newPattern("authorization", `(?i:\bauthorization)["']?[:=] *[\["']*(?:[A-Za-z-]+ )?([\w+/.~-]*\d[\w+/.~-]{11,}=*)(?:[\s"'\]]|$)`), true},
	{newPattern("cookie", `(?i)(?:cookie["']?: *[\["']*|--cookie[ =]["']?)[\w.-]+=([^"'\]\\\n]+)`), true},
	{newPattern("encoded authorization", `(?i)Encoded authorization failure message: *([\w-]+)`), true},
	{newPattern("/var/cache/nodeup", `(?i)/var/cache/nodeup/\S*?_(?:x[_-]amz[_-](?:signature|security|credential)|sig|signature|token)_([\w-]+)`), false},
	{newPattern("<signaturep,bytes>", `<(?:SignatureProvided|CanonicalRequestBytes|StringToSignBytes)>([\w+/=% -]{8,})`), true},
	{newPattern("auth=(,auth = (,auth(", `(?i)auth *=? *\(['"][^'"]*['"], *['"]([^'"]+)`), true},
	{newPattern("identified ", `(?i)\bidentified (?:with \w+ )?by ['"]([^'"]+)`), true},
	// Whoever has a webhook's URL can use it.
	{newPattern("hook,-ping", `(?i)://(?:[\w.-]*(?:hook|-ping)[\w.-]*|[\w.:-]+(?:/[\w-]+)*?/[\w-]*hooks?\w*)/(?:[a-z]+/)*((?:[\w@-]+/)*[\w@-]*\d[\w@-]{11,}(?:/[\w@-]+)*|(?:[\w@-]+/)+[\w-]{20,})`), false},
	{newPattern("/bot", `/bot(\d{6,}:[\w-]{8,})`), false},
	{newPattern("/webhooks/", `/webhooks/\d{6,}/([\w-]{8,})`), false},
	{newPattern("code=", `[?&]code=([\w%+/.-]{12,}=*)`), false},
	// nodeup quotes the files that it changes, and kubectl the Secrets that it can't apply.
	{newPattern("field changed", `(?s)Field changed "(?:Contents|Definition)" actual=(.+)`), false},
	{newPattern("data", `(?:"(?:stringD|d)ata" *: *\{|"(?:stringD|d)ata" *: *map\[|\b(?:stringD|d)ata:map\[)("?[\w.-]+"? *: *(?:"(?:[^"\\]|\\.)*"|[^"}\]])+)`), false},
}

// tokenPrefixes start the tokens of services that a node's hooks may call. Most tokens look random without their help.
var tokenPrefixes = strings.Fields(`ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- glagent- gloas- glsa_ glc_
	dop_v1_ doo_v1_ dor_v1_ xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp- AIza ya29. GOCSPX- dckr_pat_ dckr_oat_ hvs. hvb. hvr. tskey- gAAAAA
	sk_live_ sk_test_ rk_live_ whsec_ sk-ant- sk-proj- npm_ pypi- hf_ SG. dapi dp.pt. dp.st. dt0c01. NRAK- NRII- pul- sntrys_ sntryu_ shpat_ AKCp
	sha256~ AGE-SECRET-KEY- SWMTKN- K10 LTAI nvapi- xkeysib- rubygems_ PMAK- HRKU- ops_ fo1_ fm2_`)

// findShapes finds the secrets that need no name.
func findShapes(text string) []span {
	var found []span
	lower := strings.ToLower(text)
	for _, shape := range shapes {
		for _, secret := range shape.find(text, lower) {
			// A frame may hold a variable, or be prose: "Basic Authentication failed".
			if value := text[secret.start:secret.end]; !shape.learn || value[0] != '$' && !isOrdinary(value) {
				found = append(found, span{secret.start, secret.end, shape.learn})
			}
		}
	}
	for start, end := range runs(text, func(c byte) bool { return isNameByte(c) || c == '~' }) {
		if word := strings.TrimRight(text[start:end], "."); len(word) >= 16 && (hasTokenPrefix(word) || isBootstrapToken(word)) {
			found = append(found, span{start: start, end: start + len(word)})
		}
	}
	return found
}

func hasTokenPrefix(word string) bool {
	return hasAnyPrefix(word, tokenPrefixes...) && (has(word[4:], isDigit) || has(word[4:], isUpper) && has(word[4:], isLower))
}

// isBootstrapToken knows Kubernetes' bootstrap tokens: six small letters or digits, a dot, and sixteen more.
func isBootstrapToken(word string) bool {
	id, secret, _ := strings.Cut(word, ".")
	return len(id) == 6 && len(secret) == 16 && consistsOf(id+secret, isAlphanumeric) && !has(word, isUpper) && has(word, isDigit)
}
