package binfile

const (
	// maxSmallPayload has room for a process id's field.
	maxSmallPayload = 15
	maxSmallObjects = 64 << 10
	// A search begins at the block of the file that an offset is in.
	blockBits, maxBlocks = 14, 64 << 10
)

// smallObjects are copies of the shortest data objects that a walk has passed. When process ids wrap around, a new
// process's is an old object, which would take a read of its own.
type smallObjects struct {
	// all is in the order of the file, and firstIn has an index of it for each block.
	all     []smallObject
	firstIn []int32
}

type smallObject struct {
	offset  int64
	hash    uint64
	payload [maxSmallPayload]byte
	size    byte
}

func (s *smallObjects) reset() { s.all, s.firstIn = s.all[:0], s.firstIn[:0] }

// keepSmall copies the data object at one of the window's bytes.
func (w *Walker) keepSmall(at, size int) {
	s, offset := &w.small, w.window.start+int64(at)
	block := offset >> blockBits
	if len(s.all) == maxSmallObjects || block >= maxBlocks || at+size > len(w.window.data) {
		return
	}
	for int64(len(s.firstIn)) <= block {
		s.firstIn = append(s.firstIn, int32(len(s.all)))
	}
	payload := [maxSmallPayload]byte(w.window.bytesAt(at + w.payloadStart)[:])
	s.all = append(s.all, smallObject{offset, le.Uint64(w.window.bytesAt(at)[16:]), payload, byte(size - w.payloadStart)})
}

// find returns nil if the object is not among them.
func (s *smallObjects) find(offset int64) *smallObject {
	if block := offset >> blockBits; block < int64(len(s.firstIn)) {
		for i := int(s.firstIn[block]); i < len(s.all) && s.all[i].offset <= offset; i++ {
			if s.all[i].offset == offset {
				return &s.all[i]
			}
		}
	}
	return nil
}
