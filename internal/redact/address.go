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
		8.8.8.8/32 8.8.4.4/32 1.1.1.1/32 168.63.129.16/32 ::/127 fd00:dead:add::/128 fd00:5e4f:ce::/108 fd00:ec2::/32 ff00::/8 fe00::/128`)
	// privateRanges are what memberlist accepts. An address stays in its own.
	privateRanges = prefixes(`10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 198.18.0.0/15 fc00::/7 fe80::/10`)
)

// usualForm returns an address that is spelled for a host's or a file's name, as "ip-10-1-2-3" or "10_1_2_3" are, in its usual form.
func usualForm(text string) (address, prefix, separator string) {
	if hasAnyPrefix(text, "ip-", "ec2-") {
		prefix = text[:strings.IndexByte(text, '-')+1]
	}
	address, separator = text[len(prefix):], "."
	if at := strings.IndexAny(address, "-_"); at >= 0 {
		separator = address[at : at+1]
	}
	if strings.Contains(address, "--") || strings.Count(address, "-") > 3 {
		return strings.ReplaceAll(address, "-", ":"), prefix, separator
	}
	return strings.ReplaceAll(address, separator, "."), prefix, separator
}

// address replaces an address in any spelling, or a subnet.
func (p *Pseudonyms) address(text string) string {
	address, prefix, separator := usualForm(text)
	if separator == "." {
		return prefix + p.usualAddress(address)
	}
	return prefix + strings.NewReplacer(".", separator, ":", separator).Replace(p.usualAddress(address))
}

func (p *Pseudonyms) usualAddress(text string) string {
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
		before := netip.PrefixFrom(original, bit).Masked()
		flip, adopted := p.flips[before]
		// The first free bit always flips, so that no address is its own pseudonym.
		if flip || !adopted && (bit == kept || !leadsToServiceAddress(before) && p.digest(before.String())&1 == 1) {
			out[bit/8] ^= 0x80 >> (bit % 8)
		}
	}
	scrambled, _ := netip.AddrFromSlice(out)
	return scrambled
}

// leadsToServiceAddress reports whether a private subnet of /16 or less holds x.y.0.1. The rules know the API server's
// Service by that ending, so it has to stay.
func leadsToServiceAddress(subnet netip.Prefix) bool {
	octets := subnet.Addr().As16()
	return subnet.Addr().Is4() && subnet.Bits() >= 16 && octets[14] == 0 && octets[15] == 0 &&
		slices.ContainsFunc(privateRanges, func(r netip.Prefix) bool { return r.Contains(subnet.Addr()) })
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

// adoptAddress makes scramble give this pseudonym for this address, and so place its neighbours as before.
func (p *Pseudonyms) adoptAddress(realText, pseudonymText string) bool {
	original, length := parseAddress(realText)
	pseudonym, _ := parseAddress(pseudonymText)
	if !original.IsValid() || original.BitLen() != pseudonym.BitLen() {
		return false
	}
	in, out := original.AsSlice(), pseudonym.AsSlice()
	if original.Is4() && in[0] != out[0] {
		p.octets[in[0]] = out[0]
	}
	for bit := range length {
		p.flips[netip.PrefixFrom(original, bit).Masked()] = (in[bit/8]^out[bit/8])&(0x80>>(bit%8)) != 0
	}
	return true
}

// parseAddress also returns how many bits count: of a subnet, only its own.
func parseAddress(text string) (netip.Addr, int) {
	text, _, _ = usualForm(text)
	if subnet, err := netip.ParsePrefix(text); err == nil && subnet.Masked() == subnet {
		return subnet.Addr(), subnet.Bits()
	}
	host, _, _ := strings.Cut(text, "/")
	address, _ := netip.ParseAddr(host)
	return address, address.BitLen()
}
