package checks_test

import (
	"testing"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
)

func TestAPasteThatShowsItsOwnFaultToBeOver(t *testing.T) {
	const (
		peerDown    = "2024-03-12 09:00:00.000000 E | rafthttp: failed to dial 1a on stream Message (dial tcp 10.0.0.2:2380: connect: connection refused)\n"
		otherScript = "cc_scripts_user.py[WARNING]: Failed to run module scripts_user\n"
		probeFailed = "Events:\n  Warning  Unhealthy  2d  kubelet  Readiness probe failed: calico/node is not ready\n"
		throttled   = "W0312 09:00:00.000000 4321 x.go:1] Got RequestLimitExceeded error on AWS request (ec2::DescribeInstances)\n"
		noSeeds     = "W0312 09:00:01.000000 4321 gossip.go:1] error getting seeds: odd\n"
	)
	for _, test := range []struct{ paste, want string }{
		{peerDown, "stuck: cause etcd.no-quorum x1"},
		{peerDown + "2024-03-12 09:00:09.000000 I | rafthttp: peer 1a became active", "unknown: resolved etcd.no-quorum x1"},
		{otherScript, "stuck: cause userdata.not-run x1"},
		{scriptEnded + "\n" + otherScript, "unknown"},
		{noDownload + "\n" + scriptEnded, "unknown: resolved userdata.download-failed x1"},
		{"Conditions:\n  ContainersReady   False\n" + probeFailed, "stuck: cause cni.agent-failing x1"},
		{"Conditions:\n  ContainersReady   True\n" + probeFailed, "unknown"},
		{throttled, "unknown"},
		{throttled + noSeeds, "stuck: cause cloud.throttled x1, effect gossip.seeds-failed x1"},
	} {
		if got := testkit.Digest(checks.Diagnose(t.Context(), checks.Options{}, text("paste", test.paste))); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.paste, got, test.want)
		}
	}
}
