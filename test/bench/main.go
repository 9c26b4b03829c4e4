// Command bench measures a nodediag binary against the targets of docs/performance.md, beside journalctl, on journals
// that systemd writes for the purpose.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	entries = flag.Int("entries", 1_000_000, "entries in the journal")
	scale   = flag.Int("scale", 2, "also run on a journal this many times as long; 0 for none")
	nodes   = flag.Int("nodes", 500, "nodes in the dump that is bundled")
	keep    = flag.String("keep", "", "keep the inputs in this directory, and use those that are there")
	runs    = flag.Int("runs", 9, "runs of each command, of which the median counts")
)

func main() {
	flag.Parse()
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

// bench is one run. It prints each command's cost as it goes, and keeps the targets for the end.
type bench struct {
	binary, dir string
	node        node
	// peakMiB is the most memory that the diagnosis of one node has taken.
	peakMiB int
	targets []string
}

func run(binary string) (err error) {
	b := &bench{binary: binary, dir: *keep}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "nodediag-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	}
	if b.node, err = makeNode(b.dir, *entries); err != nil {
		return err
	}
	fmt.Printf("| Command, on %d entries | Time | Processor time | Memory |\n| --- | --- | --- | --- |\n", *entries)
	for _, part := range []func() error{b.journal, b.text, b.longJournal, b.dump} {
		if err := part(); err != nil {
			return err
		}
	}
	b.atMost("memory, one node (MiB)", float64(b.peakMiB), 64)
	fmt.Printf("\n| Measure | Result | Target | |\n| --- | --- | --- | --- |\n%s\n", strings.Join(b.targets, "\n"))
	return nil
}

func (b *bench) atLeast(measure string, got, target float64) {
	b.note(measure, got, "at least", target, got >= target)
}

func (b *bench) atMost(measure string, got, target float64) {
	b.note(measure, got, "at most", target, got <= target)
}

func (b *bench) note(measure string, got float64, bound string, target float64, met bool) {
	verdict := "missed"
	if met {
		verdict = "met"
	}
	b.targets = append(b.targets, fmt.Sprintf("| %s | %.3g | %s %g | %s |", measure, got, bound, target, verdict))
}

// diagnosis is a run of nodediag on one node, whose report must count between least and most crashes.
func (b *bench) diagnosis(name string, least, most int, arguments ...string) *command {
	return &command{name: name, words: slices.Concat([]string{b.binary, "-o", "json"}, arguments), check: counts(least, most)}
}

// compare measures commands, and notes the memory of nodediag's.
func (b *bench) compare(commands ...*command) error {
	err := measure(*runs, commands...)
	for _, c := range commands {
		if c.check != nil {
			b.peakMiB = max(b.peakMiB, c.peakMiB)
		}
	}
	return err
}

func (b *bench) journal() error {
	root, crashes := b.node.root, b.node.crashes
	printing := &command{name: "journalctl", words: []string{"journalctl", "--root", root, "-u", "kops-configuration", "-u", "protokube"}}
	whole, oneCore := b.diagnosis("--root", crashes, crashes, "--root", root), b.diagnosis("--root, on one core", crashes, crashes, "--root", root)
	oneCore.words = append([]string{"taskset", "--cpu-list", "0"}, oneCore.words...)
	// A round of three crashes takes 19 seconds.
	recent := b.diagnosis("--root --since 10m", 93, 96, "--root", root, "--since", "10m")
	if err := b.compare(printing, whole, oneCore, recent); err != nil {
		return err
	}
	b.atLeast("times journalctl's speed", printing.over(whole), 20)
	b.atLeast("times journalctl's speed, on one core", printing.over(oneCore), 12)
	b.atLeast("--since 10m, times the speed of the whole", whole.over(recent), 2)
	return nil
}

func (b *bench) text() error {
	var forms []*command
	for _, form := range []string{"short", "cat", "export", "json", "short --reverse"} {
		path, size, err := b.node.saveAs(form)
		if err != nil {
			return err
		}
		forms = append(forms, b.diagnosis(fmt.Sprintf("analyze, -o %s, %d MB", form, size/1e6), b.node.crashes, b.node.crashes, "analyze", path))
	}
	piped := b.diagnosis("analyze, -o short, from a pipe", b.node.crashes, b.node.crashes, "analyze", "-")
	piped.words = append([]string{"sh", "-c", `cat "$0" | "$@"`, b.node.pathAs("short")}, piped.words...)
	small := &command{name: "analyze, the example", words: []string{b.binary, "analyze", "examples/gossip-no-private-ip.log"}}
	if err := b.compare(append(forms, piped, small)...); err != nil {
		return err
	}
	b.atMost("-o cat, times as long as -o short", forms[1].over(forms[0]), 1.5)
	return nil
}

func (b *bench) longJournal() error {
	if *scale == 0 {
		return nil
	}
	long, err := makeNode(b.dir, *entries**scale)
	if err != nil {
		return err
	}
	return b.compare(b.diagnosis(fmt.Sprintf("--root, %d times the entries", *scale), long.crashes, long.crashes, "--root", long.root))
}

func (b *bench) dump() error {
	dir := filepath.Join(b.dir, fmt.Sprint("dump-", *nodes))
	if err := makeOnce(dir, func(dir string) error { return makeDump(dir, *nodes) }); err != nil {
		return err
	}
	bundle := &command{
		name: fmt.Sprintf("bundle, %d nodes", *nodes), words: []string{b.binary, "bundle", dir, "--file", dir + ".tar.gz", "-o", "json"}, check: hasNodes(*nodes),
	}
	err := measure(1, bundle)
	b.atMost("memory, bundle of the dump (MiB)", float64(bundle.peakMiB), 200)
	return err
}
