package source

import (
	"path"
	"slices"

	"nodediag/internal/nodename"
	"nodediag/pkg/checks"
	"nodediag/pkg/source/internal/hosts"
)

// node is one of the nodes in a group.
type node struct {
	name string
	// host is nil for files that name none.
	host      *hosts.Host
	diagnosis *checks.Diagnosis
	// unread counts the inputs that it still waits for.
	unread int
	// lacksBoot is set if its logs don't have the boot that was asked for.
	lacksBoot bool
}

// plan says which nodes a group's inputs are for.
type plan struct {
	nodes    []*node
	readings []reading
	// targets has each reading's nodes.
	targets [][]*node
	ofHost  map[*hosts.Host]*node
	// nameless are the nodes of files that name no host, by where the files lie.
	nameless map[string]*node
}

func newPlan(g *group, readings []reading, found []*hosts.Host) *plan {
	p := &plan{readings: readings, targets: make([][]*node, len(readings)), ofHost: map[*hosts.Host]*node{}, nameless: map[string]*node{}}
	hinted := p.countHints()
	if g.dir != "" && len(found) <= 1 && hinted <= 1 {
		return p
	}
	for _, host := range found {
		p.ofHost[host] = p.add(host.Name())
		p.ofHost[host].host = host
	}
	for i, r := range readings {
		for _, host := range r.census.Hosts() {
			p.targets[i] = append(p.targets[i], p.ofHost[host])
		}
	}
	named := slices.Clone(p.targets)
	for i, r := range readings {
		if named[i] == nil && r.entries > 0 {
			p.targets[i] = []*node{p.homeOf(r.input, named, hinted > 1)}
		}
		for _, n := range p.targets[i] {
			n.unread++
		}
	}
	return p
}

func (p *plan) add(name string) *node {
	p.nodes = append(p.nodes, &node{name: name})
	return p.nodes[len(p.nodes)-1]
}

// hint returns the machine that a file's name speaks of.
func (in *input) hint() string { return nodename.In(path.Base(in.name)) }

func (p *plan) countHints() int {
	hints := map[string]bool{}
	for _, r := range p.readings {
		if hint := r.hint(); hint != "" {
			hints[nodename.Short(hint)] = true
		}
	}
	return len(hints)
}

// homeOf finds the node for a file whose lines name no host: the one in its name, or else the only one near it.
// Named has the nodes of the files that do name hosts. ByHints says that the files are named for several machines.
func (p *plan) homeOf(in *input, named [][]*node, byHints bool) *node {
	if hint := in.hint(); hint != "" {
		for i, r := range p.readings {
			if len(named[i]) == 1 && (slices.Contains(named[i][0].host.Names(), nodename.Short(hint)) || nodename.Short(r.hint()) == nodename.Short(hint)) {
				return named[i][0]
			}
		}
		if byHints {
			return p.namelessAt(nodename.Short(hint), hint)
		}
	}
	for _, isNear := range in.surroundings() {
		var near []*node
		for i, r := range p.readings {
			if isNear(r.input) {
				near = append(near, named[i]...)
			}
		}
		if len(near) == 0 {
			continue
		}
		if !slices.ContainsFunc(near, func(n *node) bool { return n != near[0] }) {
			return near[0]
		}
		break
	}
	if in.isNamed() {
		return p.namelessAt("", path.Base(in.name))
	}
	return p.namelessAt(in.top+"/", folderName(in.top))
}

// surroundings lists ever wider circles around a file: the folders up to the one that was given, and then everything
// for a file that was named or is a pod's.
func (in *input) surroundings() (circles []func(*input) bool) {
	for dir := in.dir(); ; dir = path.Dir(dir) {
		circles = append(circles, func(other *input) bool { return isUnder(other.name, dir) })
		if in.isNamed() || dir == path.Dir(dir) || len(dir) <= len(in.top) {
			break
		}
	}
	if in.isNamed() || isPodLog(in.name) {
		circles = append(circles, func(*input) bool { return true })
	}
	return circles
}

func (p *plan) namelessAt(key, name string) *node {
	if p.nameless[key] == nil {
		p.nameless[key] = p.add(name)
	}
	return p.nameless[key]
}
