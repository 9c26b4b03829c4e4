package textlog

import (
	"strings"

	"nodediag/internal/lazyre"
	"nodediag/internal/nodename"
)

const headingHost = `(?:[\w-]+@)?([\w.-]+)`

var (
	// hostHeading is how pssh and Ansible begin a host's output.
	hostHeading = lazyre.New(`^(?:\[\d+\] [\d:]{8} \[(?:SUCCESS|FAILURE)\] ` + headingHost + `|` +
		headingHost + ` \| (?:CHANGED|SUCCESS|FAILED|UNREACHABLE)|(?:ok|changed|fatal): \[` + headingHost + `\].* => \{)`)
	// loopHeading is how a shell loop does: "=== 10.0.1.5 ===", "## node-1".
	loopHeading = lazyre.New(`^[=#*-]{2,} *([\w.-]+):? *[=#*-]*$`)
	// logPrompt is a prompt at which a machine's own log is asked for.
	logPrompt = lazyre.New(`^\[?[\w-]+@([\w.-]+)[: ][^$#]*[$#] (?:sudo )?(?:journalctl|systemctl|dmesg|(?:cat|tail|less|grep) .*/var/log)`)
)

// heading reads a line that says where the following ones come from, and reports whether that is all it says.
func (r *Reader) heading(line string) bool {
	switch line[0] {
	case '=', '#', '*':
		return r.ruledHeading(strings.TrimPrefix(line, "* "))
	case '+', '-':
		// stern notes each container that it follows.
		return strings.Contains(line, " › ") || r.ruledHeading(line)
	}
	word, rest, _ := strings.Cut(line, " ")
	if strings.IndexByte(word, '@') >= 0 {
		r.notePrompt(line)
	}
	return (line[0] == '[' || strings.HasPrefix(rest, "| ") || line[len(line)-1] == '{') && r.toolHeading(line)
}

func (r *Reader) ruledHeading(line string) bool {
	switch {
	case strings.HasPrefix(line, "==> ") && strings.HasSuffix(line, " <==") && len(line) > 8:
		r.origin = r.origin.underTitle(strings.Clone(line[4 : len(line)-4]))
	case strings.HasPrefix(line, "==== START logs for container "):
		// kubectl cluster-info dump
		container, rest, _ := strings.Cut(strings.Clone(line[len("==== START logs for container "):]), " of pod ")
		namespace, pod, _ := strings.Cut(strings.TrimSuffix(rest, " ===="), "/")
		r.origin = origin{}.inPod(namespace, pod, container)
	case strings.HasPrefix(line, "==== END logs for container "):
	default:
		groups := loopHeading().FindStringSubmatch(line)
		if groups == nil || !nodename.IsLikely(groups[1]) {
			return false
		}
		r.startHost(groups[1])
	}
	return true
}

// underTitle is for "==> name <==", which tail prints over a file and minikube over a program's lines.
func (o origin) underTitle(name string) origin {
	if !strings.ContainsAny(name, "/.") {
		o.source = "section " + name
		return o
	}
	return o.inFile(name)
}

func (r *Reader) startHost(name string) {
	r.origin, r.boot = origin{source: r.name}.onMachine(strings.Clone(name)), ""
}

func (r *Reader) toolHeading(line string) bool {
	groups := hostHeading().FindStringSubmatch(line)
	if groups == nil {
		return false
	}
	r.noteForm("the output of a command on several hosts")
	r.startHost(groups[1] + groups[2] + groups[3])
	// The heading is kept, so that a host that printed nothing is still a node.
	r.prefixed(&prefix{}, strings.TrimSuffix(line, " => {"))
	if strings.HasSuffix(line, "{") {
		r.startDocument("{")
	}
	return true
}

// notePrompt notes the host. The line is passed on all the same: its command says whose lines follow.
func (r *Reader) notePrompt(line string) {
	if groups := logPrompt().FindStringSubmatch(line); groups != nil && nodename.IsLikely(groups[1]) {
		r.origin.host = strings.Clone(groups[1])
	}
}
