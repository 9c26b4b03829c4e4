package preflight

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"nodediag/cmd/nodediag/internal/preflight/tables"
)

//go:embed data
var data embed.FS

// knowledge is all the embedded data.
type knowledge struct {
	Traps, Advice, Refusals []*rule
	Terms                   map[string]condition
	Steps                   map[string][]step
	Sections                map[string]section
	Releases                []release
	Systems                 []system

	gates map[string]tables.Gate
	// flags is keyed by component and setting.
	flags                          map[string]tables.Flag
	oldestMeasured, newestMeasured version
}

// section is a part of a spec that configures one component.
type section struct{ Component, Nodes, Cause string }

// release is a series of kOps.
type release struct {
	Newest           version
	OldestKubernetes version `yaml:"oldest_kubernetes"`
}

// system is an OS, as the names of images show it.
type system struct {
	Name      string
	Words     *regexp.Regexp
	UnknownTo []span `yaml:"unknown_to"`
	CgroupV1  bool   `yaml:"cgroup_v1"`
}

// known loads the data on first use. It is part of the binary and the tests load it, so an error is a broken build.
var known = sync.OnceValue(func() *knowledge {
	k, err := load()
	if err != nil {
		panic("preflight's data: " + err.Error())
	}
	return k
})

func load() (*knowledge, error) {
	k := &knowledge{gates: map[string]tables.Gate{}, flags: map[string]tables.Flag{}}
	for _, name := range []string{"terms", "steps", "releases", "traps", "advice", "refusals"} {
		if err := k.decode("data/" + name + ".yaml"); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, r := range slices.Concat(k.Advice, k.Refusals) {
		r.advice = true
	}
	t, err := tables.Read(data, "data")
	if err != nil {
		return nil, err
	}
	for _, gate := range t.Gates {
		k.gates[gate.Name] = gate
	}
	for _, flag := range t.Flags {
		k.flags[flag.Component+" "+flag.Setting] = flag
	}
	k.oldestMeasured, k.newestMeasured = version(t.Releases[0]), version(t.Releases[len(t.Releases)-1])
	return k, nil
}

func (k *knowledge) decode(name string) error {
	file, err := data.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	return decoder.Decode(k)
}

func (k *knowledge) rules() []*rule { return slices.Concat(k.Traps, k.Advice, k.Refusals) }

func (k *knowledge) rule(id string) *rule {
	for _, r := range k.rules() {
		if r.ID == id {
			return r
		}
	}
	return nil
}

// flatten puts shared steps in the place of their names.
func (k *knowledge) flatten(steps []step) (flat []step) {
	for _, s := range steps {
		if s.Use == "" {
			flat = append(flat, s)
			continue
		}
		flat = append(flat, k.flatten(k.Steps[s.Use])...)
	}
	return flat
}

// release returns a version's series. One that the data lacks has only its first release.
func (k *knowledge) release(kops version) release {
	for _, r := range k.Releases {
		if slices.Equal(r.Newest.series(), kops.series()) {
			return r
		}
	}
	return release{Newest: append(kops.series(), 0)}
}

func (k *knowledge) supports(kops, kubernetes version) bool {
	return !kops.series().before(kubernetes) && !kubernetes.before(k.release(kops).OldestKubernetes)
}

func (k *knowledge) systemsOf(image string) (systems []system) {
	for _, s := range k.Systems {
		if s.Words.MatchString(strings.ToLower(image)) {
			systems = append(systems, s)
		}
	}
	return systems
}

func (s system) knownTo(kops version) bool {
	return !slices.ContainsFunc(s.UnknownTo, func(releases span) bool { return releases.has(kops) })
}
