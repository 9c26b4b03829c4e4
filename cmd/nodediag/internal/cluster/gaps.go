package cluster

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/internal/redact"
	"nodediag/internal/render"
)

// The actions without which entries may be missing.
const (
	listGroups    = "autoscaling:DescribeAutoScalingGroups"
	listInstances = "ec2:DescribeInstances"
)

// gaps keeps the first failure of each action, so that 200 denied consoles are one gap. It is safe for concurrent use.
type gaps struct {
	mu     sync.Mutex
	failed map[string]*failures
}

type failures struct {
	first error
	count int
}

// note records a call's error, and reports whether the call worked.
func (g *gaps) note(err error) bool {
	failure, failed := errors.AsType[*awsapi.Failure](err)
	if !failed {
		return err == nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.failed == nil {
		g.failed = map[string]*failures{}
	}
	if g.failed[failure.Action] == nil {
		g.failed[failure.Action] = &failures{first: failure}
	}
	g.failed[failure.Action].count++
	return false
}

func (g *gaps) of(action string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if f := g.failed[action]; f != nil {
		return f.first
	}
	return nil
}

func (g *gaps) texts() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	var texts []string
	for _, action := range slices.Sorted(maps.Keys(g.failed)) {
		text := quotable(g.failed[action].first.Error())
		if count := g.failed[action].count; count > 1 {
			text += fmt.Sprintf(", for %d calls", count)
		}
		texts = append(texts, text)
	}
	return texts
}

// maxQuote bounds a text from AWS or a node.
const maxQuote = 1000

// quotable makes a text from outside fit for a report.
func quotable(text string) string {
	return redact.Shorten(render.OneLine(new(redact.Secrets).Remove(text)), maxQuote)
}
