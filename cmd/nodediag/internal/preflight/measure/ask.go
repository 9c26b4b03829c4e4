package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"nodediag/cmd/nodediag/internal/preflight/tables"
	"nodediag/internal/kopsversion"
)

const (
	// The components share one list of gates.
	gateKeeper = "kube-apiserver"
	// No release has these. They show that a refusal is still worded as expected.
	madeUpGate = "NoSuchGate"
	madeUpFlag = "--no-such-flag"
)

var (
	versionLine = regexp.MustCompile(`Kubernetes (v\d+\.\d+)`)
	gateInHelp  = regexp.MustCompile(`(\w+)=true\|false \(`)
	gateRefusal = regexp.MustCompile(`(unrecognized feature gate:|cannot set feature gate) (\w+)`)
	flagRefusal = regexp.MustCompile(`unknown flag: (--[\w-]+)|invalid argument`)
)

// release is a folder of one release's binaries.
type release struct {
	dir     string
	version tables.Release
	// listedGates are those in --help, which leaves out the locked ones.
	listedGates []string
}

// gateState is what a release makes of a gate. The zero value is a gate that takes either value.
type gateState struct{ unknown, locked, lockedTo bool }

func openRelease(dir string) (release, error) {
	r := release{dir: dir}
	said, err := r.run(gateKeeper, "--version")
	if err != nil {
		return r, err
	}
	version := versionLine.FindStringSubmatch(said)
	if version == nil {
		return r, fmt.Errorf("%s: %s names no version", dir, gateKeeper)
	}
	r.version = kopsversion.Parse(version[1])
	help, err := r.run(gateKeeper, "--help")
	for _, listed := range gateInHelp.FindAllStringSubmatch(help, -1) {
		if !slices.Contains([]string{"AllAlpha", "AllBeta"}, listed[1]) {
			r.listedGates = append(r.listedGates, listed[1])
		}
	}
	return r, err
}

// run returns what a component says, whatever it exits with.
func (r release) run(component string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	said, err := exec.CommandContext(ctx, filepath.Join(r.dir, component), args...).CombinedOutput()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && exit.Exited() {
		err = nil
	}
	if err != nil {
		return "", fmt.Errorf("%s in %s: %w", component, r.dir, err)
	}
	return string(said), nil
}

// gateStates sets all gates at once. Older releases name only the first that they refuse, so it asks again without those.
func (r release) gateStates(names []string) (map[string]gateState, error) {
	states := map[string]gateState{}
	names = append(slices.Clone(names), madeUpGate)
	for _, value := range []bool{false, true} {
		for settled := -1; settled < len(states); {
			settled = len(states)
			names = slices.DeleteFunc(names, func(name string) bool { return states[name] != gateState{} })
			said, err := r.run(gateKeeper, gatesFlag(names, value), "--version")
			if err != nil {
				return nil, err
			}
			for _, refusal := range gateRefusal.FindAllStringSubmatch(said, -1) {
				locked := strings.HasPrefix(refusal[1], "cannot")
				states[refusal[2]] = gateState{unknown: !locked, locked: locked, lockedTo: locked && !value}
			}
		}
	}
	if !states[madeUpGate].unknown {
		return nil, fmt.Errorf("%s in %s doesn't refuse a made-up gate in the expected words", gateKeeper, r.dir)
	}
	return states, nil
}

func gatesFlag(names []string, value bool) string {
	settings := make([]string, len(names))
	for i, name := range names {
		settings[i] = fmt.Sprintf("%s=%t", name, value)
	}
	return "--feature-gates=" + strings.Join(settings, ",")
}

// hasFlag ends the arguments with a made-up flag, so that the component never starts.
func (r release) hasFlag(component, name string) (bool, error) {
	said, err := r.run(component, name+"=0", madeUpFlag)
	if err != nil {
		return false, err
	}
	refusal := flagRefusal.FindStringSubmatch(said)
	if refusal == nil {
		return false, fmt.Errorf("%s in %s doesn't refuse a made-up flag after %s in the expected words", component, r.dir, name)
	}
	return refusal[1] != name, nil
}

// flagsInHelp spares most flags a run of their own. A flag that --help leaves out may still be taken.
func (r release) flagsInHelp(component string) ([]string, error) {
	help, err := r.run(component, "--help")
	var names []string
	for _, listed := range regexp.MustCompile(`(?m)^ {2,6}(?:-\w, )?(--[\w-]+)`).FindAllStringSubmatch(help, -1) {
		names = append(names, listed[1])
	}
	return names, err
}
