package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/journal"
)

// cause is what every made-up node has.
const cause = "gossip.no-private-ip"

// node is a tree with the journal of a node whose protokube crashes, half of it other programs' lines.
type node struct {
	root    string
	crashes int
}

// makeOnce has write make a file or a folder, unless an earlier run has made the whole of it.
func makeOnce(path string, write func(path string) error) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	part := path + ".part"
	if err := errors.Join(os.RemoveAll(part), write(part)); err != nil {
		return err
	}
	return os.Rename(part, path)
}

func makeNode(dir string, entries int) (node, error) {
	n := node{root: filepath.Join(dir, fmt.Sprint("node-", entries))}
	produce := func(write func(journal.Entry)) {
		b := testkit.NewBoot(time.Now().Add(-time.Duration(entries) * 300 * time.Millisecond))
		b.Emit = write
		n.crashes = loop(b.Start("1.20.0"), entries)
	}
	err := makeOnce(n.root, func(root string) error { return testkit.WriteWithSystemd(root, nil, produce) })
	if n.crashes == 0 {
		produce(func(journal.Entry) {})
	}
	return n, err
}

func loop(b *testkit.Boot, entries int) (crashes int) {
	for ; b.Count < entries; crashes += 3 {
		before := b.Count
		b.GossipRound().Repeat(b.Count-before-2, func(b *testkit.Boot) { b.Noise() })
	}
	return crashes
}

func (n node) pathAs(form string) string {
	return n.root + "-" + strings.ReplaceAll(form, " ", "") + ".txt"
}

// saveAs has journalctl print the journal in one of its forms.
func (n node) saveAs(form string) (path string, size int64, err error) {
	path = n.pathAs(form)
	err = makeOnce(path, func(path string) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		printing := exec.Command("journalctl", append([]string{"--root", n.root, "-o"}, strings.Fields(form)...)...)
		printing.Stdout = file
		return errors.Join(printing.Run(), file.Close())
	})
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil {
		return "", 0, cmp.Or(err, statErr)
	}
	return path, info.Size(), nil
}

// makeDump lays nodes out as kops toolbox dump does: a folder for each, with its journal and its units' bare lines.
func makeDump(dir string, nodes int) error {
	const entries, distinctLines = 2000, 400
	for i := range nodes {
		b := testkit.NewBoot(time.Now().Add(-time.Hour)).Start("1.20.0")
		// A bundle keeps each distinct line, and a real nodeup names hundreds of files.
		for line := range distinctLines {
			name := fmt.Sprintf("/srv/kubernetes/%c%c.conf", 'a'+line/26, 'a'+line%26)
			b.Nodeup("I executor.go", fmt.Sprintf("Executing task %q: File: %q", "File/"+name, name))
		}
		loop(b, entries)
		host := fmt.Sprintf("ip-10-20-%d-%d", i/250, i%250+1)
		files := map[string][]byte{"journal.log": []byte(strings.ReplaceAll(b.Syslog(), testkit.Host, host))}
		for _, e := range b.Entries {
			if unit := strings.TrimSuffix(e.Unit, ".service"); unit == "kops-configuration" || unit == "protokube" {
				files[unit+".log"] = append(files[unit+".log"], e.Message+"\n"...)
			}
		}
		if err := writeFiles(filepath.Join(dir, host), files); err != nil {
			return err
		}
	}
	return nil
}

func writeFiles(dir string, files map[string][]byte) error {
	err := os.MkdirAll(dir, 0o755)
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return err
}
