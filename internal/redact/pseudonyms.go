package redact

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
)

// Kind is a kind of identifier. Its text is the shell variable that stands for one in a fix.
type Kind string

// The kinds that a caller can name.
const (
	Cluster Kind = "$CLUSTER"
	Host    Kind = "$HOST"
	Role    Kind = "$IAM_ROLE"

	bucket   Kind = "$BUCKET"
	account  Kind = "$ACCOUNT"
	address  Kind = "$ADDRESS"
	instance Kind = "$INSTANCE_ID"
	resource Kind = "$RESOURCE"
)

// Pseudonyms gives identifiers stand-ins that keep what a diagnosis needs.
type Pseudonyms struct {
	key []byte
	// named holds the identifiers that only their context gives away, in lower case.
	named   map[string]Kind
	pattern *regexp.Regexp
	// respelled leads from "a-example-com" back to "a.example.com".
	respelled map[string]string
	given     map[string]string
	octets    map[byte]byte
}

// NewPseudonyms returns a set with a random key, so that nobody can test a guess against a pseudonym.
func NewPseudonyms() *Pseudonyms {
	return &Pseudonyms{
		key: []byte(rand.Text()), named: map[string]Kind{}, respelled: map[string]string{}, given: map[string]string{}, octets: map[byte]byte{},
	}
}

// maxNamed bounds the pattern that finds them. Shapes such as addresses and domain names have no limit.
const maxNamed = 2000

// Add makes a name an identifier wherever it shows.
func (p *Pseudonyms) Add(kind Kind, name string) {
	name = strings.ToLower(strings.Trim(name, ".-"))
	if len(name) < 3 || len(name) > 253 || p.named[name] != "" || len(p.named) >= maxNamed || isCommonName(name) || strings.HasPrefix(name, "$") {
		return
	}
	// A name that is an address or an id, or is built on the cluster's, is found by that.
	if kind != Cluster && kind != bucket && (shapedName().MatchString(name) || p.isBuiltOnCluster(name)) {
		return
	}
	p.named[name], p.pattern = kind, nil
	for _, separator := range []string{"-", "_"} {
		if other := strings.ReplaceAll(name, ".", separator); other != name {
			p.respelled[other] = name
		}
	}
	if short, _, dotted := strings.Cut(name, "."); dotted && kind == Host {
		p.Add(Host, short)
	}
}

func (p *Pseudonyms) isBuiltOnCluster(name string) bool {
	prefix, rest, _ := strings.Cut(name, ".")
	return commonLabels[prefix] && (p.named[rest] == Cluster || p.isBuiltOnCluster(rest))
}

var shapedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(ip-\d+-\d+-\d+-\d+|i-[0-9a-f]{8,17})(\.|$)|^[\d.]+$|:`)
})

// contexts are the places where a name stands for what it is.
var contexts = sync.OnceValue(func() []context {
	in := func(kind Kind, pattern string) context { return context{kind, regexp.MustCompile(pattern)} }
	return []context{
		in(Cluster, `(?:\b(?:kops-controller|api)\.internal\.|cluster-id[:=] ?|KubernetesCluster=|ClusterName: |kubernetes\.io/cluster/|role/(?:nodes|masters)\.)([a-z0-9][a-z0-9.-]+)`),
		in(Cluster, `://[^/\s"]+/(?:[^\s"]*/)?([a-z0-9][a-z0-9.-]+)/(?:cluster\.spec|cluster-completed|igconfig/|pki/|addons/|instancegroup/|secrets/|manifests/)`),
		in(bucket, `(?:\b(?:s3|gs|do|hos|scw|swift|azureblob|linode)://|:s3:::|[Bb]ucket \\*"|AWS bucket |bucket location for |GetBucketLocation on |://s3[\w.-]*\.amazonaws\.com/|storage\.googleapis\.com/)([a-z0-9][a-z0-9._-]+)`),
		in(bucket, `://([a-z0-9][a-z0-9.-]+?)\.s3[.-]`),
		in(Role, `arn:[\w-]+:(?:iam|sts)::\w*:(?:assumed-role/|(?:role|user|instance-profile|policy)/(?:[\w.-]+/)*)([\w+=,.@-]+)`),
		in(resource, `arn:[\w-]+:[\w-]+:[\w-]*:\w*:(?:key|alias|hostedzone|secret|repository)[/:]([\w/.-]+)`),
		in(resource, `:assumed-role/[^/\s]+/([\w+=,.@-]+)`),
		in(Host, `(?:\bnodes?[ =]\\*"|system:node:|--hostname-override=|--node-name=|Local Hostname: |https?://(?:[^\s/]*@)?|lookup )([a-z0-9][a-z0-9.-]+)(?:[\s"\\:/]|$)`),
		in(Host, `(?m)^(?:search|domain)[ \t]+([a-z][\w.\t -]*)$`),
		in(Host, `(?m)^(?:\d+\.\d+\.\d+\.\d+|[0-9a-f:]*::[0-9a-f:]*)[ \t]+([a-z][\w.\t -]*)$`),
	}
})

