package binfile

import (
	"math/bits"

	"github.com/dchest/siphash"
)

func (h *Header) hash(payload []byte) uint64 {
	if h.flags&flagKeyedHash != 0 {
		return siphash.Hash(le.Uint64(h.FileID[:8]), le.Uint64(h.FileID[8:]), payload)
	}
	return lookup3(payload)
}

// lookup3 is Bob Jenkins's hashlittle2 with zero seeds, the hash of files from before systemd 246.
func lookup3(data []byte) uint64 {
	a := 0xdeadbeef + uint32(len(data))
	b, c := a, a
	for len(data) > 0 {
		var block [12]byte
		data = data[copy(block[:], data):]
		a, b, c = a+le.Uint32(block[0:]), b+le.Uint32(block[4:]), c+le.Uint32(block[8:])
		if len(data) > 0 {
			for _, turn := range [...]int{4, 6, 8, 16, 19, 4} {
				a, b, c = b, c+b, (a-c)^bits.RotateLeft32(c, turn)
			}
			continue
		}
		for _, turn := range [...]int{14, 11, 25, 16, 4, 14, 24} {
			a, b, c = b, (c^b)-bits.RotateLeft32(b, turn), a
		}
		// Seven turns leave the three words one place on.
		b, c = a, b
	}
	return uint64(c)<<32 | uint64(b)
}
