package source_test

import (
	"context"
	"fmt"
	"log"

	"nodediag/pkg/checks"
	"nodediag/pkg/source"
)

func ExampleDiagnose() {
	r, err := source.Diagnose(context.Background(), checks.Options{}, "../../examples/gossip-no-private-ip.log")
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range r.Nodes {
		fmt.Println(node.Name, node.Status, node.Cause)
	}
	// Output: ip-170-42-33-9 stuck gossip.no-private-ip
}
