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

// Apply replaces the identifiers in a report. A fix gets shell variables instead, since it will be run.
func (p *Pseudonyms) Apply(r *report.Report) {
	redact.Strings(r, p.learn) // which also gives r lists of its own
	for i := range r.Nodes {
		if r.Nodes[i].Pseudonyms == "" {
			p.add(&r.Nodes[i], "")
		}
	}
	for i := range r.Nodes {
		n := &r.Nodes[i]
		if n.Pseudonyms != "" {
			continue
		}
		p.useVariables(n)
		fixes := make([][]string, len(n.Findings))
		for j := range n.Findings {
			fixes[j], n.Findings[j].Fix = n.Findings[j].Fix, nil
		}
		redact.Strings(n, p.names.Replace)
		for j := range n.Findings {
			n.Findings[j].Fix = fixes[j]
		}
		n.Pseudonyms = p.set
	}
	redact.Strings(&r.Gaps, p.names.Replace)
}

// Key returns each real value with its pseudonym. It is as sensitive as the identifiers themselves.
func (p *Pseudonyms) Key() map[string]string { return p.names.Key() }

func (p *Pseudonyms) learn(text string) string {
	p.names.Learn(text)
	return text
}

// add tells the set the identifiers that have no shape to know them by.
func (p *Pseudonyms) add(n *report.Node, host string) {
	p.names.Add(redact.Cluster, n.Facts.Cluster)
	p.names.Add(redact.Role, n.Facts.IAMRole)
	for _, name := range []string{n.Name, n.WaitsFor, host} {
		p.names.Add(redact.Host, name[strings.LastIndexByte(name, '@')+1:])
	}
	if proxy, err := url.Parse("//" + n.Facts.Proxy); err == nil {
		p.names.Add(redact.Host, proxy.Hostname())
	}
	p.names.Learn(n.Facts.StateStore)
}

func (p *Pseudonyms) useVariables(n *report.Node) {
	for i := range n.Findings {
		redact.Strings(&n.Findings[i].Fix, p.names.Variables)
	}
}
