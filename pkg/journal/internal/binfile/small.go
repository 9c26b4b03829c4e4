package binfile

import (
	"cmp"
	"slices"
)

const (
	// maxSmallPayload has room for a process id's field.
	maxSmallPayload = 15
	maxSmallObjects = 64 << 10
)

// smallObjects are copies of the shortest data objects that the walk has passed, in its order. When process ids wrap
// around, a new process's is an old object, which would take a read of its own.
type smallObjects []smallObject

type smallObject struct {
	offset  int64
	hash    uint64
	payload [maxSmallPayload]byte
	size    byte
}

// find returns nil if the object is not among them.
func (s smallObjects) find(offset int64) *smallObject {
	if i, found := slices.BinarySearchFunc(s, offset, func(o smallObject, offset int64) int { return cmp.Compare(o.offset, offset) }); found {
		return &s[i]
	}
	return nil
}

// noteSmall copies the data object at one of the window's bytes.
func (w *Walker) noteSmall(at int, size uint64) {
	if head := w.window.bytesAt(at); head[1] == 0 && len(w.small) < maxSmallObjects && at+w.payloadStart+int(size) <= len(w.window.data) {
		w.small = append(w.small, smallObject{w.window.start + int64(at), le.Uint64(head[16:]), [maxSmallPayload]byte(w.window.bytesAt(at + w.payloadStart)[:]), byte(size)})
	}
}
