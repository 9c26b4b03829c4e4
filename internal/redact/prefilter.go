package redact

import (
	"math/bits"
	"strings"
)

// hints are the words of which every place that Learn learns from has one. Each has three bytes or more, and there may be 64.
var hints = func() []string {
	words := strings.Fields(`pass pwd _pw -pw tpw dpw npw psk _pat= secret token key cred auth bearer basic sig= sig% signature
		cookie sessi licen login -user _user activation community kinit sqlplus %40 pw= pw: pin= pin: jwt hmac salt proxy=`)
	for flag := 'a'; flag <= 'z'; flag++ {
		words = append(words, " -"+string(flag))
	}
	return words
}()

// hintStarts says which hints may start with three bytes, by a hash of them: one bit for each hint.
var hintStarts = func() (table [1 << 12]uint64) {
	for i, hint := range hints {
		table[trigramSlot(uint32(hint[0])<<16|uint32(hint[1])<<8|uint32(hint[2]))] |= 1 << i
	}
	return table
}()

// trigramSlot hashes the low three bytes, whatever their case.
func trigramSlot(window uint32) uint32 { return (window<<8 | 0x20202000) * 0x9e3779b1 >> 20 }

// MayHoldSecret reports whether Learn could learn anything from text. It is cheap enough for every line of a log.
// Remove needs no such hint: it also finds the secrets that only their shape gives away.
func MayHoldSecret(text string) bool {
	if at := strings.LastIndexByte(text, '@'); at > 0 && strings.IndexByte(text[:at], ':') >= 0 {
		return true
	}
	var window uint32
	for i := range len(text) {
		window = window<<8 | uint32(text[i])
		if candidates := hintStarts[trigramSlot(window)]; candidates != 0 && i >= 2 && startsWithHint(text[i-2:], candidates) {
			return true
		}
	}
	return false
}

func startsWithHint(text string, candidates uint64) bool {
	for ; candidates != 0; candidates &= candidates - 1 {
		if hasPrefixFold(text, hints[bits.TrailingZeros64(candidates)]) {
			return true
		}
	}
	return false
}
