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
	// isOneMachine is set if the folder is plainly one machine's, and no instance group's, say.
	isOneMachine bool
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
	// dumps has the folders that show by their files that each is a node's, with their files.
	dumps  map[string][]*input
	survey func(*input) *survey
}

func (l *loader) group(ctx context.Context) {
	inputs := l.placePodLogs(l.inputs)
	l.inputs = nil
	s := grouping{
		groups: l.groups, byKey: map[string]*group{}, byName: map[string]*group{}, dumps: dumpFolders(inputs),
		survey: func(in *input) *survey { return l.survey(ctx, in) },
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
		s.addIfEmpty(folder.name)
		l.folders.use(folder.top)
	}
	loose = l.admitLoose(ctx, loose)
	for _, g := range s.groups {
		if g.tree != nil && loose != nil {
			s.know(g, l.namesOfTree(ctx, g.tree))
		} else if slices.ContainsFunc(loose, func(in *input) bool { return in.survey.hosts == 1 }) {
			s.know(g, s.namesIn(g.inputs))
		}
	}
	l.groups = s.withLoose(loose)
	l.complainOfUnused(ctx)
	nameGroups(l.groups)
	sortGroups(l.groups)
}

func (s *grouping) addIfEmpty(dir string) {
	if s.byName[nodename.Short(path.Base(dir))] == nil && !slices.ContainsFunc(s.groups, func(g *group) bool { return isUnder(g.dir, dir) }) {
		s.at(dir)
	}
}

func (s *grouping) know(g *group, names []string) {
	for _, name := range names {
		s.byName[nodename.Short(name)] = cmp.Or(s.byName[nodename.Short(name)], g)
	}
}

// namesIn returns the names in the first of the inputs that is one host's.
func (s *grouping) namesIn(inputs []*input) []string {
	for _, in := range inputs {
		if found := s.survey(in); found.hosts == 1 {
			return found.names
		}
	}
	return nil
}

func (g *group) add(in *input) { g.inputs = append(g.inputs, in) }

func isUnder(name, dir string) bool {
	return dir == "." && !path.IsAbs(name) || name == dir || strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// dumpFolders finds the folders that have a log which another has too: a node has only one kubelet.log. It returns
// each with all its files.
func dumpFolders(inputs []*input) map[string][]*input {
	firstHolder, dumps := map[string]string{}, map[string][]*input{}
	for _, in := range inputs {
		base := path.Base(in.name)
		if first := cmp.Or(firstHolder[base], in.dir()); in.isFile && in.source == "" && hasBootName(base) {
			if firstHolder[base] = first; first != in.dir() {
				dumps[first], dumps[in.dir()] = []*input{}, []*input{}
			}
		}
	}
	for _, in := range inputs {
		if files := dumps[in.dir()]; files != nil {
			dumps[in.dir()] = append(files, in)
		}
	}
	return dumps
}

// nodeFolder returns the nearest folder around an input that is a node's, or "". For a file that was named, that can
// only be its own.
func (s *grouping) nodeFolder(in *input) string {
	for dir := in.dir(); ; dir = path.Dir(dir) {
		if s.dumps[dir] != nil || isNodesName(folderName(dir)) && !strings.Contains("/"+dir, "/pods/") {
			return dir
		}
		if in.isNamed() || dir == path.Dir(dir) || len(dir) <= len(in.top) {
			return ""
		}
	}
}

// at returns a folder's group. Folders are one node's if they have one address, if one is a copy of the other, or,
// where their names say nothing, if their logs name one host.
func (s *grouping) at(dir string) *group {
	if g := s.byKey[dir+"/"]; g != nil {
		return g
	}
	name, key := folderName(dir), dir+"/"
	switch {
	case nodename.IsAddress(name):
		key = nodename.Short(name)
	case isNodesName(name):
		key = path.Join(folderName(path.Dir(dir)), name)
	case s.namesIn(s.dumps[dir]) != nil:
		key = s.namesIn(s.dumps[dir])[0]
	}
	g := s.byKey[key]
	if g == nil {
		hasJournal := slices.ContainsFunc(s.dumps[dir], func(in *input) bool { return path.Base(in.name) == "journal.log" })
		g = &group{dir: dir, isOneMachine: nodename.IsAddress(name) || hasJournal}
		s.groups = append(s.groups, g)
		s.know(g, []string{name})
	}
	s.byKey[key], s.byKey[dir+"/"] = g, g
	return g
}

func (l *loader) admitLoose(ctx context.Context, inputs []*input) []*input {
	admitted := l.admitAll(ctx, inputs, l.complain)
	for _, in := range admitted {
		l.folders.use(in.top)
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
	names, isNameless := in.names, in.names == nil && in.survey.hosts == 0 && in.reader == nil
	if isNameless {
		names = []string{in.hint()}
	} else if in.survey.hosts == 1 {
		names = in.survey.names
	}
	for _, name := range names {
		if g := s.byName[nodename.Short(name)]; g != nil && name != "" {
			return g
		}
	}
	// A lone node takes what was given with it, if that names no other.
	if len(s.groups) == 1 && isNameless && in.hint() == "" && (in.isNamed() || isUnder(s.groups[0].dir, in.top) || isPodLog(in.name)) {
		return s.groups[0]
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
			first = max(first, in.file.Turn)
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
