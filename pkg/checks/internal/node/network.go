package node

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"net"
	"strings"

	"nodediag/internal/rootfs"
)

// Addresses lists this machine's interfaces that are up, as "ens5 10.0.1.9/24".
func Addresses() []string {
	interfaces, _ := net.Interfaces() // none is an answer too
	var found []string
	for _, link := range interfaces {
		addresses, _ := link.Addrs()
		for _, address := range addresses {
			if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 && !strings.HasPrefix(address.String(), "fe80") {
				found = append(found, link.Name+" "+address.String())
			}
		}
	}
	return found
}

// routes spells out the kernel's IPv4 table, whose hex addresses would escape their pseudonyms.
func routes() string {
	table, _ := rootfs.Root("/").ReadFile("proc/net/route") // absent off Linux
	var found []string
	for line := range strings.Lines(string(table)) {
		var link, ignored string
		var destination, gateway, mask uint32
		if n, _ := fmt.Sscanf(line, "%s %x %x %s %s %s %s %x", &link, &destination, &gateway, &ignored, &ignored, &ignored, &ignored, &mask); n == 8 {
			address := func(v uint32) net.IP { return binary.LittleEndian.AppendUint32(nil, v) }
			found = append(found, fmt.Sprintf("%s/%d via %s dev %s", address(destination), bits.OnesCount32(mask), address(gateway), link))
		}
	}
	return lines(found)
}
