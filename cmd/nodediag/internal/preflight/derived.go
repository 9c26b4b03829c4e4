package preflight

import (
	"net/netip"
	"slices"

	"go.yaml.in/yaml/v3"
)

// derived returns the function for a name that rules use like a path, but that kOps works out from several fields.
func derived(name path) func(*upgrade) []field {
	switch name {
	case "runtime-before":
		return func(u *upgrade) []field { return u.runtime(u.kubernetes.old) }
	case "runtime-after":
		return func(u *upgrade) []field { return u.runtime(u.kubernetes.next) }
	case "node-ranges":
		return (*upgrade).nodeRanges
	}
	return nil
}

func (u *upgrade) runtime(kubernetes version) []field {
	name := u.cluster.text("spec.containerRuntime")
	switch {
	case kubernetes.reached(version{1, 24}):
		name = "containerd"
	case name != "":
	case kubernetes.before(version{1, 20}) || slices.ContainsFunc(u.find("spec.docker"), field.isSet):
		name = "docker"
	default:
		name = "containerd"
	}
	return []field{{node: &yaml.Node{Kind: yaml.ScalarNode, Value: name}}}
}

// nodeRanges returns, for each group and each subnet that it uses, the field that has the subnet's addresses.
func (u *upgrade) nodeRanges() (ranges []field) {
	for _, group := range u.groups {
		for _, subnet := range u.subnetsOf(group) {
			cidr := subnet.child("cidr")
			if !cidr.isSet() {
				cidr = u.find("spec.networkCIDR")[0]
			}
			if _, err := netip.ParsePrefix(cidr.text()); err != nil {
				u.skip("The addresses of subnet %s: neither its cidr nor networkCIDR gives a range.", u.show(subnet.child("name").text()))
				continue
			}
			cidr.group = group.name
			ranges = append(ranges, cidr)
		}
	}
	return ranges
}

func (u *upgrade) subnetsOf(group *object) (used []field) {
	subnets, names := u.find("spec.subnets[]"), group.find("spec.subnets[]", u.noteMisshapen)
	if names == nil {
		// This is kOps's default for a group that names none.
		return slices.DeleteFunc(subnets, func(subnet field) bool { return subnet.child("type").text() == "Utility" })
	}
	for _, name := range names {
		i := slices.IndexFunc(subnets, func(subnet field) bool { return subnet.child("name").text() == name.text() })
		if i < 0 {
			u.skip("The addresses of subnet %s: InstanceGroup %s uses it, but the Cluster doesn't list it.", u.show(name.text()), u.show(group.name))
			continue
		}
		used = append(used, subnets[i])
	}
	return used
}

// oldServiceRange is what kOps before 1.28 carves out of an IPv4 nonMasqueradeCIDR.
func oldServiceRange(nonMasquerade string) string {
	whole, err := netip.ParsePrefix(nonMasquerade)
	services := netip.PrefixFrom(whole.Masked().Addr(), max(whole.Bits()+3, 12))
	if err != nil || !services.IsValid() {
		return ""
	}
	return services.String()
}
