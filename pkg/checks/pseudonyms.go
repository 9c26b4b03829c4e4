package checks

import (
	"crypto/rand"
	"net/url"
	"strings"

	"nodediag/internal/redact"
	"nodediag/pkg/report"
)

// Pseudonyms replaces identifiers, giving each the same pseudonym wherever this value is applied.
type Pseudonyms struct {
	names *redact.Pseudonyms
	set   report.PseudonymSet
}

// NewPseudonyms returns a set of pseudonyms with a fresh random key.
func NewPseudonyms() *Pseudonyms {
	return &Pseudonyms{redact.NewPseudonyms(), report.PseudonymSet(strings.ToLower(rand.Text()[:8]))}
}

// Apply replaces the identifiers in a report. A command gets shell variables instead, since it will be run.
func (p *Pseudonyms) Apply(r *report.Report) {
	p.learnReport(r)
	nodes := r.Nodes
	r.Nodes = nil
	redact.Strings(r, p.names.Replace)
	for i := range nodes {
		if nodes[i].Pseudonyms == "" {
			p.replaceNode(&nodes[i])
		}
	}
	r.Nodes = nodes
}

// Key returns each real value with its pseudonym. It is as sensitive as the identifiers themselves.
func (p *Pseudonyms) Key() map[string]string { return p.names.Key() }

// Adopt makes p agree with the set whose Key this is: on those values, on names that share a label with one, and on
// which addresses share a subnet. Call it before p is applied.
func (p *Pseudonyms) Adopt(key map[string]string) { p.names.Adopt(key) }

// learnReport also gives r lists of its own, which may then be changed in place.
func (p *Pseudonyms) learnReport(r *report.Report) {
	for i := range r.Nodes {
		if r.Nodes[i].Pseudonyms == "" {
			p.add(&r.Nodes[i], "")
		}
	}
	redact.Strings(r, p.learn)
}

func (p *Pseudonyms) learn(text string) string {
	p.names.Learn(text)
	return text
}

// add tells the set the identifiers that have no shape to know them by.
func (p *Pseudonyms) add(n *report.Node, host string) {
	p.names.Add(redact.Cluster, n.Facts.Cluster)
	p.names.Learn(n.Facts.StateStore)
	p.names.Add(redact.Role, n.Facts.IAMRole)
	if n.Name == n.Facts.InstanceGroup+"."+n.Facts.Cluster {
		p.names.Add(redact.Group, n.Name)
	}
	for _, name := range []string{n.Name, n.WaitsFor, host} {
		p.names.Add(redact.Host, name[strings.LastIndexByte(name, '@')+1:])
	}
	if proxy, err := url.Parse("//" + n.Facts.Proxy); err == nil {
		p.names.Add(redact.Host, proxy.Hostname())
	}
}

// replaceNode does the commands first: a variable is no identifier, so the second pass leaves them alone.
func (p *Pseudonyms) replaceNode(n *report.Node) {
	p.useVariables(n)
	redact.Strings(n, p.names.Replace)
	n.Pseudonyms = p.set
}

func (p *Pseudonyms) useVariables(n *report.Node) {
	for i := range n.Findings {
		redact.Strings(&n.Findings[i].Fix, p.names.Variables())
	}
	for i := range n.Suspects {
		n.Suspects[i].Next = p.names.Variables()(n.Suspects[i].Next)
	}
}
