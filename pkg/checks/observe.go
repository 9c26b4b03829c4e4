package checks

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"sync"
	"time"

	"nodediag/internal/rootfs"
	"nodediag/pkg/checks/internal/node"
	"nodediag/pkg/checks/internal/probe"
	"nodediag/pkg/report"
)

// observations are what was seen on the node itself, outside its logs.
type observations struct {
	probe.Results
	probedAt time.Time
	units    []report.Unit
	unitsGap string
}

// Refresh reads the node's files again and, on a live node, asks systemd about the boot's units.
func (d *Diagnosis) Refresh(ctx context.Context) {
	if d.config == nil {
		return
	}
	d.config = node.Load(d.config.Root.FS, d.secrets)
	d.log.AddHooks(d.config.Hooks)
	d.askSystemd(ctx)
}

func (d *Diagnosis) askSystemd(ctx context.Context) {
	if !d.options.Live {
		return
	}
	var err error
	d.observed.units, err = node.UnitStates(ctx, append(d.options.Catalog.catalog.Known.BootUnits(), d.log.Hooks()...))
	if d.observed.unitsGap = ""; err != nil {
		d.observed.unitsGap = "unit states and restart counts come from the log alone, as systemd can't be asked over D-Bus: " + err.Error()
	}
}

// Probe runs the probes that the options allow, within the time limit. Their results stand until the next call.
func (d *Diagnosis) Probe(ctx context.Context) {
	if d.config == nil || d.narrowing.isOver {
		return
	}
	target := d.target()
	target.Units = sync.OnceValue(func() []report.Unit {
		ctx, cancel := context.WithTimeout(ctx, d.options.Timeout)
		defer cancel()
		d.askSystemd(ctx)
		return d.observed.units
	})
	go target.Units()
	var results probe.Results
	if d.config.IsKops || target.Logged.NodeupRan {
		results = probe.Run(ctx, target)
	}
	target.Units()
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

func (d *Diagnosis) progress() probe.Progress {
	log, known := d.log.record(), &d.options.Catalog.catalog.Known
	return probe.Progress{
		NodeupRan: log.EverRan(known.Nodeup), ProtokubeRan: log.EverRan(known.Protokube), KubeletRan: log.EverRan(known.Kubelet),
		ProtokubeStarted: log.Mark(known.ProtokubeStarted).Time, KubeletStarted: log.Mark(known.KubeletStarted).Time,
	}
}

func (d *Diagnosis) target() probe.Target {
	target := probe.Target{
		Config: d.config, Facts: d.facts(), Catalog: d.options.Catalog.catalog, Secrets: d.secrets, Log: d.options.Log,
		Now: time.Now().UTC(), Timeout: d.options.Timeout, Logged: d.progress(),
	}
	switch {
	case d.options.Live && d.options.Network:
		target.Reach = probe.Network
	case d.options.Live:
		target.Reach = probe.Machine
	case !d.log.record().End().IsZero():
		target.Now = d.log.record().End()
	}
	if line := d.log.record().Mark(d.options.Catalog.catalog.Known.GossipSeeded); line.Seen() {
		for _, word := range strings.FieldsFunc(line.Message(), func(r rune) bool { return r == ' ' || r == '[' || r == ']' }) {
			if seed, err := netip.ParseAddr(word); err == nil {
				target.Seeds = append(target.Seeds, seed)
			}
		}
	}
	return target
}
