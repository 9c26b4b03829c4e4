package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"nodediag/pkg/report"
)

const (
	apiUnreachable  = "kubelet.apiserver-unreachable"
	apiNotListening = "apiserver.not-listening"
	etcdUnreachable = "apiserver.etcd-unreachable"
)

func probeAPIServer(ctx context.Context, s *session) outcome {
	switch server := s.Config.Kubeconfig.Server; {
	case server == "":
		return skip("kubelet has no kubeconfig yet")
	case !strings.HasPrefix(server, "https://"):
		return skip("kubelet doesn't call the API server over TLS")
	case !s.kubeletRan():
		return s.checkAPIAndEtcd(ctx).excused("kubelet hasn't run yet")
	}
	o := s.checkAPIAndEtcd(ctx)
	if (o.Cause == apiNotListening || o.Cause == etcdUnreachable) && s.isStarting(o.Cause) {
		return o.excused("the control plane's pods are still starting")
	}
	return o
}

// isStarting reports whether kubelet started so recently that every boot would still show this fault.
func (s *session) isStarting(id report.CauseID) bool {
	cause := s.Catalog.Cause(id)
	return cause != nil && s.Now.Sub(s.Logged.KubeletStarted).Abs() < cause.Grace
}

func (s *session) checkAPIAndEtcd(ctx context.Context) outcome {
	checks := []func() outcome{func() outcome { return s.checkAPIServer(ctx) }}
	for _, address := range s.Config.EtcdServers {
		checks = append(checks, func() outcome { return s.checkEtcd(ctx, address) })
	}
	outcomes := inParallel(checks, func(check func() outcome) outcome { return check() })
	api, etcd := outcomes[0], outcomes[1:]
	if api.Cause == apiNotListening {
		return worst(append(etcd, api)...) // etcd's being down is the better cause
	}
	return worst(outcomes...)
}

func (s *session) checkEtcd(ctx context.Context, address string) outcome {
	err := persistIn(ctx, func(ctx context.Context) error {
		_, err := s.resolver.dial(ctx, address) // the end of the try closes it
		return err
	})
	if err != nil {
		return fail(etcdUnreachable, "etcd at %s: %v", address, err)
	}
	return pass("etcd listens at %s", address)
}

func (s *session) checkAPIServer(ctx context.Context) outcome {
	endpoints, err := s.endpointsOf(ctx, s.Config.Kubeconfig.Server, "443")
	if err != nil {
		return fail(apiUnreachable, "%v", err)
	}
	hasOwn := s.Facts.Role == report.ControlPlane || s.Facts.Role == report.APIServer
	return anyOf(inParallel(endpoints, func(e endpoint) outcome {
		return s.askAPIServer(ctx, e, hasOwn && isLoopback(e.address))
	}), apiNotListening, apiUnreachable)
}

// kubeletsCertificate returns kubelet's client certificate and its Node's name, if the kubeconfig has them.
func (s *session) kubeletsCertificate() ([]tls.Certificate, string) {
	pair, err := tls.X509KeyPair(s.Config.Kubeconfig.Certificate, s.Config.Kubeconfig.Key)
	if err != nil {
		return nil, ""
	}
	if name, isNode := strings.CutPrefix(pair.Leaf.Subject.CommonName, "system:node:"); isNode {
		return []tls.Certificate{pair}, name
	}
	return nil, ""
}

// askAPIServer checks the served certificate and, with kubelet's own credentials, reads this node's Node.
func (s *session) askAPIServer(ctx context.Context, e endpoint, local bool) outcome {
	ca := []byte(cmp.Or(string(s.Config.Kubeconfig.CA), string(s.Config.CA)))
	if len(ca) == 0 {
		return skip("this node has no CA to check the API server with")
	}
	path, down := "/healthz", report.CauseID(apiUnreachable)
	certificates, name := s.kubeletsCertificate()
	if certificates != nil {
		path = "/api/v1/nodes/" + url.PathEscape(name)
	}
	if local {
		down = apiNotListening
	}
	reply, err := exchange(ctx, directClient(e, ca, certificates, maxNode), http.MethodGet, "https://"+e.address+path, "", nil)
	rejected := reply.status == http.StatusUnauthorized || err != nil && strings.Contains(err.Error(), "remote error: tls")
	switch cause, what := certificateFault(err); {
	case cause != "":
		return fail(cause, "%s serves a certificate that fails as %s (%s): %v", e.address, e.name, what, bare(err))
	case rejected && certificates != nil:
		return fail("kubelet.unauthorized", "%s rejects kubelet's certificate", e.address)
	case err != nil:
		return fail(down, "%s (%s): %v", e.name, e.address, bare(err))
	// Other nodes come by the cluster's name, so the local server must be valid for that too.
	case local && s.missingAPIName(reply.tls.PeerCertificates[0]) != "":
		leaf := reply.tls.PeerCertificates[0]
		return fail("cert.wrong-name", "%s serves a certificate for %v, not %s", e.address, namesOn(leaf), s.missingAPIName(leaf))
	case reply.status >= http.StatusInternalServerError:
		return fail(down, "%s (%s) keeps answering with status %d", e.name, e.address, reply.status)
	case reply.status == http.StatusOK && isWebPage([]byte(reply.body)):
		return fail(down, "%s (%s) answers with a web page, as no API server does", e.name, e.address)
	}
	o := pass("%s serves a good certificate for %s", e.address, e.name).rulingOut("", apiUnreachable, apiNotListening)
	if certificates != nil {
		if o.ready = nodeReadiness(reply); o.ready != nil && *o.ready {
			o.Detail += ", and has this Node as Ready"
		}
	}
	return o
}

// nodeReadiness is nil if the answer doesn't tell.
func nodeReadiness(reply answer) *bool {
	var node struct {
		Status struct {
			Conditions []struct{ Type, Status string }
		}
	}
	if reply.status != http.StatusOK || json.Unmarshal([]byte(reply.body), &node) != nil {
		return nil
	}
	for _, condition := range node.Status.Conditions {
		if condition.Type == "Ready" {
			return new(condition.Status == "True")
		}
	}
	return nil
}
