package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/miekg/dns"
)

var (
	errNoRecord   = errors.New("no such host")
	errServerFail = errors.New("server misbehaving")
)

// lookup returns a name's addresses, with the two families taking turns.
func (r *resolver) lookup(ctx context.Context, name string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(name); err == nil {
		return []netip.Addr{address}, nil
	}
	if addresses := r.inHosts(name); addresses != nil {
		return alternate(addresses), nil
	}
	if hostKey(name) == "localhost" {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	r.mu.Lock()
	addresses := r.found[name]
	r.mu.Unlock()
	if addresses != nil {
		return addresses, nil
	}
	addresses, err := r.search(ctx, name, r.servers)
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.found[name] = addresses
	}
	return addresses, err
}

// search tries a name with each domain of the search list. Like Go, it reports the failure of the name as written.
func (r *resolver) search(ctx context.Context, name string, servers []string) ([]netip.Addr, error) {
	var failure error
	names := r.conf.NameList(name)
	for i, fullName := range names {
		share := 1.0
		if fullName != dns.Fqdn(name) && i < len(names)-1 {
			share = 0.5 // a search domain's own server may be dead
		}
		turn, cancel := within(ctx, share)
		addresses, err := askBothFamilies(turn, fullName, servers)
		cancel()
		if err == nil {
			return addresses, nil
		}
		if failure == nil || fullName == dns.Fqdn(name) {
			failure = err
		}
		if ctx.Err() != nil {
			break
		}
	}
	return nil, lastingError{fmt.Errorf("lookup %s %w", name, failure)}
}

func askBothFamilies(ctx context.Context, name string, servers []string) ([]netip.Addr, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type records struct {
		addresses []netip.Addr
		err       error
	}
	plan := spread(ctx, max(usualTries, 2*len(servers)))
	both := inParallel([]uint16{dns.TypeA, dns.TypeAAAA}, func(kind uint16) (got records) {
		got.addresses, got.err = persist(ctx, plan, func(ctx context.Context, n int) ([]netip.Addr, error) {
			server := servers[n%len(servers)]
			addresses, err := query(ctx, name, kind, server)
			if err != nil {
				return nil, fmt.Errorf("on %s: %w", server, err)
			}
			return addresses, nil
		})
		if got.err == nil {
			// Some resolvers never answer for one family. The other waits long enough for one more try.
			time.AfterFunc(plan.patience*3/2, cancel)
		}
		return got
	})
	if addresses := slices.Concat(both[0].addresses, both[1].addresses); len(addresses) > 0 {
		slices.SortFunc(addresses, netip.Addr.Compare)
		return alternate(slices.Compact(addresses)), nil
	}
	return nil, cmp.Or(both[0].err, both[1].err)
}

func query(ctx context.Context, name string, kind uint16, server string) ([]netip.Addr, error) {
	question := new(dns.Msg).SetQuestion(name, kind).SetEdns0(1232, false)
	reply, err := exchangeDNS(ctx, "udp", question, server)
	if err == nil && reply.Truncated {
		reply, err = exchangeDNS(ctx, "tcp", question, server)
	}
	if err != nil {
		return nil, fmt.Errorf("the resolver doesn't answer (%w)", err)
	}
	if reply.Rcode != dns.RcodeSuccess && reply.Rcode != dns.RcodeNameError {
		return nil, fmt.Errorf("%w (%s)", errServerFail, dns.RcodeToString[reply.Rcode])
	}
	var addresses []netip.Addr
	for _, record := range reply.Answer {
		var ip net.IP
		switch record := record.(type) {
		case *dns.A:
			ip = record.A
		case *dns.AAAA:
			ip = record.AAAA
		}
		if address, ok := netip.AddrFromSlice(ip); ok {
			addresses = append(addresses, address.Unmap())
		}
	}
	if len(addresses) == 0 {
		return nil, lastingError{errNoRecord}
	}
	return addresses, nil
}

// exchangeDNS waits as long as ctx lasts and no longer. The library alone gives up after 2 s, and ignores a cancellation.
func exchangeDNS(ctx context.Context, network string, question *dns.Msg, server string) (*dns.Msg, error) {
	conn, err := dialUntil(ctx, network, server)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	reply, _, err := (&dns.Client{Timeout: timeLeft(ctx)}).ExchangeWithConnContext(ctx, question, &dns.Conn{Conn: conn})
	if err != nil && ctx.Err() != nil {
		err = os.ErrDeadlineExceeded
	}
	return reply, err
}

// dialUntil returns a connection that is closed when ctx ends, if not before.
func dialUntil(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		context.AfterFunc(ctx, func() { conn.Close() })
	}
	return conn, err
}

// alternate puts IPv4 and IPv6 addresses in turn, so that the first few have both.
func alternate(addresses []netip.Addr) []netip.Addr {
	v4 := slices.DeleteFunc(slices.Clone(addresses), netip.Addr.Is6)
	v6 := slices.DeleteFunc(slices.Clone(addresses), netip.Addr.Is4)
	var mixed []netip.Addr
	for ; len(v4) > 0 && len(v6) > 0; v4, v6 = v4[1:], v6[1:] {
		mixed = append(mixed, v4[0], v6[0])
	}
	return slices.Concat(mixed, v4, v6)
}

// fallbackDelay is how long Go's dialer gives one address before it tries another beside it.
const fallbackDelay = 300 * time.Millisecond

// dial connects to whichever of a host's addresses answers first. The connection lasts as long as ctx.
func (r *resolver) dial(ctx context.Context, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	// A lookup that took all the time would be reported as a mere timeout.
	lookupCtx, cancel := within(ctx, 0.8)
	defer cancel()
	addresses, err := r.lookup(lookupCtx, host)
	if err != nil {
		return nil, fmt.Errorf("dial tcp: %w", err)
	}
	plan := schedule{tries: min(len(addresses), maxEndpoints), patience: min(fallbackDelay, timeLeft(ctx)/usualTries)}
	return persist(ctx, plan, func(turn context.Context, n int) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(turn, "tcp", net.JoinHostPort(addresses[n].String(), port))
		if err == nil {
			context.AfterFunc(ctx, func() { conn.Close() })
		}
		return conn, err
	})
}
