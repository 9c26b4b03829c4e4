package clusterinfo

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"nodediag/internal/lazyre"
)

var listOfNodes = lazyre.New(`\A\s*\{\s*"kind": ?"NodeList"`)

// IsPrinted reports whether a text starts as the standard output of `kubectl cluster-info dump` does: with the Nodes.
func IsPrinted(head []byte) bool { return listOfNodes().Match(head) }

// Objects returns such a text without the pods' logs in it.
func Objects(printed io.Reader) io.Reader { return &sections{lines: bufio.NewReader(printed)} }

// Logs returns only the pods' logs, each under its heading.
func Logs(printed io.Reader) io.Reader {
	return &sections{lines: bufio.NewReader(printed), wantLogs: true}
}

type sections struct {
	lines           *bufio.Reader
	wantLogs, inLog bool
	rest            []byte
}

func (s *sections) Read(p []byte) (int, error) {
	for len(s.rest) == 0 {
		line, err := s.lines.ReadSlice('\n')
		if len(line) == 0 && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		s.inLog = s.inLog || bytes.HasPrefix(line, []byte("==== START logs for container "))
		if s.inLog == s.wantLogs {
			s.rest = line
		}
		s.inLog = s.inLog && !bytes.Contains(line, []byte("==== END logs for container "))
	}
	n := copy(p, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}
