package probe

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"nodediag/pkg/report"
)

func probeAPIServer(ctx context.Context, s *session) outcome {
	server := s.Config.Kubeconfig.Server
	if server == "" {
		return skip("kubelet has no kubeconfig yet")
	}
	const unreached = "kubelet.apiserver-unreachable"
	endpoints, err := s.endpointsOf(ctx, server, "443")
	if err != nil {
		return fail(unreached, "%v", err)
	}
	hasOwn := s.Facts.Role == report.ControlPlane || s.Facts.Role == report.APIServer
	// Other nodes come by the cluster's name, so the local server must be valid for that too.
	if hasOwn && s.Facts.Cluster != "" {
		local := "127.0.0.1:443"
		if isLoopback(endpoints[0].address) {
			local = endpoints[0].address
		}
		if e := (endpoint{"api.internal." + s.Facts.Cluster, local}); e != endpoints[0] {
			endpoints = append(endpoints, e)
		}
	}
	api := anyOf(inParallel(endpoints, func(e endpoint) outcome {
		return s.askAPIServer(ctx, e, hasOwn && isLoopback(e.address))
	}), unreached)
	etcd := inParallel(s.Config.EtcdServers, func(address string) outcome {
		conn, err := s.resolver.dial(ctx, "tcp", address)
		if err != nil {
			return fail("apiserver.etcd-unreachable", "etcd at %s: %v", address, err)
		}
		conn.Close()
		return pass("etcd listens at %s", address)
	})
	if api.Cause == "apiserver.not-listening" {
		return worst(append(etcd, api)...) // etcd's being down is the better cause
	}
	return worst(append([]outcome{api}, etcd...)...)
}

// askAPIServer checks the served certificate and, with kubelet's own credentials, reads this node's Node.
func (s *session) askAPIServer(ctx context.Context, e endpoint, local bool) outcome {
	kubeconfig, path := s.Config.Kubeconfig, "/healthz"
	var certificates []tls.Certificate
	if pair, err := tls.X509KeyPair(kubeconfig.Certificate, kubeconfig.Key); err == nil {
		if name, isNode := strings.CutPrefix(pair.Leaf.Subject.CommonName, "system:node:"); isNode {
			certificates, path = append(certificates, pair), "/api/v1/nodes/"+url.PathEscape(name)
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+e.address+path, nil)
	if err != nil {
		return skip("%v", err)
	}
	ca := kubeconfig.CA
	if len(ca) == 0 {
		ca = s.Config.CA
	}
	status, body, err := exchange(directClient(e, ca, certificates), request)
	switch cause, what := certificateFault(err); {
	case cause != "":
		return fail(cause, "%s serves a certificate that fails as %s (%s): %v", e.address, e.name, what, bare(err))
	case err != nil && strings.Contains(err.Error(), "remote error: tls") && certificates != nil, status == http.StatusUnauthorized && certificates != nil:
		return fail("kubelet.unauthorized", "%s rejects kubelet's certificate", e.address)
	case err != nil && local:
		return fail("apiserver.not-listening", "%s: %v", e.address, bare(err))
	case err != nil:
		return fail("kubelet.apiserver-unreachable", "%s (%s): %v", e.name, e.address, bare(err))
	}
	o := pass("%s serves a good certificate for %s", e.address, e.name).rulingOut("", "kubelet.apiserver-unreachable", "apiserver.not-listening")
	if certificates != nil {
		if o.ready = nodeReadiness(status, body); o.ready != nil && *o.ready {
			o.Detail += ", and has this Node as Ready"
		}
	}
	return o
}

// nodeReadiness is nil if the answer doesn't tell.
func nodeReadiness(status int, body string) *bool {
	var node struct {
		Status struct {
			Conditions []struct{ Type, Status string }
		}
	}
	if status != http.StatusOK || json.Unmarshal([]byte(body), &node) != nil {
		return nil
	}
	for _, condition := range node.Status.Conditions {
		if condition.Type == "Ready" {
			return new(condition.Status == "True")
		}
	}
	return nil
}
