package testkit

import (
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/miekg/dns"
)

// DNS stands in for a name server.
type DNS struct {
	// Records has each name's addresses, of either family. "*" stands for any other name.
	Records map[string][]string
	// Rcode is the answer for a name that has no record.
	Rcode int
	// Drops, if set, says whether to ignore a question, by its type and how often it has come before.
	Drops func(kind uint16, repeats int) bool
}

// Start serves until the test ends, and returns the server's line for resolv.conf.
func (d DNS) Start(t testing.TB) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	Check(t, err)
	t.Cleanup(func() { conn.Close() })
	var mu sync.Mutex
	asked := map[dns.Question]int{}
	go func() {
		_ = dns.ActivateAndServe(nil, conn, dns.HandlerFunc(func(w dns.ResponseWriter, request *dns.Msg) {
			mu.Lock()
			defer mu.Unlock()
			question := request.Question[0]
			if d.Drops == nil || !d.Drops(question.Qtype, asked[question]) {
				_ = w.WriteMsg(d.answer(request))
			}
			asked[question]++
		}))
	}()
	return "nameserver " + conn.LocalAddr().String() + "\n"
}

func (d DNS) answer(request *dns.Msg) *dns.Msg {
	question := request.Question[0]
	addresses := d.Records[strings.TrimSuffix(question.Name, ".")]
	if addresses == nil {
		addresses = d.Records["*"]
	}
	if addresses == nil {
		return new(dns.Msg).SetRcode(request, d.Rcode)
	}
	reply, header := new(dns.Msg).SetReply(request), dns.RR_Header{Name: question.Name, Rrtype: question.Qtype, Class: dns.ClassINET}
	for _, text := range addresses {
		switch address := netip.MustParseAddr(text); {
		case address.Is4() && question.Qtype == dns.TypeA:
			reply.Answer = append(reply.Answer, &dns.A{Hdr: header, A: address.AsSlice()})
		case address.Is6() && question.Qtype == dns.TypeAAAA:
			reply.Answer = append(reply.Answer, &dns.AAAA{Hdr: header, AAAA: address.AsSlice()})
		}
	}
	return reply
}
