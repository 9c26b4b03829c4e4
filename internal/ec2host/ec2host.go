// Package ec2host tells whether the instance metadata service may be asked.
package ec2host

import (
	"os"
	"strings"

	"nodediag/internal/rootfs"
)

// MetadataEndpoint returns where to ask, or "" on a machine that isn't EC2, where that address may be anyone's.
// The machine is the running one's root, never a mounted node's.
func MetadataEndpoint(machine rootfs.Root) string {
	if endpoint := os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"); endpoint != "" {
		return strings.TrimSuffix(endpoint, "/")
	}
	for name, prefix := range map[string]string{
		"sys/class/dmi/id/sys_vendor": "amazon ec2", "sys/class/dmi/id/bios_vendor": "amazon ec2", "sys/hypervisor/uuid": "ec2",
	} {
		if id, _ := machine.ReadFile(name); strings.HasPrefix(strings.ToLower(string(id)), prefix) {
			if strings.EqualFold(os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE"), "IPv6") {
				return "http://[fd00:ec2::254]"
			}
			return "http://169.254.169.254"
		}
	}
	return ""
}
