// Package bundle writes and reads the archive that is attached to a ticket: a .tar.gz with the reports, each node's
// folded log and its config, without secrets. Every release reads the bundles of every earlier one.
package bundle

import "time"

const (
	// format changes only when an older reader would misread a bundle.
	format = 1

	folder       = "nodediag-bundle"
	manifestFile = "manifest.json"
	markdownFile = "report.md"
	jsonFile     = "report.json"
	stateFile    = "state.json"
	entriesFile  = "log.jsonl"
	readableFile = "log.txt"
)

// manifest is the first file of a bundle.
type manifest struct {
	Format   int       `json:"format"`
	Nodediag string    `json:"nodediag"`
	Created  time.Time `json:"created"`
	// Nodes are the folders that hold one node each.
	Nodes    []string `json:"nodes"`
	Included []string `json:"included"`
	Cut      []string `json:"cut"`
	Replaced []string `json:"replaced"`
	// Gaps are the inputs that could not be read, any of which may be a node that is stuck.
	Gaps []string `json:"gaps,omitempty"`
}
