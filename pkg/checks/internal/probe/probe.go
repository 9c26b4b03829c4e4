// Package probe checks directly what the logs only suggest. No probe changes anything.
package probe

import (
	"context"
	"crypto/x509"
	"net/netip"
	"sync"
	"time"

	"go.uber.org/zap"

	"nodediag/internal/kopsversion"
	"nodediag/internal/redact"
	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/report"
)

// Target is the node to probe.
type Target struct {
	Config  *node.Config
	Facts   report.Facts
	Catalog *catalog.Catalog
	Secrets *redact.Secrets
	Log     *zap.Logger
	// Seeds are the gossip peers that protokube logged.
	Seeds  []netip.Addr
	Logged Progress
	// Units waits for systemd's word on the boot's units, which may be none.
	Units func() []report.Unit
	Now   time.Time
	// Reach is the most that a probe may touch.
	Reach   Reach
	Timeout time.Duration
}

// Progress is how far the log shows that the node has come.
type Progress struct {
	NodeupRan, ProtokubeRan, KubeletRan bool
	// These are the last starts in this boot, or zero.
	ProtokubeStarted, KubeletStarted time.Time
}

// Reach is what a probe touches.
type Reach int

// Each reach includes the ones before it.
const (
	Files Reach = iota
	Machine
	Network
)

// Results are the probes' outcomes, and what they learned on the way.
type Results struct {
	Probes                      []report.Probe
	InstanceID, IAMRole, Region string
	TokenIssuers                []string
	// Ready is the cluster's word on this Node, if Asked.
	Ready, Asked bool
}

// probe is one check. docs/probes.md says how to add one.
type probe struct {
	name  report.ProbeName
	reach Reach
	// after names the probes whose outcomes it reads.
	after []report.ProbeName
	// share is the part of the time limit by which it must end, so that those after it get their turn.
	share float64
	run   func(context.Context, *session) outcome
}

func all() []probe {
	return []probe{
		{"imds", Network, nil, 0.4, probeIMDS},
		{"sts", Network, []report.ProbeName{"imds"}, 0.85, probeSTS},
		{"s3", Network, []report.ProbeName{"imds"}, 0.85, probeS3},
		{"kms", Network, []report.ProbeName{"imds"}, 0.85, probeKMS},
		{"clock", Network, []report.ProbeName{"imds", "sts", "s3", "kms"}, 0.95, probeClock},
		{"dns", Network, nil, 0.4, probeDNS},
		{"kops-controller", Network, []report.ProbeName{"imds", "dns"}, 0.9, probeController},
		{"gossip", Network, nil, 0.4, probeGossip},
		{"apiserver", Network, nil, 0.85, probeAPIServer},
		{"certs", Files, []report.ProbeName{"s3"}, 0.95, probeCerts},
		{"issuer", Files, nil, 0.9, probeIssuer},
		{"disk", Machine, nil, 0.9, probeDisk},
		{"runtime", Machine, nil, 0.9, probeRuntime},
	}
}

// session is one run of the probes.
type session struct {
	Target
	version  kopsversion.Version
	releases node.Releases
	resolver *resolver
	roots    func() *x509.CertPool
	clock    clockWatch
	pending  map[report.ProbeName]*future
}

func newSession(target Target) *session {
	return &session{
		Target: target, version: kopsversion.Parse(target.Facts.KopsVersion), releases: target.Config.Releases(target.Facts.KopsVersion),
		resolver: newResolver(target.Config), roots: sync.OnceValue(target.Config.TrustedRoots), pending: map[report.ProbeName]*future{},
	}
}

// kubeletRan takes a kubeconfig for a sign of it only where the log has rotated away.
func (s *session) kubeletRan() bool {
	return s.Logged.KubeletRan || s.Config.KubeletRan || !s.Logged.NodeupRan && s.Config.Kubeconfig.Server != ""
}

// bootedAtUnknownVersion reports a nodeup that has shown, by getting as far as kubelet, that it gets what it needs.
// That counts for more than the releases that its files suggest.
func (s *session) bootedAtUnknownVersion() bool { return !s.version.Known() && s.kubeletRan() }

type future struct {
	done    chan struct{}
	outcome outcome
}

// outcomeOf returns the outcome of a probe that the caller lists in after.
func (s *session) outcomeOf(name report.ProbeName) outcome {
	<-s.pending[name].done
	return s.pending[name].outcome
}

// Run runs every probe at once, and returns within the target's time limit.
func Run(ctx context.Context, target Target) Results { return run(ctx, target, all()) }

func run(ctx context.Context, target Target, probes []probe) Results {
	s := newSession(target)
	for _, p := range probes {
		s.pending[p.name] = &future{done: make(chan struct{})}
	}
	start := time.Now()
	for _, p := range probes {
		go func() {
			defer close(s.pending[p.name].done)
			s.pending[p.name].outcome = s.runOne(ctx, p, start.Add(time.Duration(p.share*float64(target.Timeout))))
		}()
	}
	var results Results
	for _, p := range probes {
		o := s.outcomeOf(p.name)
		results.Probes, results.TokenIssuers = append(results.Probes, o.Probe), append(results.TokenIssuers, o.tokenIssuers...)
		if o.identity != nil {
			results.InstanceID, results.IAMRole, results.Region = o.identity.instanceID, o.identity.role, o.identity.region
		}
		if o.ready != nil && !results.Ready {
			results.Ready, results.Asked = *o.ready, true
		}
	}
	return results
}

func (s *session) runOne(parent context.Context, p probe, deadline time.Time) (o outcome) {
	for _, name := range p.after {
		s.outcomeOf(name)
	}
	start := time.Now()
	defer func() {
		o.Name, o.MS = p.name, time.Since(start).Milliseconds()
		s.Log.Debug("probed", zap.String("probe", string(p.name)), zap.String("result", string(o.Result)), zap.String("detail", s.Secrets.Remove(o.Detail)))
	}()
	switch {
	case p.reach > s.Reach && s.Reach == Files:
		return skip("this machine may not be the node; --probe says that it is")
	case p.reach > s.Reach:
		return skip("--no-probe was given")
	}
	ctx, cancel := context.WithDeadline(parent, deadline)
	defer cancel()
	done := make(chan outcome, 1)
	go func() {
		defer recoverAs(func(bug error) { done <- skip("%v", bug) })
		done <- p.run(ctx, s)
	}()
	// A call that ignores its context, such as statfs on a dead mount, is left behind.
	select {
	case o = <-done:
	case <-parent.Done():
	case <-time.After(time.Until(deadline) + s.Timeout/25):
		return skip("no result within the time limit")
	}
	if parent.Err() != nil && !o.passed() {
		return skip("interrupted")
	}
	return o
}

// causeOf classifies an error with the rules that read nodeup's log, so that a probe and the log agree.
func (s *session) causeOf(text string, fallback report.CauseID) report.CauseID {
	if rule := s.Catalog.NewMatcher().Match(s.Catalog.Known.Nodeup, false, text).Rule; rule != nil {
		return rule.Cause.ID
	}
	return fallback
}
