package preflight

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"nodediag/internal/lazyre"
)

// groupPrefix starts a path that is followed in each group.
const groupPrefix = "group."

// upgrade is a spec with the versions that it moves between.
type upgrade struct {
	cluster *object
	// groups leaves out bastions, which run no nodeup.
	groups []*object
	// kubernetes holds minor versions.
	kops, kubernetes move
	// specAhead says that spec.kubernetesVersion is already past what the old kOps runs.
	specAhead bool
	// show makes a value from the spec fit to print.
	show       func(string) string
	notChecked []string
	// matched keeps the matches of the rules that others give way to.
	matched map[string][]match
}

func newUpgrade(spec *Spec, target Target, show func(string) string) (*upgrade, error) {
	if spec.cluster == nil {
		return nil, errors.New("the input has no kOps Cluster (kind: Cluster); kops get -o yaml prints it with its InstanceGroups")
	}
	u := &upgrade{cluster: spec.cluster, kops: target.kops, show: show, notChecked: []string{}, matched: map[string][]match{}}
	for _, group := range spec.groups {
		if !strings.EqualFold(group.text("spec.role"), "Bastion") {
			u.groups = append(u.groups, group)
		}
	}
	return u, u.settleKubernetes(target.kubernetes)
}

// kOps also takes the URL of a build for a version.
var buildURL = lazyre.New(`^https?://.*/(v1\.\d+)\.`)

func (u *upgrade) settleKubernetes(after version) error {
	text := u.cluster.text("spec.kubernetesVersion")
	named := parseVersion(text)
	if inURL := buildURL().FindStringSubmatch(text); inURL != nil {
		named = parseVersion(inURL[1])
	}
	switch {
	case text == "" && after == nil:
		return errors.New("the Cluster has no spec.kubernetesVersion; set it, or give --kubernetes")
	case text == "":
		named = after
		u.skip("Whether Kubernetes is older than %s today: the Cluster has no spec.kubernetesVersion.", earlier(after, u.kops.old))
	case named == nil:
		return fmt.Errorf("spec.kubernetesVersion is %q, which is not a version", u.show(text))
	case after == nil:
		after = named
	}
	u.kubernetes = move{earlier(named, u.kops.old), after.series()}
	u.specAhead = text != "" && u.kubernetes.old.before(named.series())
	return nil
}

func earlier(a, b version) version {
	if a.before(b) {
		return a.series()
	}
	return b.series()
}

// find returns the fields at a path of the Cluster, at a path of each group, or that a derived name stands for.
func (u *upgrade) find(p path) (fields []field) {
	if derive := derived(p); derive != nil {
		return derive(u)
	}
	owners := []*object{u.cluster}
	if rest, ofGroups := strings.CutPrefix(string(p), groupPrefix); ofGroups {
		owners, p = u.groups, path(rest)
	}
	for _, owner := range owners {
		fields = append(fields, owner.find(p, u.noteMisshapen)...)
	}
	for _, f := range fields {
		u.noteTemplate(f)
	}
	return fields
}

func (u *upgrade) findAll(paths []path) (fields []field) {
	for _, p := range paths {
		fields = append(fields, u.find(p)...)
	}
	return fields
}

// skip records something that could not be judged.
func (u *upgrade) skip(format string, values ...any) {
	if text := fmt.Sprintf(format, values...); !slices.Contains(u.notChecked, text) {
		u.notChecked = append(u.notChecked, text)
	}
}
