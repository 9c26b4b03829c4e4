package redact

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
)

func prefixes(list string) []netip.Prefix {
	var all []netip.Prefix
	for text := range strings.FieldsSeq(list) {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

var (
	// wellKnown addresses mean the same on every node.
	wellKnown = prefixes(`0.0.0.0/8 127.0.0.0/8 169.254.0.0/16 224.0.0.0/3 203.0.113.123/32 100.64.0.1/32 100.64.0.10/32 10.96.0.1/32
		8.8.8.8/32 8.8.4.4/32 1.1.1.1/32 168.63.129.16/32 ::/127 fd00:dead:add::/128 fd00:ec2::/32 ff00::/8 fe00::/128`)
	// privateRanges are what memberlist accepts. An address stays in its own.
	privateRanges = prefixes(`10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 198.18.0.0/15 fc00::/7 fe80::/10`)
)

// addressLength returns how much of a candidate is an address, which may be followed by a colon or a port.
func addressLength(candidate string) int {
	for _, text := range []string{candidate, strings.TrimSuffix(candidate, ":"), candidate[:max(0, strings.LastIndexByte(candidate, ':'))]} {
		host, _, _ := strings.Cut(text, "/")
		if strings.Contains(host, "-") {
			return len(text)
		}
		if _, err := netip.ParseAddr(host); err == nil && len(host) >= 7 {
			return len(text)
		}
	}
	return 0
}

// address replaces "10.1.2.3", "10.1.0.0/16" or "ip-10-1-2-3".
func (p *Pseudonyms) address(text string) string {
	if prefix, dashed, isName := strings.Cut(text, "-"); isName {
		return prefix + "-" + strings.ReplaceAll(p.address(strings.ReplaceAll(dashed, "-", ".")), ".", "-")
	}
	host, length, hasLength := strings.Cut(text, "/")
	original, err := netip.ParseAddr(host)
	if err != nil || slices.ContainsFunc(wellKnown, func(known netip.Prefix) bool { return known.Contains(original) }) ||
		slices.ContainsFunc(privateRanges, func(r netip.Prefix) bool { return r.String() == text }) {
		return text
	}
	scrambled := p.scramble(original)
	if subnet, err := netip.ParsePrefix(text); err == nil && subnet.Masked() == subnet {
		return netip.PrefixFrom(scrambled, subnet.Bits()).Masked().String()
	}
	if hasLength {
		return scrambled.String() + "/" + length
	}
	return scrambled.String()
}

// scramble flips each bit by a keyed hash of the bits before it, so that two addresses share a prefix exactly as before.
func (p *Pseudonyms) scramble(original netip.Addr) netip.Addr {
	in, out := original.AsSlice(), original.AsSlice()
	kept := 3 // a public IPv6 address stays in 2000::/3
	if i := slices.IndexFunc(privateRanges, func(r netip.Prefix) bool { return r.Contains(original) }); i >= 0 {
		kept = privateRanges[i].Bits()
	} else if original.Is4() {
		kept, out[0] = 8, p.publicOctet(in[0])
	}
	for bit := kept; bit < len(in)*8; bit++ {
		// The first free bit always flips, so that no address is its own pseudonym.
		if bit == kept || p.digest(netip.PrefixFrom(original, bit).Masked().String())&1 == 1 {
			out[bit/8] ^= 0x80 >> (bit % 8)
		}
	}
	scrambled, _ := netip.AddrFromSlice(out)
	return scrambled
}

// publicOctet maps a first octet to one from 11 to 99, under which no address is private.
func (p *Pseudonyms) publicOctet(octet byte) byte {
	const first, count = 11, 89
	if _, given := p.octets[octet]; !given {
		candidate := p.digest(string(rune(octet))) % count
		for tries := 0; tries < count && slices.Contains(slices.Collect(maps.Values(p.octets)), byte(first+candidate)); tries++ {
			candidate = (candidate + 1) % count
		}
		p.octets[octet] = byte(first + candidate)
	}
	return p.octets[octet]
}
