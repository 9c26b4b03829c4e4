package probe

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"

	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/report"
)

func hostOf(rawURL string) string {
	parsed, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func probeDNS(ctx context.Context, s *session) outcome {
	switch {
	case s.Facts.Role == report.ControlPlane:
		return skip("a control-plane node uses its own API server")
	case s.Facts.Cluster == "":
		return skip("the cluster's name isn't known")
	}
	api := cmp.Or(hostOf(s.Config.Kubeconfig.Server), "api.internal."+s.Facts.Cluster)
	var names []string
	servers, _ := s.controllerURLs()
	for _, server := range servers {
		if host := hostOf(server); !isAddress(host) && !slices.Contains(names, host) {
			names = append(names, host)
		}
	}
	switch {
	case s.dnsMode() == report.DNSNone && s.resolver.inHosts(api) != nil:
		return pass("dns=none: /etc/hosts has %s at %v", api, s.resolver.inHosts(api))
	case s.dnsMode() == report.DNSNone:
		return skip("dns=none: the names reach /etc/hosts only once kops-controller has answered at its address")
	case s.dnsMode() == report.Gossip && s.beforeProtokube():
		return skip("the names come by gossip, and nodeup hasn't started protokube yet")
	}
	return worst(inParallel(append(names, api), func(name string) outcome {
		if name == api {
			return s.checkAPIName(ctx, name)
		}
		return s.checkName(ctx, name)
	})...)
}

func (s *session) checkAPIName(ctx context.Context, name string) outcome {
	o := s.checkName(ctx, name)
	o.RulesOut = nil
	switch {
	case !s.kubeletRan():
		return o.excused("only kubelet needs the API's name, and it hasn't run yet")
	case s.Config.Kubeconfig.Server == "" && !s.releases.Surely(26, node.Latest):
		return o.excused("without kubelet's kubeconfig, the API's name is a guess")
	case o.Result == report.Fail && o.Cause != "gossip.name-unresolved":
		o.Cause = apiUnreachable
	}
	return o
}

func (s *session) checkName(ctx context.Context, name string) outcome {
	if s.dnsMode() == report.Gossip && !isAddress(name) {
		if addresses := s.resolver.inHosts(name); addresses != nil {
			return pass("/etc/hosts has %s at %v", name, addresses).rulingOut("", "gossip.name-unresolved")
		}
		return s.missingGossipNames(name + " is not in /etc/hosts, where protokube should put it")
	}
	first, cancel := ctx, func() {}
	if s.resolver.upstream != nil {
		first, cancel = within(ctx, 0.5)
	}
	addresses, err := s.resolver.lookup(first, name)
	cancel()
	if err != nil && s.resolver.upstream != nil {
		upstream, upstreamErr := s.resolver.search(ctx, name, s.resolver.upstream)
		if upstreamErr == nil {
			return fail("bootstrap.dns-resolver", "systemd-resolved's stub fails (%v), but its upstream has the record: %v", err, upstream)
		}
		err = upstreamErr
	}
	switch {
	case errors.Is(err, errNoRecord):
		return fail("bootstrap.dns-not-found", "%v", err)
	case err != nil:
		return fail("bootstrap.dns-resolver", "%v", err)
	case len(withoutPlaceholders(addresses)) == 0:
		return fail("bootstrap.dns-placeholder", "%s is still the placeholder %v", name, addresses)
	}
	return pass("%s is %v", name, addresses).rulingOut("", "bootstrap.dns-not-found", "bootstrap.dns-placeholder", "bootstrap.dns-resolver")
}
