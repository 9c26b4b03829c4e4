package checks

import (
	"time"

	"go.uber.org/zap"

	"nodediag/pkg/report"
)

// Options say what to diagnose, and what may be touched. The zero value diagnoses saved logs with the built-in rules.
type Options struct {
	// Name is the node's name in the report. It defaults to the host name in its files or its log.
	Name string
	// Root is the directory that holds the node's files, or "" if there are only logs.
	Root string
	// Live says that this machine is the node: "now" is the clock, and systemd and the disks are asked.
	Live bool
	// Network lets a live diagnosis run the probes that use the network.
	Network bool
	// Booting gives the errors of a normal boot their grace time. Live implies it.
	Booting bool
	// Age is how long the machine has been up, for a log that can't say. If set, it is what grace times are held against.
	Age time.Duration
	// Timeout bounds the probes. It defaults to DefaultTimeout.
	Timeout time.Duration
	// Catalog defaults to the built-in rules.
	Catalog *Catalog
	// KeepLog makes Snapshot hold a sample of the boot's ordinary lines, besides those that the verdict needs.
	KeepLog bool
	// Follow keeps the tree's logs open for further calls of ReadTree, until Close.
	Follow bool
	// Since, Last and Boot narrow what is read: to the lines from a time on, to those of a last stretch before "now", and to
	// one boot, named as for journalctl. Diagnose then holds the logs that it is given in memory. A Diagnosis needs Narrow.
	Since time.Time
	Last  time.Duration
	Boot  string
	// Cluster, KopsVersion and Role supply what the input lacks.
	Cluster, KopsVersion string
	Role                 report.NodeRole
	// Known supplies further facts that the input lacks.
	Known    *report.Facts
	Log      *zap.Logger
	Progress Progress
}

// Progress is told how far a long read has got.
type Progress interface {
	Reading(source string, entries int)
}

// DefaultTimeout is the time that the probes get.
const DefaultTimeout = 10 * time.Second
