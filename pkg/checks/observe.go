package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"nodediag/internal/rootfs"
	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/checks/internal/probe"
	"nodediag/pkg/checks/internal/verdict"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// observations are what was seen on the node itself, outside its logs.
type observations struct {
	probe.Results
	probedAt time.Time
	units    []report.Unit
	unitsGap string
}

// recording is everything that a verdict rests on besides the log.
type recording struct {
	Name       string              `json:"name"`
	Pseudonyms report.PseudonymSet `json:"pseudonyms,omitempty"`
	Facts      report.Facts        `json:"facts"`
	Probes     []report.Probe      `json:"probes"`
	Units      []report.Unit       `json:"units"`
	Hooks      []string            `json:"hooks"`
	Gaps       []string            `json:"gaps"`
	verdict.Circumstances
}

// Refresh reads the node's files again and, on a live node, asks systemd about the boot's units.
func (d *Diagnosis) Refresh(ctx context.Context) {
	if d.config == nil {
		return
	}
	d.config = node.Load(d.config.Root, d.secrets)
	d.timeline.AddHooks(d.config.Hooks)
	d.askSystemd(ctx)
}

func (d *Diagnosis) askSystemd(ctx context.Context) {
	if !d.options.Live {
		return
	}
	names := []string{"kops-configuration.service", "protokube.service", "containerd.service", "docker.service", "kubelet.service"}
	var err error
	d.observed.units, err = node.UnitStates(ctx, append(names, d.timeline.Hooks()...))
	if d.observed.unitsGap = ""; err != nil {
		d.observed.unitsGap = "unit states and restart counts come from the log alone, as systemd can't be asked over D-Bus: " + err.Error()
	}
}

// Probe runs the probes that the options allow, within the time limit. Their results stand until the next call.
func (d *Diagnosis) Probe(ctx context.Context) {
	if d.config == nil {
		return
	}
	target := d.target()
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		ctx, cancel := context.WithTimeout(ctx, d.options.Timeout)
		defer cancel()
		d.askSystemd(ctx)
	}()
	var results probe.Results
	if d.config.IsKops || d.timeline.EverRan(d.options.Catalog.catalog.Component("nodeup")) {
		results = probe.Run(ctx, target)
	}
	<-asked
	d.observed.Results, d.observed.probedAt = results, target.Now
}

// Upload stores data at an s3://bucket/key URL with the instance's own credentials, through the node's proxy.
func (d *Diagnosis) Upload(ctx context.Context, url string, data []byte) error {
	target := d.target()
	if target.Config == nil {
		target.Config = node.Load(rootfs.Root("/"), d.secrets)
	}
	bucket, key, _ := strings.Cut(strings.TrimPrefix(url, "s3://"), "/")
	if err := probe.Upload(ctx, target, bucket, key, data); err != nil {
		return errors.New(d.secrets.Remove(err.Error()))
	}
	return nil
}

func (d *Diagnosis) target() probe.Target {
	target := probe.Target{
		Config: d.config, Facts: d.facts(), Catalog: d.options.Catalog.catalog, Secrets: d.secrets, Log: d.options.Log,
		Now: time.Now().UTC(), Timeout: d.options.Timeout, KubeletRan: d.timeline.EverRan(d.options.Catalog.catalog.Component("kubelet")),
	}
	switch {
	case d.options.Live && d.options.Network:
		target.Reach = probe.Network
	case d.options.Live:
		target.Reach = probe.Machine
	case !d.timeline.End().IsZero():
		target.Now = d.timeline.End()
	}
	if line := d.timeline.Mark("gossip-seeded"); line != nil {
		for _, word := range strings.FieldsFunc(line.Message(), func(r rune) bool { return r == ' ' || r == '[' || r == ']' }) {
			if seed, err := netip.ParseAddr(word); err == nil {
				target.Seeds = append(target.Seeds, seed)
			}
		}
	}
	return target
}

// facts takes each fact from the best place that has it.
func (d *Diagnosis) facts() report.Facts {
	var f report.Facts
	if d.config != nil {
		f = d.config.Facts
	}
	logged := d.timeline.Facts
	f.KopsVersion = cmp.Or(logged["kops_version"], f.KopsVersion)
	f.Cluster, f.Cloud = cmp.Or(f.Cluster, logged["cluster"]), cmp.Or(f.Cloud, logged["cloud"])
	f.Role, f.DNS = cmp.Or(f.Role, report.NodeRole(logged["role"])), cmp.Or(f.DNS, report.DNSMode(logged["dns"]))
	f.Region, f.InstanceGroup = cmp.Or(f.Region, d.observed.Region, logged["region"]), cmp.Or(f.InstanceGroup, logged["instance_group"])
	f.StateStore, f.OS = cmp.Or(f.StateStore, logged["state_store"]), cmp.Or(f.OS, logged["os"])
	f.KubernetesVersion = cmp.Or(f.KubernetesVersion, logged["kubernetes_version"])
	f.Runtime = cmp.Or(f.Runtime, strings.Replace(logged["runtime"], "-", " ", 1))
	f.InstanceID, f.IAMRole, f.TokenIssuers = d.observed.InstanceID, d.observed.IAMRole, d.observed.TokenIssuers
	if f.DNS == "" && strings.HasSuffix(f.Cluster, ".k8s.local") {
		f.DNS = report.Gossip
	}
	if f.Cloud == "" && f.InstanceID != "" {
		f.Cloud = "aws"
	}
	return f
}

func (d *Diagnosis) state() recording {
	if d.recorded != nil {
		state := *d.recorded
		for _, gap := range d.gaps {
			state.Gaps = append(slices.Clone(state.Gaps), gap.Text)
		}
		return state
	}
	state := recording{Name: d.options.Name, Facts: d.facts(), Probes: d.observed.Probes, Units: d.observed.units, Hooks: d.timeline.Hooks()}
	state.Booting = d.options.Booting || d.options.Live
	if d.options.Live {
		state.Now = time.Now().UTC()
	}
	switch {
	case d.observed.Ready:
		state.Ready = verdict.Ready
	case d.observed.Asked:
		state.Ready, state.ProbedAt = verdict.NotReady, d.observed.probedAt
	}
	gaps := slices.Clone(d.gaps)
	for _, log := range d.logGaps {
		gaps = append(gaps, log.gaps...)
	}
	for _, text := range d.timeline.Gaps() {
		gaps = append(gaps, journal.Gap{Text: text})
	}
	for i, gap := range gaps {
		if i == 0 || gap.Until.IsZero() || !state.IncompleteUntil.IsZero() && gap.Until.After(state.IncompleteUntil) {
			state.IncompleteUntil = gap.Until
		}
		state.Gaps, state.Incomplete = append(state.Gaps, gap.Text), true
	}
	if d.config != nil {
		state.Name = cmp.Or(state.Name, d.config.Hostname)
		state.HasTree, state.IsKops, state.Installed = true, d.config.IsKops, d.config.Installed
		state.Gaps = append(state.Gaps, d.config.Gaps...)
	}
	if d.observed.unitsGap != "" {
		state.Gaps = append(state.Gaps, d.observed.unitsGap)
	}
	const maxGaps = 50
	if len(state.Gaps) > maxGaps {
		state.Gaps = append(state.Gaps[:maxGaps], fmt.Sprintf("and %d more", len(state.Gaps)-maxGaps))
	}
	state.Name = cmp.Or(state.Name, d.timeline.Host, "node")
	return state
}
