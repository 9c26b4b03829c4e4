package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
)

// endpoint is one address of a server.
type endpoint struct {
	// name is what the certificate must be valid for.
	name    string
	address string
}

// maxEndpoints is above the largest control plane's addresses, and bounds the load that one node puts on it.
const maxEndpoints = 9

// endpointsOf returns each address behind a URL.
func (s *session) endpointsOf(ctx context.Context, rawURL, defaultPort string) ([]endpoint, error) {
	server, err := url.Parse(rawURL)
	if err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, 0.5)
	defer cancel()
	addresses, err := s.resolver.lookup(ctx, server.Hostname())
	if err != nil {
		return nil, err
	}
	// Nothing is ever there, so don't send anything.
	usable := withoutPlaceholders(addresses)
	if len(usable) == 0 {
		return nil, fmt.Errorf("%s is still the placeholder %v", server.Hostname(), addresses)
	}
	var endpoints []endpoint
	for _, address := range usable[:min(len(usable), maxEndpoints)] {
		endpoints = append(endpoints, endpoint{server.Hostname(), net.JoinHostPort(address.String(), cmp.Or(server.Port(), defaultPort))})
	}
	return endpoints, nil
}

// placeholders are what kOps publishes until the control plane is up. The last is the first as DNS64 gives it.
var placeholders = []string{"203.0.113.123", "fd00:dead:add::", "64:ff9b::cb00:717b"}

// withoutPlaceholders returns the addresses at which something may be.
func withoutPlaceholders(addresses []netip.Addr) []netip.Addr {
	return slices.DeleteFunc(slices.Clone(addresses), func(a netip.Addr) bool { return slices.Contains(placeholders, a.String()) })
}

// turnedAway reports whether the host is there and closed the door, as opposed to not answering.
func turnedAway(err error) bool {
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func isLoopback(hostPort string) bool {
	address, err := netip.ParseAddrPort(hostPort)
	return err == nil && address.Addr().IsLoopback()
}
