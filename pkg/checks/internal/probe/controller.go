package probe

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"nodediag/internal/kopsversion"
	"nodediag/internal/lazyre"
	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/report"
)

// safeRequest has a wrong apiVersion and nothing else. kops-controller checks the identity first and the version next,
// and stops there: it issues nothing, sends no config and makes no callback.
const safeRequest = `{"apiVersion":"nodediag.invalid/probe"}`

// bootstrapsFrom is the first kOps release whose workers call kops-controller, by cloud.
var bootstrapsFrom = map[string]int{"aws": 19, "gce": 24, "openstack": 26, "hetzner": 26, "digitalocean": 27, "scaleway": 27, "azure": 28}

// controllerURLs returns the servers that this node's nodeup calls, or why it calls none.
func (s *session) controllerURLs() (servers []string, whyNot string) {
	from, known := bootstrapsFrom[s.Facts.Cloud]
	kubernetes := kopsversion.Parse(s.Facts.KubernetesVersion)
	switch {
	case s.Facts.Role == report.ControlPlane || s.Facts.Role == report.Bastion:
		return nil, "only workers call kops-controller"
	case len(s.Config.Boot.Servers()) > 0:
		return s.Config.Boot.Servers(), ""
	case s.Facts.Cluster == "" || !known:
		return nil, "the cluster's name or cloud isn't known"
	case !s.releases.Surely(from, node.Latest), kubernetes.Within("", "1.18"):
		return nil, fmt.Sprintf("nothing shows that this worker calls kops-controller: here that takes kOps 1.%d and Kubernetes 1.19", from)
	case s.Facts.Cloud == "gce" && s.releases.MayBe(0, 26) && !kubernetes.Within("1.22", ""):
		return nil, "nothing shows that this worker calls kops-controller: on GCE that takes Kubernetes 1.22"
	}
	return []string{"https://kops-controller.internal." + s.Facts.Cluster + ":3988/"}, ""
}

// controllerDown are the failures of an address that gave no answer.
var controllerDown = []report.CauseID{"bootstrap.refused", "bootstrap.timeout"}

func probeController(ctx context.Context, s *session) outcome {
	servers, whyNot := s.controllerURLs()
	if servers == nil {
		return skip("%s", whyNot)
	}
	dns, host := s.outcomeOf("dns"), hostOf(servers[0])
	if len(servers) == 1 && dns.Result == report.Fail && dns.Cause != apiUnreachable && !isAddress(host) && s.resolver.inHosts(host) == nil {
		return skip("the dns probe failed, so there is no address to try")
	}
	return s.inNodeupsOrder(inParallel(servers[:min(len(servers), maxEndpoints)], func(server string) outcome {
		endpoints, err := s.endpointsOf(ctx, server, "3988")
		if err != nil {
			return skip("there is no address to try: %v", err)
		}
		return anyOf(inParallel(endpoints[:min(len(endpoints), max(2, maxEndpoints/len(servers)))], func(e endpoint) outcome {
			e.name = cmp.Or(s.Config.Boot.ConfigServer.TLSServerName, e.name)
			o := s.askController(ctx, e)
			o.Detail = e.address + " " + o.Detail
			return o
		}), controllerDown...)
	}))
}

// inNodeupsOrder joins the outcomes of the boot config's servers, which nodeup tries one after the other.
func (s *session) inNodeupsOrder(servers []outcome) outcome {
	if !slices.ContainsFunc(servers, outcome.passed) {
		return anyOf(servers, controllerDown...)
	}
	// These releases retry a server that gives no answer for ever. kubelet's having run shows that nodeup got past it.
	if first := &servers[0]; s.releases.Surely(35, 36) && slices.Contains(controllerDown, first.Cause) && !s.kubeletRan() {
		first.Detail += "; another address works, but this nodeup never gets past the first"
		return worst(servers...)
	}
	// nodeup gets by with one server. Another's refusal is still a fault, which the next node may meet alone.
	o := anyOf(servers, append([]report.CauseID{"bootstrap.controller-error"}, controllerDown...)...)
	if servers[0].passed() {
		return o.advisory()
	}
	return o
}

var stsErrorCode = lazyre.New(`<Code>(\w+)</Code>`)

