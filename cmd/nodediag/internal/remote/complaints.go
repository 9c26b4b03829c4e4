package remote

import (
	"slices"
	"strings"

	"nodediag/internal/lazyre"
)

// tail keeps the end of ssh's standard error, where the reason for a failure is.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-16<<10):]
	return len(p), nil
}

var (
	chatter = lazyre.New(`^(Warning: Permanently added|debug\d:|\*\* |\W*$)`)
	// aftermath is what ssh adds once a jump host or a proxy command has said why it failed.
	aftermath = lazyre.New(`^((kex|ssh)_exchange_identification: |Connection closed by UNKNOWN|stdio forwarding failed)`)
)

// String returns the last lines that give a reason.
func (t *tail) String() string {
	lines := strings.FieldsFunc(string(t.data), func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, chatter().MatchString)
	if reasons := slices.DeleteFunc(slices.Clone(lines), aftermath().MatchString); len(reasons) > 0 {
		lines = reasons
	}
	const most = 3
	return strings.Join(lines[max(0, len(lines)-most):], "; ")
}

// explained adds the way out of a host key's failure, which each new node has.
func (t *tail) explained() string {
	switch text := string(t.data); {
	case !strings.Contains(text, "Host key verification failed"):
		return t.String()
	case strings.Contains(text, "HAS CHANGED") || strings.Contains(text, "has changed"):
		return t.String() + " If a new node has an old one's address, drop the old key with ssh-keygen -R, and give --ssh-option StrictHostKeyChecking=accept-new."
	}
	return t.String() + " A new node's key is always unknown: to trust it on first use, give --ssh-option StrictHostKeyChecking=accept-new." +
		" ssh doesn't apply that to a jump host, so log in to that one once."
}
