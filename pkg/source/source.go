// Package source diagnoses what people saved: files, folders, archives, bundles and JSON reports, of any number of
// nodes. It opens no socket and writes no file. docs/inputs.md lists the forms, and how they are shared out among nodes.
package source

import (
	"context"
	"errors"
	"slices"
	"strings"

	"nodediag/internal/redact"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// Diagnose gives one report of all the nodes in the paths; "-" is standard input. The same files give the same report
// in any order. It fails only if no input could be read: any other is a gap, which keeps the report from being healthy.
//
// The options that describe one running node (Name, Root, Live, Network, Follow) are not used.
func Diagnose(ctx context.Context, options checks.Options, paths ...string) (report.Report, error) {
	var nodes []report.Node
	// A secret that one node's files name may stand bare in another's log.
	var redactor checks.Redactor
	rest, err := Visit(ctx, options, func(d *checks.Diagnosis) error {
		nodes = append(nodes, d.Report())
		redactor.Learn(d)
		return nil
	}, paths...)
	if err == nil && options.Catalog == nil {
		options.Catalog, err = checks.LoadCatalog()
	}
	if err != nil {
		return report.Report{}, err
	}
	nodes = append(nodes, rest.Reported...)
	slices.SortStableFunc(nodes, func(a, b report.Node) int { return strings.Compare(a.Name, b.Name) })
	r := options.Catalog.Summarize(nodes...)
	// An input that couldn't be read may be the node that is stuck.
	if r.Gaps = rest.Gaps; len(r.Gaps) > 0 && r.Status == report.Healthy {
		r.Status = report.Unknown
	}
	redact.Strings(&r, redactor.Remove)
	return r, nil
}

// Rest is what the inputs hold besides the nodes that have logs.
type Rest struct {
	// Reported are the nodes of JSON reports, which come without their logs.
	Reported []report.Node
	// Gaps are the inputs that could not be read and belong to no node. A lone node has them among its own.
	Gaps []string
}

// Visit reads what Diagnose does, and calls visit with each node as soon as it is whole, so that a dump of any size needs
// the memory of one node. It fails if visit does, or if no input could be read.
func Visit(ctx context.Context, options checks.Options, visit func(*checks.Diagnosis) error, paths ...string) (Rest, error) {
	l := newLoader(options, visit)
	defer l.close()
	l.gather(ctx, paths)
	if err := l.diagnose(ctx); err != nil {
		return Rest{}, err
	}
	rest := Rest{Reported: l.reported, Gaps: l.takeGaps(ctx, isBlocking)}
	if l.visited+len(rest.Reported) == 0 {
		failures := slices.Concat(rest.Gaps, l.takeGaps(ctx, isHarmless))
		if len(failures) == 0 {
			failures = []string{"no input was given"}
		}
		return Rest{}, errors.New(strings.Join(failures, "\n"))
	}
	return rest, nil
}
