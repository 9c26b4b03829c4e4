package catalog

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
)

// sharedStepsFile is the only advice that is loaded at the start. A run needs few causes' advice, and parsing it
// all would take longer than most diagnoses do.
const sharedStepsFile = "data/advice/00-steps.yaml"

// advice is what is said about a cause.
type advice struct {
	About      string
	Notes, Fix []Step
	Capture    []string
}

// adviceOf returns a cause's built-in advice, with what a site's files add.
func (c *Catalog) adviceOf(cause *Cause) advice {
	own := builtInAdvice(cause)
	return advice{
		About: cmp.Or(cause.About, own.About), Notes: slices.Concat(own.Notes, cause.Notes),
		Fix: slices.Concat(cause.Fix, own.Fix), Capture: slices.Concat(own.Capture, cause.Capture),
	}
}

func builtInAdvice(cause *Cause) *Cause {
	for _, file := range adviceFiles() {
		if !bytes.Contains(file.data, []byte("- id: "+cause.ID+"\n")) {
			continue
		}
		for _, entry := range file.causes() {
			if entry.ID == cause.ID {
				return entry
			}
		}
	}
	return &Cause{}
}

type adviceFile struct {
	data   []byte
	causes func() []*Cause
}

var adviceFiles = sync.OnceValue(func() (files []adviceFile) {
	for _, file := range builtInFiles("data/advice/*.yaml") {
		files = append(files, adviceFile{file.Data, sync.OnceValue(func() []*Cause {
			d, err := parse(file)
			if err != nil {
				panic(err) // the file is compiled in, and a test parses it
			}
			return d.Causes
		})})
	}
	return files
})
