// Command measure asks Kubernetes's own binaries which feature gates and flags they refuse, and updates preflight's tables.
//
//	measure -tables DIR [-kops componentconfig.go] BIN_DIR...
//
// Each BIN_DIR has one release's kubelet, kube-apiserver, kube-controller-manager, kube-scheduler and kube-proxy.
// What the tables say of other releases stays.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"slices"

	"nodediag/cmd/nodediag/internal/preflight/tables"
)

func main() {
	dir := flag.String("tables", "", "the `folder` of the tables")
	kops := flag.String("kops", "", "also ask about each flag in this `file`: kOps's pkg/apis/kops/v1alpha2/componentconfig.go")
	flag.Parse()
	if *dir == "" || flag.NArg() == 0 {
		fmt.Fprint(os.Stderr, "usage: measure -tables DIR [-kops FILE] BIN_DIR...\n")
		os.Exit(2)
	}
	err := requireNoNetwork()
	if err == nil {
		err = update(*dir, *kops, flag.Args())
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "measure: %v\n", err)
		os.Exit(1)
	}
}

// requireNoNetwork is for the day when a release starts to serve in spite of the arguments that should stop it.
func requireNoNetwork() error {
	links, err := net.Interfaces()
	if slices.ContainsFunc(links, func(link net.Interface) bool { return link.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		return errors.New("this runs servers' binaries, so run it with no network: make tables does, through unshare")
	}
	return err
}

func update(dir, kopsSource string, binDirs []string) error {
	t, err := tables.Read(os.DirFS(dir), ".")
	if err != nil {
		return err
	}
	if kopsSource != "" {
		if err := addKopsFlags(t, kopsSource); err != nil {
			return err
		}
	}
	releases := make([]release, len(binDirs))
	for i, binDir := range binDirs {
		if releases[i], err = openRelease(binDir); err != nil {
			return err
		}
		addGates(t, releases[i].listedGates)
	}
	slices.SortFunc(releases, func(a, b release) int { return slices.Compare(a.version, b.version) })
	for _, r := range releases {
		fmt.Printf("asking Kubernetes %s about %d gates and %d flags\n", tables.Cell(r.version), len(t.Gates), len(t.Flags))
		if err := record(t, r); err != nil {
			return err
		}
	}
	return t.Write(dir)
}
