package bundle_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"

	"nodediag/pkg/bundle"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
)

// A bundle gives the same verdict on another machine, without the node's secrets or names.
func Example() {
	ctx := context.Background()
	const line = `W0423 15:02:11.000000 700 executor.go:139] error running task "Widget/a" (9m59s remaining to succeed): ` +
		`no answer from https://me:hunter22@vault.acmecorp.com`
	d := checks.New(checks.Options{KeepLog: true})
	if err := d.Read(ctx, journal.Open(strings.NewReader(line+"\n"), journal.Options{Name: "kops-configuration.log"})); err != nil {
		log.Fatal(err)
	}
	made, err := bundle.Make([]*checks.Diagnosis{d}, bundle.Options{Pseudonyms: checks.NewPseudonyms()})
	if err != nil {
		log.Fatal(err)
	}

	nodes, err := bundle.Read(ctx, bytes.NewReader(made.Archive), checks.Options{})
	if err != nil {
		log.Fatal(err)
	}
	node := nodes[0].Report()
	evidence := node.RootCause().Evidence[0].Text
	fmt.Println(node.Status, node.Cause)
	fmt.Println(strings.Contains(evidence, "hunter22"), strings.Contains(evidence, "acmecorp"))
	// Output:
	// stuck nodeup.failing
	// false false
}
