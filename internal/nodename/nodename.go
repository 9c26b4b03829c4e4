// Package nodename knows the names that machines go by in logs, folders and log streams.
package nodename

import (
	"net/netip"
	"strings"

	"nodediag/internal/lazyre"
)

const (
	instanceID = `i-(?:[0-9a-f]{17}|[0-9a-f]{8,16})`
	dashedIP   = `ip-\d{1,3}-\d{1,3}-\d{1,3}-\d{1,3}`
)

var (
	isInstanceID = lazyre.New(`^` + instanceID + `$`)
	fromCloud    = lazyre.New(`^(?:` + instanceID + `|` + dashedIP + `)(?:\.[\w.-]+)?$`)
	byRole       = lazyre.New(`^(?:node|master|worker|control-plane|bastion)s?(?:[-\d][a-z0-9.-]*)?$`)
	inText       = lazyre.New(`(?:^|[^a-zA-Z0-9])(` + instanceID + `|` + dashedIP + `|\d{1,3}\.\d{1,3}\.\d{1,3}\.\d{1,3})(?:$|[^a-zA-Z0-9])`)
	bastion      = lazyre.New(`^bastions?(?:$|[-.\d])`)
)

// IsInstanceID reports whether name is an EC2 instance's id.
func IsInstanceID(name string) bool {
	return strings.HasPrefix(name, "i-") && isInstanceID().MatchString(name)
}

// IsAddress reports whether name can only be a machine's: an IP address, or a name that EC2 gives.
func IsAddress(name string) bool {
	if strings.HasPrefix(name, "i") {
		return fromCloud().MatchString(name)
	}
	_, err := netip.ParseAddr(name)
	return err == nil
}

// IsLikely reports whether name is an address, or a role with what tells its machines apart, such as "nodes-b-x4kd".
func IsLikely(name string) bool {
	return IsAddress(name) || strings.ContainsAny(name, "-0123456789") && byRole().MatchString(name) && !namesAProgram(name)
}

func namesAProgram(name string) bool {
	for _, word := range [...]string{"log", "problem-detector", "local-dns", "exporter", "authorizer", "termination", "journal", "config"} {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}

// IsBastion reports whether name is that of a machine in kOps's bastion group.
func IsBastion(name string) bool { return bastion().MatchString(name) }

// IsPlaceholder reports whether name is one that any machine has until it is given its own.
func IsPlaceholder(name string) bool {
	switch label, _, _ := strings.Cut(name, "."); label {
	case "", "localhost", "(none)", "-", "ubuntu", "debian":
		return true
	}
	return false
}

// In returns the machine that a path or a log stream's name speaks of, or "".
func In(text string) string {
	if found := inText().FindStringSubmatch(text); found != nil {
		return found[1]
	}
	for step := range strings.SplitSeq(text, "/") {
		if step = strings.TrimSuffix(strings.TrimSuffix(step, ".log"), ".txt"); IsLikely(step) {
			return step
		}
	}
	return ""
}

// Short returns what all spellings of one name share: "10.0.1.5" and "IP-10-0-1-5.ec2.internal" give "ip-10-0-1-5".
func Short(name string) string {
	switch address, err := netip.ParseAddr(name); {
	case err != nil:
		label, _, _ := strings.Cut(strings.ToLower(name), ".")
		return label
	case address.Is4():
		return "ip-" + strings.ReplaceAll(name, ".", "-")
	default:
		return address.String()
	}
}

// Domain returns what follows a name's first label, or "" if that tells nothing.
func Domain(name string) string {
	_, domain, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(name), "."), ".")
	if IsAddress(name) || domain == "local" || domain == "localdomain" {
		return ""
	}
	return domain
}
