package probe

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nodediag/internal/kopsversion"
	"nodediag/pkg/report"
)

// safeRequest has a wrong apiVersion and nothing else. kops-controller checks the identity first and the version next,
// and stops there: it issues nothing, sends no config and makes no callback.
const safeRequest = `{"apiVersion":"nodediag.invalid/probe"}`

// bootstrapsFrom is the first kOps release whose workers call kops-controller, by cloud.
var bootstrapsFrom = map[string]string{
	"aws": "1.19", "gce": "1.24", "openstack": "1.26", "hetzner": "1.26", "digitalocean": "1.27", "scaleway": "1.27", "azure": "1.28",
}

// controllerURLs returns the servers that this node's nodeup calls, or why it calls none.
func (s *session) controllerURLs() (servers []string, whyNot string) {
	from, known := bootstrapsFrom[s.Facts.Cloud]
	switch {
	case s.Facts.Role == report.ControlPlane || s.Facts.Role == report.Bastion:
		return nil, "only workers call kops-controller"
	case len(s.Config.Boot.Servers()) > 0:
		return s.Config.Boot.Servers(), ""
	case s.Facts.Cluster == "" || !known:
		return nil, "the cluster's name or cloud isn't known"
	case s.version.Known() && !s.version.Within(from, "") || !s.version.Known() && s.Config.Boot.InstanceGroupRole == "",
		kopsversion.Parse(s.Facts.KubernetesVersion).Within("", "1.18"):
		return nil, "workers of this version read their keys from the state store, not from kops-controller"
	}
	return []string{"https://kops-controller.internal." + s.Facts.Cluster + ":3988/"}, ""
}

func probeController(ctx context.Context, s *session) outcome {
	servers, whyNot := s.controllerURLs()
	if servers == nil {
		return skip("%s", whyNot)
	}
	if dns := s.outcomeOf("dns"); dns.Result == report.Fail && dns.Cause != "kubelet.apiserver-unreachable" && !isAddress(hostOf(servers[0])) && s.resolver.hosts[hostOf(servers[0])] == nil {
		return skip("the dns probe failed, so there is no address to try")
	}
	var endpoints []endpoint
	for _, server := range servers {
		found, err := s.endpointsOf(ctx, server, "3988")
		if err != nil {
			return skip("there is no address to try: %v", err)
		}
		for _, e := range found {
			if e.name = cmp.Or(s.Config.Boot.ConfigServer.TLSServerName, e.name); !slices.Contains(endpoints, e) && len(endpoints) < maxEndpoints {
				endpoints = append(endpoints, e)
			}
		}
	}
	return anyOf(inParallel(endpoints, func(e endpoint) outcome {
		o := s.askController(ctx, e)
		o.Detail = e.address + " " + o.Detail
		return o
	}), "bootstrap.refused", "bootstrap.timeout")
}

var stsErrorCode = regexp.MustCompile(`<Code>(\w+)</Code>`)

func (s *session) askController(ctx context.Context, e endpoint) outcome {
	id, _ := s.instanceIdentity()
	own := s.ownSigning(id)
	status, body, err := s.post(ctx, e, id, own)
	if err != nil {
		return s.controllerUnreached(bare(err))
	}
	reached := []report.CauseID{"bootstrap.refused", "bootstrap.timeout", "bootstrap.tls"}
	switch {
	case id == nil:
		return pass("answers over TLS; this node's identity wasn't tried, for lack of AWS credentials").rulingOut("", reached...)
	case status == http.StatusConflict:
		o := pass("accepts this node's identity, and has it as a Ready Node")
		if s.Config.Kubeconfig.Server == "" && !s.KubeletRan {
			return fail("bootstrap.already-registered", "has a Ready Node of this name, yet this node has no kubeconfig")
		}
		if s.Facts.Cloud == "aws" {
			o.ready = new(true)
		}
		return o.rulingOut("", reached...)
	case accepted(status, body):
		return pass("accepts this node's identity").rulingOut("", append(reached, "bootstrap.sts-rejected", "bootstrap.role-rejected", "bootstrap.rejected")...)
	}
	said, _, _ := strings.Cut(body, "\n")
	if code := stsErrorCode.FindStringSubmatch(body); code != nil {
		// The rest of STS's answer quotes the signed request.
		said, _, _ = strings.Cut(said, "<")
		said += code[1]
	}
	if status == http.StatusForbidden {
		for _, other := range own.alternatives() {
			if status, body, err := s.post(ctx, e, id, other); err == nil && accepted(status, body) {
				return fail("bootstrap.version-skew", "refuses a token signed %s, as this nodeup does (%s), and accepts one signed %s", own, said, other)
			}
		}
	}
	return fail(s.causeOf("kops-controller returned status code "+strconv.Itoa(status)+": "+body, "bootstrap.controller-error"), "answers %d: %s", status, said)
}

func accepted(status int, body string) bool {
	return status == http.StatusConflict || status == http.StatusBadRequest && strings.Contains(body, "unexpected APIVersion")
}

func (s *session) controllerUnreached(err error) outcome {
	switch cause, what := certificateFault(err); {
	case cause == "cert.untrusted-ca" && len(s.Config.CA) == 0:
		return pass("answers over TLS, but this node has no CA yet to check it with").rulingOut("", "bootstrap.refused", "bootstrap.timeout")
	case cause == "host.clock-skew":
		return fail(cause, "has a certificate that is %s: %v", what, err)
	case cause == "cert.expired":
		return fail(cause, "has an expired certificate: %v", err)
	case cause != "" || strings.Contains(err.Error(), "tls: ") || strings.Contains(err.Error(), "HTTP response to HTTPS"):
		return fail("bootstrap.tls", "fails TLS (%s): %v", cmp.Or(what, "handshake"), err)
	case turnedAway(err):
		return fail("bootstrap.refused", "refused: %v", err)
	}
	return fail("bootstrap.timeout", "timed out: %v", err)
}

func (s *session) post(ctx context.Context, e endpoint, id *identity, how signing) (int, string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+e.address+"/bootstrap", strings.NewReader(safeRequest))
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if id != nil {
		token, err := bootstrapToken(ctx, id, how)
		if err != nil {
			return 0, "", err
		}
		s.Secrets.Add(token)
		request.Header.Set("Authorization", "x-aws-sts "+token)
	}
	return exchange(directClient(e, s.Config.CA, nil), request)
}
