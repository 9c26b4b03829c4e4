package redact

import "strings"

// KeyGuard drops the lines of a private key that was printed a line at a time.
type KeyGuard struct{ inside bool }

// Hides reports whether line, the next of one stream, is key material.
func (g *KeyGuard) Hides(line string) bool {
	return (g.inside || line != "" && line[len(line)-1] == '-') && g.follow(line)
}

func (g *KeyGuard) follow(line string) bool {
	if g.inside && !strings.Contains(strings.TrimSpace(line), " ") {
		return true
	}
	g.inside = strings.HasSuffix(line, "-----") && hasAnySuffix(line, "PRIVATE KEY-----", "PRIVATE KEY BLOCK-----") && strings.Contains(line, "-----BEGIN ")
	return false
}
