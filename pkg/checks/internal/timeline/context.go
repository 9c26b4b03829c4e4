package timeline

import (
	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/assemble"
	"nodediag/pkg/checks/internal/classify"
)

// Together these keep a condensed log near 3 MB before compression, however long the node has looped.
const (
	maxShapes      = 2500
	maxContextText = 600
	shapeLength    = 70
)

// contextLines keeps the first and the last ordinary line of each shape, for a person or a later release to read.
type contextLines struct {
	shapes  map[string]*[2]assemble.Line
	key     []byte
	dropped int
}

// add keeps only the lines of programs that are known to take part in the boot.
func (c *contextLines) add(e *classify.Event) {
	if e.Component == nil || e.Component.OutsideBoot && !e.Component.HostOnly || e.UnitChange >= classify.Exited {
		return
	}
	k, _ := logline.ParseKlog(e.Text)
	c.key = append(c.key[:0], e.Identifier...)
	for i := range min(len(k.Text), shapeLength) {
		if !logline.IsDigit(k.Text[i]) {
			c.key = append(c.key, k.Text[i])
		}
	}
	ends := c.shapes[string(c.key)]
	if ends == nil && len(c.shapes) >= maxShapes || len(e.Text) > maxContextText*4 {
		c.dropped++
		return
	}
	line := e.Line
	if line.Text = clone(line.Text); ends == nil {
		ends = &[2]assemble.Line{line}
		c.shapes[string(c.key)] = ends
	}
	ends[1] = line
}
