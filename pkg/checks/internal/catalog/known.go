package catalog

import (
	"errors"
	"fmt"
	"slices"
)

// Known is the parts of the catalogue that code refers to. Loading fails if one is missing.
type Known struct {
	// Components.
	Nodeup, NodeupInfo, HookTask, Hook, Userdata, Protokube, Runtime, Kubelet, Addon, Kubectl, Kernel, System *Component

	// Marks of progress.
	ScriptStarted, NodeupFetched, InstallerDone, CloudInitFinished            *Mark
	NodeupFinished, NodeupExited, NodeupGaveUp                                *Mark
	WarmPool, LeftWarmPool, GossipSeeded, GossipConnected                     *Mark
	ProtokubeStarted, KubeletStarted, NodeRegistered, NodeReady, NodeNotReady *Mark
	// PastedReady and PastedNotReady are a Node's conditions as kubectl printed them, which may be another node's.
	PastedReady, PastedNotReady *Mark
	// Marks that describe their line.
	AboutOthers, Noise, Echo, Complaint, NamesReason *Mark

	// The causes that each Check finds.
	UnknownTaskError, FailedHook, FailedStart, DyingUnit, HungUnit, SilentNodeup, SilentScript, IssuerConflict *Cause
}

// BootUnits returns the units that kOps's own part of a boot runs in, in boot order.
func (k *Known) BootUnits() []string {
	return slices.Concat(k.Nodeup.unitNames, k.Protokube.unitNames, k.Runtime.unitNames, k.Kubelet.unitNames)
}

// Check names a way to find a cause other than by a rule.
type Check string

func (c *Catalog) findKnown() error {
	var problems []error
	missing := func(isMissing bool, kind, name string) {
		if isMissing {
			problems = append(problems, fmt.Errorf("the catalogue lacks the %s %q", kind, name))
		}
	}
	component := func(name string) *Component {
		missing(c.Component(name) == nil, "component", name)
		return c.Component(name)
	}
	mark := func(name string) *Mark {
		missing(c.mark(name) == nil, "mark", name)
		return c.mark(name)
	}
	foundBy := func(check Check) *Cause {
		cause := first(c.Causes, func(cause *Cause) bool { return cause.FoundBy == check })
		missing(cause == nil, "cause that is found by", string(check))
		return cause
	}
	c.Known = Known{
		Nodeup: component("nodeup"), NodeupInfo: component("nodeup-info"), HookTask: component("hook-task"), Hook: component("hook"),
		Userdata: component("userdata"), Protokube: component("protokube"), Runtime: component("runtime"), Kubelet: component("kubelet"),
		Addon: component("addon"), Kubectl: component("kubectl-output"), Kernel: component("kernel"), System: component("system"),

		ScriptStarted: mark("script-started"), NodeupFetched: mark("nodeup-fetched"), InstallerDone: mark("installer-done"),
		CloudInitFinished: mark("cloud-init-finished"),
		NodeupFinished:    mark("nodeup-finished"), NodeupExited: mark("nodeup-exited"), NodeupGaveUp: mark("nodeup-gave-up"),
		WarmPool: mark("warm-pool"), LeftWarmPool: mark("left-warm-pool"), GossipSeeded: mark("gossip-seeded"), GossipConnected: mark("gossip-connected"),
		KubeletStarted: mark("kubelet-started"), NodeRegistered: mark("node-registered"), NodeReady: mark("node-ready"), NodeNotReady: mark("node-not-ready"),
		ProtokubeStarted: mark("protokube-started"), PastedReady: mark("pasted-ready"), PastedNotReady: mark("pasted-not-ready"),
		AboutOthers: mark("about-others"), Noise: mark("line-is-noise"),
		Echo: mark("line-is-echo"), Complaint: mark("line-complains"), NamesReason: mark("line-names-reason"),

		UnknownTaskError: foundBy("unknown-task-error"), FailedHook: foundBy("failed-hook"), FailedStart: foundBy("failed-start"),
		HungUnit: foundBy("hung-unit"), SilentNodeup: foundBy("silent-nodeup"), SilentScript: foundBy("silent-script"),
		DyingUnit: foundBy("dying-unit"), IssuerConflict: foundBy("issuer-conflict"),
	}
	return errors.Join(problems...)
}
