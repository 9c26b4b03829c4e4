package source

import (
	"context"

	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// Rest is what the inputs hold besides the nodes that have logs.
type Rest struct {
	// Reported are the nodes of JSON reports, which come without their logs.
	Reported []report.Node
	// Gaps are the inputs that could not be read, unless there is only one node to put them on.
	Gaps []string
}

// Visit calls visit with each node's diagnosis. It fails if visit does, or if no input could be read.
func Visit(ctx context.Context, options checks.Options, visit func(*checks.Diagnosis) error, paths ...string) (Rest, error) {
	saved, err := ReadSaved(ctx, paths, options)
	for _, d := range saved.Diagnoses {
		if err := visit(d); err != nil {
			return Rest{}, err
		}
	}
	return Rest{saved.Reported, saved.Gaps}, err
}

// Diagnose reads files, folders and archives, or standard input for "-", and gives one report of all the nodes in them.
// It fails only if no input could be read.
func Diagnose(ctx context.Context, options checks.Options, paths ...string) (report.Report, error) {
	if options.Catalog == nil {
		var err error
		if options.Catalog, err = checks.LoadCatalog(); err != nil {
			return report.Report{}, err
		}
	}
	var nodes []report.Node
	rest, err := Visit(ctx, options, func(d *checks.Diagnosis) error {
		nodes = append(nodes, d.Report())
		return nil
	}, paths...)
	if err != nil {
		return report.Report{}, err
	}
	r := options.Catalog.Summarize(append(rest.Reported, nodes...)...)
	// An input that couldn't be read may be the node that is stuck.
	if r.Gaps = rest.Gaps; len(r.Gaps) > 0 && r.Status == report.Healthy {
		r.Status = report.Unknown
	}
	return r, nil
}
