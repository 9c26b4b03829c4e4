package preflight

import (
	"net/netip"
	pathpkg "path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nodediag/cmd/nodediag/internal/preflight/tables"
)

// A condition holds if every key that it has holds. data/terms.yaml describes the keys.
type condition struct {
	versionTest `yaml:",inline"`
	valueTest   `yaml:",inline"`
	tableTest   `yaml:",inline"`

	Field  path
	Term   string
	Unless string
	All    []condition
	Any    []condition
	None   []condition
}

// match is a field under a rule, with what the conditions that held found out about it.
type match struct {
	field
	*upgrade
	*knowledge
	variant *variant
	// release is the one whose crossing decided, such as "Kubernetes 1.25".
	release            string
	system, flag, lock string
}

func (c condition) holds(m *match) bool {
	return c.versionTest.holds(m) &&
		(c.Term == "" || m.Terms[c.Term].holds(m)) &&
		c.holdsOfValue(m) && c.tableTest.holds(m) &&
		!slices.ContainsFunc(c.All, func(part condition) bool { return !part.holds(m) }) &&
		(c.Any == nil || slices.ContainsFunc(c.Any, m.tries)) &&
		!slices.ContainsFunc(c.None, func(part condition) bool { trial := *m; return part.holds(&trial) }) &&
		(c.Unless == "" || !m.isCoveredBy(c.Unless))
}

func (m *match) isCoveredBy(id string) bool {
	if _, done := m.matched[id]; !done {
		m.matched[id] = m.rule(id).matches(m.upgrade, m.knowledge)
	}
	return slices.ContainsFunc(m.matched[id], func(other match) bool { return other.covers(m.field) })
}

// tries keeps what a condition found out only if it holds.
func (m *match) tries(c condition) bool {
	trial := *m
	if !c.holds(&trial) {
		return false
	}
	*m = trial
	return true
}

func (c condition) holdsOfValue(m *match) bool {
	if c.Field == "" {
		return c.passes(m.field, m)
	}
	return slices.ContainsFunc(m.find(c.Field), func(f field) bool { return c.passes(f, m) })
}

type versionTest struct {
	Kops, Kubernetes        version
	From, To, Before, After *span
	KubernetesMoves         bool `yaml:"kubernetes_moves"`
	SpecAhead               bool `yaml:"spec_ahead"`
	Unsupported             bool
}

func (t versionTest) holds(m *match) bool {
	within := func(s *span, v version) bool { return s == nil || s.has(v) }
	return within(t.From, m.kops.old) && within(t.To, m.kops.next) &&
		within(t.Before, m.kubernetes.old) && within(t.After, m.kubernetes.next) &&
		(t.Kops == nil || m.kops.crosses(t.Kops)) &&
		(t.Kubernetes == nil || m.crossesKubernetes(t.Kubernetes)) &&
		(!t.KubernetesMoves || m.kubernetes.isUp()) &&
		(!t.SpecAhead || m.specAhead) &&
		(!t.Unsupported || !m.supports(m.kops.next, m.kubernetes.next))
}

func (m *match) crossesKubernetes(milestone version) bool {
	m.release = "Kubernetes " + milestone.String()
	return m.kubernetes.crosses(milestone)
}

type valueTest struct {
	Set, Present bool
	InGroup      *bool `yaml:"in_group"`
	Is           []string
	IsTrue       bool `yaml:"is_true"`
	Matches, Key *regexp.Regexp
	Version      *span
	Inside       []netip.Prefix
	StartsAt     netip.Addr `yaml:"starts_at"`
	Beside       path
}

func (t valueTest) passes(f field, m *match) bool {
	value := f.text()
	is := func(want string) bool { return f.node != nil && value == m.expand(want) }
	return (!t.Set || f.isSet()) && (!t.Present || f.node != nil) &&
		(t.InGroup == nil || *t.InGroup == f.inGroup) &&
		(t.Is == nil || slices.ContainsFunc(t.Is, is)) &&
		(!t.IsTrue || f.isTrue()) &&
		(t.Matches == nil || t.Matches.MatchString(value)) &&
		(t.Key == nil || t.Key.MatchString(f.key)) &&
		(t.Version == nil || t.Version.has(parseVersion(value))) &&
		(t.Beside == "" || isBeside(value, m.cluster.text(t.Beside))) &&
		t.passesAsRange(value)
}

// expand gives a rule's text the true values, for comparing.
func (m *match) expand(text string) string {
	return strings.NewReplacer("{cluster}", m.cluster.name, "{value}", m.text()).Replace(text)
}

func (t valueTest) passesAsRange(value string) bool {
	cidr, _ := netip.ParsePrefix(value)
	holdsIt := func(outer netip.Prefix) bool { return outer.Contains(cidr.Addr()) && outer.Bits() <= cidr.Bits() }
	return (t.Inside == nil || slices.ContainsFunc(t.Inside, holdsIt)) && (!t.StartsAt.IsValid() || cidr.Masked().Addr() == t.StartsAt)
}

// isTrue takes YAML 1.1's spellings, as kOps does.
func (f field) isTrue() (is bool) { return f.node != nil && f.node.Decode(&is) == nil && is }

// isBeside reports whether a file is in the directory of another, or below it.
func isBeside(file, other string) bool {
	return pathpkg.IsAbs(other) && strings.HasPrefix(pathpkg.Clean(file), pathpkg.Dir(other)+"/")
}

// tableTest asks a table about the field.
type tableTest struct {
	GateRemoved bool `yaml:"gate_removed"`
	GateLocked  bool `yaml:"gate_locked"`
	FlagRemoved bool `yaml:"flag_removed"`
	FlagRefused bool `yaml:"flag_refused"`
	OSDropped   bool `yaml:"os_dropped"`
	OSCgroupV1  bool `yaml:"os_cgroup_v1"`
}

func (t tableTest) holds(m *match) bool {
	return (!t.GateRemoved || m.crossesKubernetes(version(m.gates[m.key].Removed))) &&
		(!t.GateLocked || m.defiesLock(m.gates[m.key])) &&
		(!t.FlagRemoved || m.setsFlag(func(f tables.Flag) bool { return m.crossesKubernetes(version(f.Removed)) })) &&
		(!t.FlagRefused || m.setsFlag(m.isRefused)) &&
		(!t.OSDropped || m.runsSystem(func(s system) bool { return s.knownTo(m.kops.old) && !s.knownTo(m.kops.next) })) &&
		(!t.OSCgroupV1 || m.runsSystem(func(s system) bool { return s.CgroupV1 }))
}

func (m *match) defiesLock(gate tables.Gate) bool {
	m.lock = strconv.FormatBool(gate.LockedTo)
	value, err := strconv.ParseBool(m.text())
	complies := err == nil && value == gate.LockedTo
	return !complies && m.crossesKubernetes(version(gate.Locked)) && !m.kubernetes.next.reached(version(gate.Removed))
}

func (m *match) setsFlag(test func(tables.Flag) bool) bool {
	flag, known := m.flags[m.Sections[m.section()].Component+" "+m.setting()]
	m.flag = flag.Name
	return known && (!flag.OnlyIfTrue || m.isTrue()) && test(flag)
}

// isRefused needs the flag to be gone too: until then kOps's validation takes the field.
func (m *match) isRefused(flag tables.Flag) bool {
	return m.kops.next.reached(version(flag.RefusedFrom)) && m.kubernetes.next.reached(version(flag.Removed))
}

func (m *match) runsSystem(test func(system) bool) bool {
	for _, s := range m.systemsOf(m.text()) {
		if test(s) {
			m.system = s.Name
			return true
		}
	}
	return false
}
