package checks_test

import (
	"testing"

	"nodediag/internal/testkit"
)

func TestAReadyNodeWhoseKubeletWasStoppedIsNotHealthy(t *testing.T) {
	stopped := func() *testkit.Boot {
		return joinedLog().Wait(minute).Systemd("kubelet.service", "Stopping "+kubeletUnit+"...")
	}
	rulings{
		{"left stopped", savedLog(stopped().Idle(4 * minute)), "unknown"},
		{"the machine shuts down", savedLog(stopped().Idle(2 * minute)), "healthy"},
		{"started again", savedLog(stopped().Systemd("kubelet.service", "Started "+kubeletUnit+".").Idle(4 * minute)), "healthy"},
		{"it logs again, where the start is missing", savedLog(stopped().Info(4*minute, "kubelet", "hello")), "healthy"},
		{"before a reboot", savedLog(stopped().Reboot().Start("1.30.0").Finish().Ready().Idle(4 * minute)), "healthy"},
	}.hold(t)
}
