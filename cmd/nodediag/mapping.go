package main

import (
	"encoding/json"

	"nodediag/cmd/nodediag/internal/atomicfile"
	"nodediag/pkg/checks"
)

// openMapping starts this run's pseudonyms, unless identifiers are kept.
func (a *app) openMapping() error {
	if !a.keepIdentifiers {
		a.pseudonyms = checks.NewPseudonyms()
	}
	return nil
}

// writeMapping saves which pseudonym stands for what, if --mapping asks for it.
func (a *app) writeMapping() error {
	if a.mapping == "" {
		return nil
	}
	data, err := json.MarshalIndent(a.pseudonyms.Key(), "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(a.mapping, append(data, '\n'), 0o600)
}
