package unpack

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
)

type decompressor func(io.Reader) (io.Reader, error)

func decompressorFor(head []byte) decompressor {
	switch has := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }; {
	case has("\x1f\x8b"):
		return func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
	case has("\x28\xb5\x2f\xfd"):
		// With no concurrency, a decoder has nothing to close.
		return func(r io.Reader) (io.Reader, error) {
			return zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1))
		}
	case has("\xfd7zXZ\x00"):
		return func(r io.Reader) (io.Reader, error) { return xz.ReaderConfig{DictCap: maxWindow}.NewReader(r) }
	case has("\x04\x22\x4d\x18"):
		return func(r io.Reader) (io.Reader, error) { return lz4.NewReader(r), nil }
	case has("BZh") && len(head) > 10 && string(head[4:10]) == "1AY&SY":
		return func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }
	}
	return nil
}

type readCloser struct {
	io.Reader
	io.Closer
}

func decompressed(open opener, decompress decompressor) opener {
	return func() (io.ReadCloser, error) {
		packed, err := open()
		if err != nil {
			return nil, err
		}
		plain, err := decompress(bufio.NewReader(packed))
		if err != nil {
			packed.Close()
			return nil, fmt.Errorf("can't be unpacked: %w", err)
		}
		return readCloser{plain, packed}, nil
	}
}
