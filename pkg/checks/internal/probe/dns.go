package probe

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"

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
	if s.Facts.DNS == report.DNSNone {
		if addresses := s.resolver.hosts[api]; addresses != nil {
			return pass("dns=none: /etc/hosts has %s at %v", api, addresses)
		}
		return skip("dns=none: the names reach /etc/hosts only once kops-controller has answered at its address")
	}
	return worst(inParallel(append(names, api), func(name string) outcome {
		o := s.checkName(ctx, name)
		if name == api {
			if o.Result == report.Fail && o.Cause != "gossip.name-unresolved" {
				o.Cause = "kubelet.apiserver-unreachable"
			}
			o.RulesOut = nil
			// Until kubelet has a kubeconfig, nothing asks for this name.
			if s.Config.Kubeconfig.Server == "" && len(names) > 0 && o.Result == report.Fail {
				return skip("%s", o.Detail)
			}
		}
		return o
	})...)
}

func (s *session) checkName(ctx context.Context, name string) outcome {
	if s.Facts.DNS == report.Gossip && !isAddress(name) {
		if addresses := s.resolver.hosts[name]; addresses != nil {
			return pass("/etc/hosts has %s at %v", name, addresses).rulingOut("", "gossip.name-unresolved")
		}
		return fail("gossip.name-unresolved", "%s is not in /etc/hosts, where protokube should put it", name)
	}
	first, cancel := ctx, func() {}
	if s.resolver.upstream != nil {
		first, cancel = within(ctx, 0.5)
	}
	addresses, err := s.resolver.lookup(first, name)
	cancel()
	if err != nil && s.resolver.upstream != nil {
		upstream, upstreamErr := ask(ctx, name, s.resolver.upstream)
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
	case slices.ContainsFunc(addresses, isPlaceholder):
		return fail("bootstrap.dns-placeholder", "%s is still the placeholder %v", name, addresses)
	}
	return pass("%s is %v", name, addresses).rulingOut("", "bootstrap.dns-not-found", "bootstrap.dns-placeholder", "bootstrap.dns-resolver")
}