type context struct {
	kind    Kind
	pattern *regexp.Regexp
}

// Learn adds the identifiers that text shows in a telling place.
func (p *Pseudonyms) Learn(text string) {
	for _, c := range contexts() {
		for _, groups := range c.pattern.FindAllStringSubmatch(text, -1) {
			for name := range strings.FieldsSeq(groups[1]) {
				// A bare word after "lookup", "node" or "search" is too likely just a word.
				afterWord := strings.HasPrefix(groups[0], "lookup") || strings.HasPrefix(groups[0], "node") || strings.HasPrefix(groups[0], "search") || strings.HasPrefix(groups[0], "domain")
				if !afterWord || strings.ContainsAny(name, ".-0123456789") {
					p.Add(c.kind, name)
				}
			}
		}
	}
}

// Replace returns text with a pseudonym for each identifier.
func (p *Pseudonyms) Replace(text string) string {
	return p.rewrite(text, func(kind Kind, value string) string {
		pseudonym := p.pseudonym(kind, value)
		if pseudonym != value {
			p.given[value] = pseudonym
		}
		return pseudonym
	})
}

// Variables returns a command with a shell variable for each identifier.
func (p *Pseudonyms) Variables(text string) string {
	return p.rewrite(text, func(kind Kind, value string) string {
		if p.pseudonym(kind, value) == value {
			return value
		}
		return string(kind)
	})
}

// Key returns each value that was replaced, with its pseudonym.
func (p *Pseudonyms) Key() map[string]string { return maps.Clone(p.given) }

func (p *Pseudonyms) digest(value string) uint64 {
	mac := hmac.New(sha256.New, p.key)
	mac.Write([]byte(value))
	return binary.BigEndian.Uint64(mac.Sum(nil))
}

func (p *Pseudonyms) pseudonym(kind Kind, value string) string {
	lower := strings.ToLower(value)
	if name := p.respelled[lower]; name != "" && p.named[lower] == "" {
		return strings.ReplaceAll(p.pseudonym(kind, name), ".", "-")
	}
	switch prefix, _, _ := strings.Cut(value, "-"); {
	case kind == address:
		return p.address(value)
	case kind == account:
		return fmt.Sprintf("0000%08d", p.digest(value)%1e8)
	case kind == instance || kind == resource && p.named[lower] == "":
		return fmt.Sprintf("%s-00000%012x", prefix, p.digest(value)>>16)
	case kind == Cluster || kind == Host || strings.Contains(value, ".") && kind == Role:
		return p.domain(value)
	}
	return fmt.Sprintf("%s-%08x", strings.ToLower(strings.TrimPrefix(string(kind), "$")), p.digest(lower)>>32)
}
