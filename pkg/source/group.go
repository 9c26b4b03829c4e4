package source

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"nodediag/internal/nodename"
)

// group is the inputs that lie together: those of a node's folder, or all that lie in none.
type group struct {
	// dir is the node's folder, or "" for the loose files.
	dir    string
	inputs []*input
	// tree is set if the folder is a copy of the node's "/".
	tree *site
	// name is the node's, if its folder gives it.
	name string
}

// folders is what the walk has learned of the folders themselves.
type folders struct {
	// tops are the folders and archives that were given, and used those that have given something.
	tops []string
	used map[string]bool
	// addresses are named for a machine, and so are nodes even if they are empty.
	addresses []*site
}

func (f *folders) use(top string) {
	if f.used == nil {
		f.used = map[string]bool{}
	}
	f.used[top] = true
}

// grouping sorts inputs into groups.
type grouping struct {
	groups []*group
	byKey  map[string]*group
	// byName has each node's group under its short names.
	byName map[string]*group
	// dumps are the folders that have one of a dump's files which another folder has too.
	dumps map[string]bool
}

func (l *loader) group(ctx context.Context) {
	inputs := l.placePodLogs(l.inputs)
	l.inputs = nil
	s := grouping{groups: l.groups, byKey: map[string]*group{}, byName: map[string]*group{}, dumps: dumpFolders(inputs)}
	for _, g := range s.groups {
		for _, name := range l.namesOfTree(ctx, g.tree) {
			s.byName[nodename.Short(name)] = g
		}
	}
	var loose []*input
	for _, in := range inputs {
		if dir := s.nodeFolder(in); dir != "" && in.names == nil {
			s.at(dir).add(in)
			l.folders.use(in.top)
		} else {
			loose = append(loose, in)
		}
	}
	for _, folder := range l.folders.addresses {
		if !slices.ContainsFunc(s.groups, func(g *group) bool { return isUnder(g.dir, folder.name) }) && s.byName[nodename.Short(path.Base(folder.name))] == nil {
			s.at(folder.name)
		}
		l.folders.use(folder.top)
	}
	l.groups = s.withLoose(l.admitLoose(ctx, loose))
	l.complainOfUnused(ctx)
	nameGroups(l.groups)
	sortGroups(l.groups)
}

func (g *group) add(in *input) { g.inputs = append(g.inputs, in) }

