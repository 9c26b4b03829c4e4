package node

import (
	"math"
	"strings"

	"nodediag/internal/kopsversion"
	"nodediag/pkg/report"
)

// Releases is the kOps releases that a node may run, by minor version: 21 is kOps 1.21. Both ends are included.
type Releases struct{ Oldest, Newest int }

// Latest is the open end of a range of releases.
const Latest = math.MaxInt

// MayBe reports whether any of the releases is in a range.
func (r Releases) MayBe(oldest, newest int) bool { return r.Oldest <= newest && r.Newest >= oldest }

// Surely reports whether all of the releases are in a range.
func (r Releases) Surely(oldest, newest int) bool { return r.Oldest >= oldest && r.Newest <= newest }

// Releases narrows down the node's release. Without a version, the boot config's fields tell the era.
func (c *Config) Releases(version string) Releases {
	if v := kopsversion.Parse(version); v.Known() && v[0] == 1 {
		r := Releases{v[1], v[1]}
		if strings.Contains(version, "-alpha") {
			r.Oldest-- // an alpha may or may not have its release's changes
		}
		return r
	}
	b, r := &c.Boot, Releases{0, Latest}
	for _, sign := range []struct {
		shows          bool
		oldest, newest int
	}{
		{b.ClusterName != "" && b.CloudProvider == "", 0, 21},
		{b.ClusterName == "" && b.CloudProvider != "", 22, 26},
		{b.ClusterName != "" && b.CloudProvider != "", 27, Latest},
		{b.ClusterName != "" && b.InstanceGroupRole == "", 0, 18},
		{b.InstanceGroupRole != "", 19, Latest},
		{b.InstanceGroupRole == "Master", 0, 25},
		{b.InstanceGroupRole == "ControlPlane", 26, Latest},
		{b.ConfigServer.TLSServerName != "", 36, Latest},
		{c.hasSpec, 0, 27},
		{c.Protokube.Installed, 0, 36},
	} {
		if sign.shows {
			r = Releases{max(r.Oldest, sign.oldest), min(r.Newest, sign.newest)}
		}
	}
	if r.Oldest > r.Newest {
		return Releases{0, Latest} // signs that disagree settle nothing
	}
	return r
}

// DNSMode tells how the node finds the control plane, or gives "" if by DNS records or if its files can't tell yet.
func (c *Config) DNSMode(r Releases) report.DNSMode {
	// The control plane maps the API's name to itself only where no records are published.
	mapsItself := c.Facts.Role == report.ControlPlane &&
		firstGroup(`(?ms)Begin host entries managed by kops[^#]*?^(127\.0\.0\.1)\s[^\n]*api\.internal\.`, c.hosts) != ""
	switch {
	case c.Protokube.Gossip:
		return report.Gossip
	case len(c.Boot.APIServerIPs) > 0:
		return report.DNSNone
	case !strings.HasSuffix(c.Facts.Cluster, ".k8s.local") && !mapsItself:
		return ""
	case r.Surely(0, 25): // before dns=none
		return report.Gossip
	case r.Surely(37, Latest): // after gossip
		return report.DNSNone
	case c.Facts.Role == report.Worker: // under dns=none it would have APIServerIPs
		return report.Gossip
	case c.Protokube.Installed || c.kubeletInstalled: // nodeup has written its units, and none of them gossips
		return report.DNSNone
	}
	return ""
}
