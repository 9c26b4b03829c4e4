package redact

import (
	"net/netip"
	"strconv"
	"strings"
)

// shapeAt returns the kind and the length of the identifier that starts a word at a place and needs no context, or 0.
func shapeAt(text string, at int) (Kind, int) {
	rest := text[at:min(len(text), at+64)]
	if length := max(ipv4Length(text[:at], rest), ipv6Length(rest)); length > 0 {
		return address, length
	}
	if length := resourceIDLength(rest); length > 0 && strings.HasPrefix(rest, "i-") {
		return instance, length
	} else if length = max(length, hardwareAddressLength(text[:at], rest)); length > 0 {
		return resource, length
	}
	// A UUID has groups of four and of twelve, which may be all digits.
	if inUUID := byteAt(text, at-1) == '-' && (byteAt(text, at-6) == '-' || byteAt(text, at-15) == '-' || at >= 9 && consistsOf(text[at-9:at-1], isHex)); !inUUID {
		return account, accountLength(text[:at], rest)
	}
	return "", 0
}

// coreOf returns the part of an id that is the same in each of its spellings, and that its pseudonym replaces.
func coreOf(kind Kind, id string) string {
	if kind == account {
		return strings.NewReplacer("-", "", " ", "").Replace(id)
	}
	if len(id) > longID && consistsOf(id[len(id)-longID:], isHex) {
		return id[len(id)-longID:]
	}
	return id[strings.LastIndexByte(id, '-')+1:]
}

// ipv4Length also knows the spellings with dashes and with underscores.
func ipv4Length(before, text string) int {
	start := 0
	if hasAnyPrefix(text, "ip-", "ec2-") {
		start = strings.IndexByte(text, '-') + 1
	}
	end := skip(text, start, isDigit)
	first, separator := text[start:end], byteAt(text, end)
	if first == "" || !isSeparator(separator) {
		return 0
	}
	for range 3 {
		if byteAt(text, end) != separator {
			return 0
		}
		end = skip(text, end+1, isDigit)
	}
	if _, err := netip.ParseAddr(strings.ReplaceAll(text[start:end], string(separator), ".")); err != nil {
		return 0
	}
	// Dates and versions are written with dashes too.
	afterNumber := isDigit(byteAt(before, len(before)-2)) && byteAt(before, len(before)-1) == separator
	if separator != '.' && start == 0 && (len(first) == 1 || afterNumber && !hasAnyPrefix(text, "10", "172", "192")) {
		return 0
	}
	if bits := skip(text, min(end+1, len(text)), isDigit); separator == '.' && byteAt(text, end) == '/' && !isAlphanumeric(byteAt(text, bits)) {
		if n, err := strconv.Atoi(text[end+1 : bits]); err == nil && n <= 32 {
			return bits
		}
	}
	return end
}

// ipv6Length leaves out a colon or a port that follows. In a pod's DNS name, the colons are dashes.
func ipv6Length(text string) int {
	separator := byteAt(text, skip(text, 0, isHex))
	if separator != ':' && separator != '-' {
		return 0
	}
	run := text[:skip(text, 0, func(c byte) bool { return isHex(c) || c == separator })]
	if strings.Count(run, string(separator)) < 2 {
		return 0
	}
	run = strings.ReplaceAll(run, "-", ":")
	for _, candidate := range []string{run, strings.TrimSuffix(run, ":"), run[:strings.LastIndexByte(run, ':')]} {
		if _, err := netip.ParseAddr(candidate); err == nil && len(candidate) >= 7 {
			return len(candidate)
		}
	}
	return 0
}

func hardwareAddressLength(before, text string) int {
	const length = len("0a:1b:2c:3d:4e:5f")
	if len(text) < length || byteAt(text, length) == ':' && isHex(byteAt(text, length+1)) || len(before) > 3 && before[len(before)-4] == ':' ||
		hasAnyPrefix(text, "00:00:00", "ff:ff:ff", "ee:ee:ee") {
		return 0
	}
	for i := range length {
		if i%3 == 2 && text[i] != ':' || i%3 != 2 && !isHex(text[i]) {
			return 0
		}
	}
	return length
}

// longID is how many hexadecimal digits EC2's ids have, whatever their prefix. Older ones have eight.
const longID = 17

var shortIDPrefixes = setOf(`i vol eni vpc subnet sg lt snap vpce nat rtb igw acl fs pcx eipalloc dopt`)

// resourceIDLength knows "rtb-0c7e...", also as a disk's serial number with no dash, and the ids of IAM and of hosted zones.
func resourceIDLength(text string) int {
	word := text[:skip(text, 0, isAlphanumeric)]
	switch {
	case hasAnyPrefix(word, "AROA", "AIDA", "AIPA", "AGPA", "ANPA") && len(word) >= 20 && !has(word, isLower),
		hasAnyPrefix(word, "Z") && len(word) >= 12 && len(word) <= 32 && !has(word, isLower) && has(word, isDigit),
		len(word) == len("vol")+longID && strings.HasPrefix(word, "vol") && consistsOf(word[3:], isHex):
		return len(word)
	case byteAt(text, len(word)) != '-' || !consistsOf(word, isLower):
		return 0
	}
	end := skip(text, len(word)+1, isHex)
	if digits := end - len(word) - 1; digits == longID || digits == 8 && shortIDPrefixes[word] {
		return end
	}
	return 0
}

func accountLength(before, text string) int {
	if skip(text, 0, isDigit) == 12 {
		return 12
	}
	const dashed = len("1111-2222-3333")
	// Any three numbers may have spaces between them.
	separator := byteAt(text, 4)
	isGrouped := separator == '-' || separator == ' ' && strings.Contains(strings.ToLower(before[max(0, len(before)-16):]), "account")
	if len(text) >= dashed && isGrouped && text[9] == separator && consistsOf(text[:4]+text[5:9]+text[10:dashed], isDigit) && byteAt(text, dashed) != '-' {
		return dashed
	}
	return 0
}