func isUnder(name, dir string) bool {
	return dir == "." && !path.IsAbs(name) || name == dir || strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// dumpFolders finds the folders that show by their files that they are different nodes': a node has one journal.log.
func dumpFolders(inputs []*input) map[string]bool {
	holders := map[string][]string{}
	for _, in := range inputs {
		if base := path.Base(in.name); isDumpFile(base) && !slices.Contains(holders[base], in.dir()) {
			holders[base] = append(holders[base], in.dir())
		}
	}
	dumps := map[string]bool{}
	for _, dirs := range holders {
		for _, dir := range dirs {
			dumps[dir] = dumps[dir] || len(dirs) > 1
		}
	}
	return dumps
}

// nodeFolder returns the nearest folder around an input that is a node's, or "". For a file that was named, that can
// only be its own.
func (s *grouping) nodeFolder(in *input) string {
	for dir := in.dir(); ; dir = path.Dir(dir) {
		if s.dumps[dir] || nodename.IsLikely(folderName(dir)) && !strings.Contains("/"+dir, "/pods/") {
			return dir
		}
		if in.isNamed() || dir == path.Dir(dir) || len(dir) <= len(in.top) {
			return ""
		}
	}
}

// at returns a folder's group. Folders with one address are one, and so are a dump's folder and its copy.
func (s *grouping) at(dir string) *group {
	name, key := folderName(dir), dir
	if nodename.IsAddress(name) {
		key = nodename.Short(name)
	} else if nodename.IsLikely(name) {
		key = path.Join(folderName(path.Dir(dir)), name)
	}
	if s.byKey[key] == nil {
		g := &group{dir: dir}
		s.byKey[key], s.byName[nodename.Short(name)], s.groups = g, g, append(s.groups, g)
	}
	return s.byKey[key]
}

func (l *loader) admitLoose(ctx context.Context, inputs []*input) []*input {
	admitted := l.admitAll(ctx, inputs, l.complain)
	for _, in := range admitted {
		l.folders.use(in.top)
	}
	return admitted
}

// admitAll returns the inputs that are to be read.
func (l *loader) admitAll(ctx context.Context, inputs []*input, complain func(name string, err error)) []*input {
	var admitted, doubtful []*input
	for _, in := range inputs {
		if ctx.Err() != nil && !in.file.IsStream() {
			continue
		}
		switch verdict, err := l.admit(ctx, in); {
		case err != nil:
			complain(in.name, err)
		case verdict == read:
			admitted = append(admitted, in)
		case verdict == lastResort:
			doubtful = append(doubtful, in)
		}
	}
	used := map[string]bool{}
	for _, in := range admitted {
		used[in.top] = true
	}
	for _, in := range doubtful {
		if used[in.top] || l.folders.used[in.top] {
			l.mention(in.name, "was left out, as none of its lines is known to be a boot's: name it to have it read")
		} else {
			admitted = append(admitted, in)
		}
	}
	return admitted
}

// withLoose gives each loose input to the node that it names, and returns the groups with one for the rest.
func (s *grouping) withLoose(inputs []*input) []*group {
	rest := &group{}
	for _, in := range inputs {
		g := s.homeOf(in)
		if g != nil {
			// The folder says whose it is, whatever the node calls itself in its logs.
			in.names = nil
		}
		cmp.Or(g, rest).add(in)
	}
	if len(rest.inputs) == 0 {
		return s.groups
	}
	return append(s.groups, rest)
}

func (s *grouping) homeOf(in *input) *group {
	names := in.names
	if names == nil && len(in.survey.hosts) == 1 {
		names = in.survey.hosts
	} else if names == nil && len(in.survey.hosts) == 0 && in.reader == nil {
		names = []string{nodename.In(path.Base(in.name))}
	}
	for _, name := range names {
		if g := s.byName[nodename.Short(name)]; g != nil && name != "" {
			return g
		}
	}
	if len(s.groups) != 1 || in.names != nil {
		return nil
	}
	// A lone folder takes what was given with it. Its group may yet turn out to be several hosts, but a tree's can't.
	g := s.groups[0]
	isWith := in.isNamed() || isUnder(g.dir, in.top) || isPodLog(in.name)
	if nameless := len(in.survey.hosts) == 0 && in.reader == nil; nameless && isWith && !isDumpFile(in.name) || !nameless && g.tree == nil && isWith {
		return g
	}
	return nil
}

var errNoLogs = errors.New("holds no log")

func (l *loader) complainOfUnused(ctx context.Context) {
	for _, top := range l.folders.tops {
		isUsed := false
		for used := range l.folders.used {
			isUsed = isUsed || isUnder(used, top)
		}
		// An archive that was only found in a folder need not be one of logs.
		isGiven := !slices.ContainsFunc(l.folders.tops, func(outer string) bool { return outer != top && isUnder(top, outer) })
		if !isUsed && ctx.Err() == nil && (isGiven || nodename.In(path.Base(top)) != "") {
			l.complain(top, errNoLogs)
		}
	}
}

// nameGroups names a node for its folder where that is an address, or is needed to tell it from others.
func nameGroups(groups []*group) {
	for _, g := range groups {
		name := folderName(g.dir)
		switch {
		case g.dir == "" || name == "." || name == "..":
		case g.tree != nil:
			if g.dir != g.tree.top && len(groups) > 1 {
				g.name = name
			}
		case len(groups) > 1 || nodename.IsAddress(name) && !slices.ContainsFunc(g.inputs, (*input).isNamed):
			g.name = name
		}
	}
}

// sortGroups puts groups and their inputs in an order of their own. Only a large archive's nodes go in its order.
func sortGroups(groups []*group) {
	place := func(g *group) (first int) {
		for _, in := range g.inputs {
			first = max(first, in.file.Place)
		}
		return first
	}
	// A node's journal has the most to say, so it goes before the files that repeat parts of it.
	repeats := func(in *input) int { return max(-1, -strings.Count(path.Base(in.name), "journal")) }
	for _, g := range groups {
		slices.SortStableFunc(g.inputs, func(a, b *input) int {
			return cmp.Or(cmp.Compare(repeats(a), repeats(b)), strings.Compare(a.name, b.name))
		})
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Or(cmp.Compare(place(a), place(b)), strings.Compare(a.dir, b.dir)) })
}
