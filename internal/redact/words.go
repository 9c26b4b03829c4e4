package redact

import (
	_ "embed"
	"strings"
	"sync"
)

// wordList has the words of error messages and of nodediag's own reports, and what people call a machine by its job.
//
//go:embed words.txt
var wordList string

var ordinaryWords = sync.OnceValue(func() map[string]bool { return setOf(wordList) })

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// isOrdinaryWord reports whether a word is on the list, as it is or with a common ending.
func isOrdinaryWord(word string) bool {
	word, list := strings.ToLower(word), ordinaryWords()
	for _, ending := range []string{"", "s", "es", "d", "ed", "ing", "ly"} {
		if stem, ends := strings.CutSuffix(word, ending); ends && list[stem] && (ending == "" || len(stem) > 2) {
			return true
		}
	}
	return false
}

// isOrdinary reports whether text is ordinary words and nothing else. Replacing it everywhere would garble a report.
func isOrdinary(text string) bool {
	for start, end := range runs(text, func(c byte) bool { return isAlphanumeric(c) || c >= 0x80 }) {
		if !isOrdinaryWord(text[start:end]) {
			return false
		}
	}
	return true
}

// wordsOf splits a name such as "S3_ACCESS_KEY", "x-api-key" or "IAMRoleName" into its words, in lower case, without digits.
func wordsOf(name string) []string {
	var words []string
	for start, end := range runs(name, isLetter) {
		for at := start + 1; at <= end; at++ {
			if at == end || isUpper(name[at]) && (isLower(name[at-1]) || isLower(byteAt(name, at+1))) {
				words, start = append(words, strings.ToLower(name[start:at])), at
			}
		}
	}
	return words
}
