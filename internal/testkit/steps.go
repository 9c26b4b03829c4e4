package testkit

import (
	"fmt"
	"time"
)

// Idle lets time pass, and ends it with another daemon's line, so that the log shows how long it was.
func (b *Boot) Idle(d time.Duration) *Boot { return b.Wait(d).Noise() }

// Round logs the start of a round of nodeup's tasks, of which there are 70.
func (b *Boot) Round(done int) *Boot {
	return b.Wait(2*time.Second).Nodeup("I executor.go", fmt.Sprintf("Tasks: %d done / 70 total; 1 can run", done))
}

// Loop logs a program's error several times, each after a wait.
func (b *Boot) Loop(times int, period time.Duration, program, text string) *Boot {
	return b.Repeat(times, func(b *Boot) { b.Wait(period).Klog(program, 1930, "E x.go", text) })
}

// Info logs an ordinary line of a program, after a wait.
func (b *Boot) Info(wait time.Duration, program, text string) *Boot {
	return b.Wait(wait).Klog(program, 1930, "I x.go", text)
}

// Script logs lines of the user-data script.
func (b *Boot) Script(text string) *Boot {
	return b.Wait(2*time.Second).Say("cloud-final.service", "cloud-init", 640, text)
}

// Register logs kubelet's registering the node.
func (b *Boot) Register() *Boot {
	return b.Wait(2*time.Second).Kubelet("I kubelet_node_status.go", `"Successfully registered node" node="`+Host+`"`)
}

// Ready logs the node's becoming Ready, and nothing else of kubelet's start.
func (b *Boot) Ready() *Boot { return b.nodeEvent("NodeReady") }

// NotReady logs the node's ceasing to be Ready.
func (b *Boot) NotReady() *Boot { return b.nodeEvent("NodeNotReady") }

func (b *Boot) nodeEvent(event string) *Boot {
	return b.Wait(2*time.Second).Kubelet("I kubelet_node_status.go", `"Recording event message for node" node="`+Host+`" event="`+event+`"`)
}

// Tell logs systemd's lines about a unit, after a wait.
func (b *Boot) Tell(wait time.Duration, unit string, lines ...string) *Boot {
	b.Wait(wait)
	for _, line := range lines {
		b.Systemd(unit, line)
	}
	return b
}

// Crashes logs several crashes of a program, as Crash does.
func (b *Boot) Crashes(times int, program string, lines ...string) *Boot {
	return b.Repeat(times, func(b *Boot) { b.Crash(program, program+".service", lines...) })
}