// controllerReached are the causes that any answer over verified TLS rules out.
var controllerReached = []report.CauseID{"bootstrap.refused", "bootstrap.timeout", "bootstrap.tls"}

func (s *session) askController(ctx context.Context, e endpoint) outcome {
	id, _ := s.instanceIdentity()
	if id == nil || len(s.Config.CA) == 0 {
		return s.greetController(ctx, e)
	}
	own := s.ownSigning(id)
	reply, err := s.post(ctx, e, id, own)
	// A 403 is also what one failed call of the server's own to STS gives.
	if err == nil && reply.status == http.StatusForbidden {
		if again, err := s.post(ctx, e, id, own); err == nil {
			reply = again
		}
	}
	switch {
	case err != nil:
		return controllerUnreached(bare(err))
	case reply.status == http.StatusConflict && s.Config.Kubeconfig.Server == "" && !s.kubeletRan():
		return fail("bootstrap.already-registered", "has a Ready Node of this name, yet this node has no kubeconfig")
	case reply.status == http.StatusConflict:
		o := pass("accepts this node's identity, and has it as a Ready Node")
		o.ready = new(true)
		return o.rulingOut("", controllerReached...)
	case accepted(reply):
		return pass("accepts this node's identity").rulingOut("", controllerReached...).
			rulingOut("", "bootstrap.sts-rejected", "bootstrap.role-rejected", "bootstrap.rejected")
	}
	return s.explainRefusal(ctx, e, id, reply)
}

// greetController tests the way to the server where no token can be sent. Unlike a POST, it leaves no line in its log.
func (s *session) greetController(ctx context.Context, e endpoint) outcome {
	reply, err := exchange(ctx, directClient(e, s.Config.CA, nil, maxReply), http.MethodGet, "https://"+e.address+"/healthz", "", nil)
	switch {
	case err != nil:
		return controllerUnreached(bare(err))
	// Before 1.36 the answer is a 404.
	case reply.status >= http.StatusInternalServerError, isWebPage([]byte(reply.body)):
		return fail("bootstrap.controller-error", "answers %d: %s", reply.status, gist(reply))
	case len(s.Config.CA) == 0:
		return pass("answers over TLS, but this node has no CA yet to check it with").rulingOut("", controllerDown...)
	}
	return pass("answers over TLS; this node's identity wasn't tried, for lack of AWS credentials").rulingOut("", controllerReached...)
}

func (s *session) explainRefusal(ctx context.Context, e endpoint, id *identity, refusal answer) outcome {
	own := s.ownSigning(id)
	for _, other := range own.alternatives(refusal, id.region) {
		switch reply, err := s.post(ctx, e, id, other); {
		case err != nil || !accepted(reply):
		case s.maySign(other):
			return pass("accepts this node's identity in a token signed %s, which this nodeup may do: its exact version isn't known", other).rulingOut("", controllerReached...)
		default:
			return fail("bootstrap.version-skew", "refuses a token signed %s, as this nodeup does (%s), and accepts one signed %s", own, gist(refusal), other)
		}
	}
	cause := s.causeOf(fmt.Sprintf("kops-controller returned status code %d: %s", refusal.status, refusal.body), "bootstrap.controller-error")
	return fail(cause, "answers %d: %s", refusal.status, gist(refusal))
}

// gist is the first line of a refusal, and STS's code if it has one. The rest of STS's answer quotes the signed request.
func gist(refusal answer) string {
	said, _, _ := strings.Cut(refusal.body, "\n")
	if code := stsErrorCode().FindStringSubmatch(refusal.body); code != nil {
		said, _, _ = strings.Cut(said, "<")
		said += code[1]
	}
	return said
}

func accepted(reply answer) bool {
	return reply.status == http.StatusConflict || reply.status == http.StatusBadRequest && strings.Contains(reply.body, "unexpected APIVersion")
}

func controllerUnreached(err error) outcome {
	switch cause, what := certificateFault(err); {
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

func (s *session) post(ctx context.Context, e endpoint, id *identity, how signing) (answer, error) {
	return exchange(ctx, directClient(e, s.Config.CA, nil, maxReply), http.MethodPost, "https://"+e.address+"/bootstrap", safeRequest, func(r *http.Request) error {
		token, err := bootstrapToken(ctx, id, how)
		s.Secrets.Add(token)
		r.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"x-aws-sts " + token}}
		return err
	})
}
