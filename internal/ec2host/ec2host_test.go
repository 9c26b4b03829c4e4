package ec2host

import (
	"testing"

	"nodediag/internal/rootfs"
	"nodediag/internal/testkit"
)

func TestOnlyAnEC2MachineAsksTheMetadataService(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", "")
	for _, test := range []struct {
		file, id string
		asks     bool
	}{
		{"sys/class/dmi/id/sys_vendor", "Amazon EC2\n", true},
		{"sys/hypervisor/uuid", "ec2e1916-9099-7caf-fd21-012345abcdef\n", true},
		{"sys/class/dmi/id/sys_vendor", "OpenStack Foundation\n", false},
		{"sys/hypervisor/uuid", "0ec21916-9099-7caf-fd21-012345abcdef\n", false},
	} {
		if got := MetadataEndpoint(rootfs.Root(testkit.NewTree(t).Put(test.file, test.id).Dir)); (got != "") != test.asks {
			t.Errorf("%+v: %q", test, got)
		}
	}
}
