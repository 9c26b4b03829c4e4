package preflight

import (
	"slices"
	"strings"
)

// noteLimits records what the data or the input leaves open, whichever rules apply.
func (u *upgrade) noteLimits(k *knowledge, target Target) {
	if u.groups == nil {
		u.skip("Images, subnets and the groups' own settings: no InstanceGroups were given, bastions aside.")
	}
	if newest := k.Releases[len(k.Releases)-1].Newest.series(); newest.before(u.kops.next.series()) {
		u.skip("What kOps %s changes: the traps are known up to kOps %s.", u.kops.next, newest)
	}
	for _, preRelease := range target.preReleases {
		u.skip("Which of the changes in kOps %s are already in %s: it was judged as that release.", parseVersion(preRelease), preRelease)
	}
	u.noteKubernetesLimits(k.oldestMeasured, k.newestMeasured)
	for _, image := range u.find("group.spec.image") {
		if image.isSet() && k.systemsOf(image.text()) == nil {
			u.skip("The OS of InstanceGroup %s: the name of its image, %s, doesn't tell.", u.show(image.group), u.show(image.text()))
		}
	}
	for _, label := range u.find("group.metadata.labels.*") {
		if label.key == "kops.k8s.io/cluster" && label.text() != u.cluster.name {
			u.skip("Cluster %s: InstanceGroup %s has its label, but was judged as part of %s.", u.show(label.text()), u.show(label.group), u.show(u.cluster.name))
		}
	}
}

func (u *upgrade) noteKubernetesLimits(oldest, newest version) {
	if newest.before(u.kubernetes.next) {
		u.skip("The feature gates and flags of Kubernetes %s: they are known up to %s.", u.kubernetes.next, newest)
	}
	if u.kubernetes.isUp() && u.kubernetes.old.before(oldest) {
		u.skip("The feature gates and flags that went before Kubernetes %s: they are known from then on.", oldest)
	}
	if u.kubernetes.next.before(u.kubernetes.old) {
		u.skip("Going back from Kubernetes %s to %s: only upgrades are known.", u.kubernetes.old, u.kubernetes.next)
	}
}

func (u *upgrade) noteMisshapen(f field, want string) {
	u.skip("What is in %s: it should be %s.", u.place(f), want)
}

// noteTemplate spares values of several lines, which are files with a syntax of their own.
func (u *upgrade) noteTemplate(f field) {
	isPlaceholder := func(mark string) bool { return strings.Contains(f.text(), mark) }
	if !strings.Contains(f.text(), "\n") && slices.ContainsFunc([]string{"{{", "${"}, isPlaceholder) {
		u.skip("The real value of %s: it holds a template's placeholder.", u.place(f))
	}
}

func (u *upgrade) place(f field) string {
	if f.inGroup {
		return u.showPath(f) + " of InstanceGroup " + u.show(f.group)
	}
	return u.showPath(f)
}

// showPath spares the keys that a rule spelled out: only the last one can be the user's text.
func (u *upgrade) showPath(f field) string {
	if parents, isLast := strings.CutSuffix(f.path, f.key); isLast {
		return parents + u.show(f.key)
	}
	return f.path
}
