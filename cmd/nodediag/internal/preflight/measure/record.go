package main

import (
	"slices"
	"strings"

	"nodediag/cmd/nodediag/internal/preflight/tables"
)

func addGates(t *tables.Tables, names []string) {
	for _, name := range names {
		if !slices.ContainsFunc(t.Gates, func(g tables.Gate) bool { return g.Name == name }) {
			t.Gates = append(t.Gates, tables.Gate{Name: name})
		}
	}
	slices.SortFunc(t.Gates, func(a, b tables.Gate) int { return strings.Compare(a.Name, b.Name) })
}

// record corrects the tables by what one release says.
func record(t *tables.Tables, r release) error {
	if i, known := slices.BinarySearchFunc(t.Releases, r.version, slices.Compare); !known {
		t.Releases = slices.Insert(t.Releases, i, r.version)
	}
	if err := recordGates(t.Gates, r); err != nil {
		return err
	}
	return recordFlags(t.Flags, r)
}

func recordGates(gates []tables.Gate, r release) error {
	names := make([]string, len(gates))
	for i, gate := range gates {
		names[i] = gate.Name
	}
	states, err := r.gateStates(names)
	if err != nil {
		return err
	}
	for i := range gates {
		gate, state := &gates[i], states[gates[i].Name]
		notePresence(&gate.Seen, &gate.Removed, r.version, !state.unknown)
		if !state.unknown {
			date(&gate.Locked, r.version, state.locked)
		}
		if state.locked {
			gate.LockedTo = state.lockedTo
		}
	}
	return nil
}

func recordFlags(flags []tables.Flag, r release) (err error) {
	listed := map[string][]string{}
	for i := range flags {
		flag := &flags[i]
		if _, asked := listed[flag.Component]; !asked {
			if listed[flag.Component], err = r.flagsInHelp(flag.Component); err != nil {
				return err
			}
		}
		present := slices.Contains(listed[flag.Component], flag.Name)
		if !present {
			if present, err = r.hasFlag(flag.Component, flag.Name); err != nil {
				return err
			}
		}
		notePresence(&flag.Seen, &flag.Removed, r.version, present)
	}
	return nil
}

// notePresence takes absence for a removal only after a release that had the thing: before, it hadn't come yet.
func notePresence(seen, removed *tables.Release, at tables.Release, present bool) {
	if present {
		date(seen, at, true)
	}
	if *seen != nil && slices.Compare(*seen, at) <= 0 {
		date(removed, at, !present)
	}
}

// date corrects the first release of which something is true, given whether it is true of this one.
// A date that this release doesn't contradict stays, so one in a gap between the measured releases survives.
func date(first *tables.Release, at tables.Release, isTrue bool) {
	claimed := *first != nil && slices.Compare(*first, at) <= 0
	switch {
	case isTrue && !claimed:
		*first = at
	case !isTrue && claimed:
		*first = nil
	}
}
