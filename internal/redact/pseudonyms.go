package redact

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"net/netip"
	"strings"
)

// Kind is a kind of identifier. Its text is the shell variable that stands for one in a fix.
type Kind string

// The kinds that a caller can name.
const (
	Cluster Kind = "CLUSTER"
	Host    Kind = "HOST_NAME"
	Role    Kind = "IAM_ROLE"
	// Group is an Auto Scaling group, which kOps names after the instance group and the cluster.
	Group Kind = "ASG"

	bucket   Kind = "BUCKET"
	account  Kind = "ACCOUNT"
	address  Kind = "ADDRESS"
	instance Kind = "INSTANCE_ID"
	resource Kind = "RESOURCE"
	// owner is an organisation's name, which may be a part of any other.
	owner Kind = "OWNER"
)

// Pseudonyms gives identifiers stand-ins that keep what a diagnosis needs. It is not safe for concurrent use.
type Pseudonyms struct {
	key []byte
	// named and owners hold the identifiers that only their context gives away.
	named, owners nameSet
	// given has each value that was replaced.
	given map[string]string
	// adopted, flips and octets hold the choices of earlier runs: for the parts of names and ids, and for addresses.
	adopted map[string]string
	flips   map[netip.Prefix]bool
	octets  map[byte]byte
}

// NewPseudonyms returns a set with a random key, so that nobody can test a guess against a pseudonym.
func NewPseudonyms() *Pseudonyms {
	return &Pseudonyms{
		key: []byte(rand.Text()), given: map[string]string{}, adopted: map[string]string{}, flips: map[netip.Prefix]bool{}, octets: map[byte]byte{},
	}
}

// Replace returns text with a pseudonym for each identifier.
func (p *Pseudonyms) Replace(text string) string {
	return p.rewrite(text, func(id identifier, _ string) string {
		// With the name as it is usually spelled, a later run can tell which label became which.
		if id.name != "" && id.name != strings.ToLower(id.value) {
			p.give(identifier{kind: id.kind, value: id.name, name: id.name})
		}
		return p.give(id)
	})
}

func (p *Pseudonyms) give(id identifier) string {
	pseudonym, given := p.given[id.value]
	if !given {
		if pseudonym = p.pseudonym(id); pseudonym != id.value {
			p.given[strings.Clone(id.value)] = pseudonym
		}
	}
	return pseudonym
}

// Key returns each value that was replaced or adopted, with its pseudonym.
func (p *Pseudonyms) Key() map[string]string { return maps.Clone(p.given) }

// Adopt makes this set agree with the one that gave key. The pairs say all that is needed, so no secret key is ever saved.
func (p *Pseudonyms) Adopt(key map[string]string) {
	for value, pseudonym := range key {
		p.given[value] = pseudonym
		switch kind, length := shapeAt(value, 0); {
		case p.adoptAddress(value, pseudonym):
		case length == len(value):
			p.adopted[coreOf(kind, value)] = coreOf(kind, pseudonym)
		default:
			p.adoptName(strings.ToLower(value), pseudonym)
		}
	}
}

func (p *Pseudonyms) adoptName(name, pseudonym string) {
	kind := Host
	for _, other := range []Kind{bucket, Role, resource} {
		if strings.HasPrefix(pseudonym, prefixOf(other)) {
			kind = other
		}
	}
	labels, standIns := strings.Split(name, "."), strings.Split(pseudonym, ".")
	for i := range labels {
		if len(labels) == len(standIns) && kind == Host && len(standIns[i]) == len(labelForm(0)) && labels[i] != standIns[i] {
			p.adopted[labels[i]] = standIns[i]
		}
	}
	// This run may not see the name in a telling place.
	if kind != Host || len(labels) == 1 || !isDomainName(name) {
		p.Add(kind, name)
	}
	p.addOwnerOf(name)
}

func (p *Pseudonyms) digest(value string) uint64 {
	mac := hmac.New(sha256.New, p.key)
	mac.Write([]byte(value))
	return binary.BigEndian.Uint64(mac.Sum(nil))
}

// standIn returns what an earlier run chose for a part of an identifier, or else its digest in the given form.
func (p *Pseudonyms) standIn(part string, form func(digest uint64) string) string {
	part = strings.ToLower(part)
	if chosen := p.adopted[part]; chosen != "" {
		return chosen
	}
	return form(p.digest(part))
}

func labelForm(digest uint64) string   { return fmt.Sprintf("name-%06x", digest>>40) }
func accountForm(digest uint64) string { return fmt.Sprintf("0000%08d", digest%1e8) }
func idForm(digest uint64) string      { return fmt.Sprintf("00000%012x", digest>>16) }
func prefixOf(kind Kind) string        { return strings.ToLower(string(kind)) + "-" }

func (p *Pseudonyms) pseudonym(id identifier) string {
	switch {
	case id.kind == address:
		return p.address(id.value)
	case id.kind == account:
		return p.standIn(coreOf(account, id.value), accountForm)
	case id.name == "" && (id.kind == instance || id.kind == resource):
		core := coreOf(id.kind, id.value)
		return strings.TrimSuffix(id.value, core) + p.standIn(core, idForm)
	case id.name != "" && id.name != strings.ToLower(id.value):
		return strings.ReplaceAll(p.give(identifier{kind: id.kind, value: id.name, name: id.name}), ".", "-")
	case id.kind == Cluster || id.kind == Host || id.kind == owner || id.kind == Group || id.kind == Role && strings.Contains(id.value, "."):
		return p.domain(id.value)
	}
	if given := p.given[id.name]; given != "" {
		return given
	}
	return fmt.Sprintf("%s%08x", prefixOf(id.kind), p.digest(id.name)>>32)
}
