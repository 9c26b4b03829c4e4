package assemble

import (
	"path"
	"strings"

	"nodediag/internal/logline"
	"nodediag/pkg/checks/internal/catalog"
)

// source is one file or journal.
type source struct {
	name string
	fileOwner
	boot  string
	last  Place
	jumps int
	// previous wrote the last line, and may be continued by a line with no prefix.
	previous *origin
	// runningHook is the hook that systemd last said it was starting.
	runningHook *bootUnit
	transcript  transcript
}

// fileOwner is whose log a file's name says it is.
type fileOwner struct {
	component *catalog.Component
	program   string
	pod       logline.Pod
	// foreign is set for an application's pod, or another program's section.
	foreign, ofPod bool
}

// maxSources bounds the names that a hostile log can make up. Further ones share one.
const maxSources = 20000

func (a *Assembler) turnTo(name string) {
	if a.sources[name] == nil {
		if len(a.sources) >= maxSources {
			return
		}
		name = strings.Clone(name)
		a.sources[name] = &source{name: name, fileOwner: a.ownerOf(name)}
	}
	a.Flush()
	a.source = a.sources[name]
}

// Wants reports whether a file can hold lines of the boot.
func (a *Assembler) Wants(name string) bool { return !a.ownerOf(name).foreign }

func (a *Assembler) ownerOf(name string) fileOwner {
	if title, isSection := strings.CutPrefix(name, "section "); isSection {
		return a.ownerOfSection(title)
	}
	if pod, isPod := podOfPath(name); isPod {
		return a.ownerOfPod(pod)
	}
	// "etcd.log" is etcd's, but "etcd-trouble.log" is someone's paste, which may hold anything.
	if stem, _, isLog := strings.Cut(path.Base(name), ".log"); isLog {
		return ownerOfProgram(a.options.Catalog.ComponentOfFile(stem), stem)
	}
	return fileOwner{}
}

func ownerOfProgram(component *catalog.Component, name string) fileOwner {
	return fileOwner{component: component, program: component.ProgramOf(name), ofPod: component != nil && !component.HostOnly}
}

func (a *Assembler) ownerOfPod(pod logline.Pod) fileOwner {
	owner := ownerOfProgram(a.options.Catalog.ComponentOfPod(pod), pod.Name)
	owner.pod, owner.ofPod, owner.foreign = pod, true, a.options.Catalog.IsApplication(pod)
	return owner
}

// ownerOfSection reads a heading such as "kube-apiserver [2d6a90f4c7e1]", under which a tool printed one program's log.
func (a *Assembler) ownerOfSection(title string) fileOwner {
	c := a.options.Catalog
	name, _, _ := strings.Cut(strings.ToLower(title), " ")
	if name == "describe" {
		return fileOwner{}
	}
	if component := c.ComponentOfFile(name); component != nil {
		return ownerOfProgram(component, name)
	}
	owner := a.ownerOfPod(logline.Pod{Name: name})
	owner.foreign, owner.pod = owner.component == nil, logline.Pod{}
	return owner
}

// podOfPath reads the names in pods/<namespace>_<pod>_<uid>/ and containers/<pod>_<namespace>_<container>.log.
func podOfPath(name string) (pod logline.Pod, ok bool) {
	steps := strings.Split(name, "/")
	for i := len(steps) - 1; i >= max(0, len(steps)-3); i-- {
		parts := strings.Split(steps[i], "_")
		switch {
		case len(parts) != 3:
		case i == len(steps)-3 && logline.IsDigit((steps[i+2] + " ")[0]) && strings.Contains(steps[i+2], ".log"):
			return logline.Pod{Namespace: parts[0], Name: parts[1]}, true
		case i == len(steps)-1 && (len(parts[2]) > 64 || i > 0 && steps[i-1] == "containers"):
			return logline.Pod{Namespace: parts[1], Name: parts[0]}, true
		}
	}
	return logline.Pod{}, false
}
