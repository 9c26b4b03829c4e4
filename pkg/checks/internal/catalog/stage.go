package catalog

import "nodediag/pkg/report"

// The stages of a boot.
const (
	UserDataStage     report.StageName = "user-data"
	ConfigStage       report.StageName = "config"
	AssetsStage       report.StageName = "assets"
	GossipStage       report.StageName = "gossip"
	BootstrapStage    report.StageName = "bootstrap"
	TasksStage        report.StageName = "tasks"
	ControlPlaneStage report.StageName = "control-plane"
	KubeletStage      report.StageName = "kubelet"
	NetworkStage      report.StageName = "network"
)

// Stages lists them in order.
var Stages = []report.StageName{
	UserDataStage, ConfigStage, AssetsStage, GossipStage, BootstrapStage, TasksStage, ControlPlaneStage, KubeletStage, NetworkStage,
}
