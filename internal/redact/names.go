package redact

import "strings"

const (
	minName = 3
	maxName = 253
	// maxNames bounds the memory. Shapes such as addresses and domain names have no limit.
	maxNames = 100000
)

// nameSet finds known names in a text, in any case, and with any of . - _ for any other.
type nameSet struct {
	byFolded map[string]knownName
	// longest has the length of the longest name under its first minName bytes.
	longest map[string]int
}

type knownName struct {
	kind Kind
	name string
}

// fold keeps every byte in its place.
func fold(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if isUpper(c) {
			folded[i] = c | 0x20
		} else if isSeparator(c) {
			folded[i] = '.'
		}
	}
	return string(folded)
}

func (s *nameSet) kindOf(name string) Kind { return s.byFolded[fold(name)].kind }

func (s *nameSet) add(kind Kind, name string) {
	if s.byFolded == nil {
		s.byFolded, s.longest = map[string]knownName{}, map[string]int{}
	}
	if folded := fold(name); len(s.byFolded) < maxNames {
		s.byFolded[folded] = knownName{kind, strings.Clone(name)}
		s.longest[folded[:minName]] = max(s.longest[folded[:minName]], len(folded))
	}
}

// find calls found with the longest name at each place that isEdge lets one start and end at.
func (s *nameSet) find(text string, isEdge func(text string, at int) bool, found func(identifier)) {
	if len(s.byFolded) == 0 {
		return
	}
	folded := fold(text)
	for start := 0; start+minName <= len(text); start++ {
		if !isEdge(text, start) {
			continue
		}
		for end := min(len(text), start+s.longest[folded[start:start+minName]]); end > start; end-- {
			if !isEdge(text, end) {
				continue
			}
			if known, ok := s.byFolded[folded[start:end]]; ok {
				found(identifier{start: start, end: end, kind: known.kind, name: known.name})
				start = end - 1
				break
			}
		}
	}
}

func isWordEdge(text string, at int) bool {
	return !isAlphanumeric(byteAt(text, at-1)) || !isAlphanumeric(byteAt(text, at))
}

// isPartEdge also lets a name end inside "acme01" and "AcmeRole".
func isPartEdge(text string, at int) bool {
	before, c := byteAt(text, at-1), byteAt(text, at)
	return isWordEdge(text, at) || isDigit(before) != isDigit(c) || isLower(before) && isUpper(c)
}

// Add makes a name an identifier wherever it shows. An ordinary word, such as a host called "proxy", identifies nobody.
func (p *Pseudonyms) Add(kind Kind, name string) {
	name = strings.ToLower(strings.Trim(name, ".-_"))
	if len(name) < minName || len(name) > maxName {
		return
	}
	// A fix has its own variable for the cluster, so that kind wins.
	if known := p.named.kindOf(name); known == kind || known != "" && kind != Cluster {
		return
	}
	if isOrdinaryWord(name) || isCommonName(name) || strings.ContainsAny(name, "$<: ") || !has(name, isLetter) && len(name) < minLearned {
		return
	}
	// A name that is an address or an id, or is built on the cluster's, is found by that.
	if _, length := shapeAt(name, 0); length > 0 && (length == len(name) || name[length] == '.') || kind != Cluster && kind != bucket && p.isBuiltOnCluster(name) {
		return
	}
	p.named.add(kind, name)
	p.addOwnerOf(name)
	// An organisation starts the names of its buckets and clusters with its own.
	if first := name[:skip(name, 0, isLetter)]; (kind == Cluster || kind == bucket) && len(first) >= 6 && first != "example" && byteAt(name, len(first)) != '.' {
		p.addOwner(first)
	}
	if short, _, dotted := strings.Cut(name, "."); dotted && kind == Host && !isOrdinary(short) {
		p.Add(Host, short)
	}
}

func (p *Pseudonyms) isBuiltOnCluster(name string) bool {
	prefix, rest, _ := strings.Cut(name, ".")
	return commonLabels[prefix] && (p.named.kindOf(rest) == Cluster || p.isBuiltOnCluster(rest))
}

func (p *Pseudonyms) addOwnerOf(name string) {
	if strings.Contains(name, ".") && isDomainName(name) {
		p.addOwner(ownerOf(name))
	}
}

// addOwner takes only a name that is long and odd enough to be replaced inside others.
func (p *Pseudonyms) addOwner(name string) {
	if len(name) >= 4 && len(name) <= maxName && !isOrdinary(name) && !isCommonName(name) {
		p.owners.add(owner, name)
	}
}
