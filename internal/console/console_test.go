package console_test

import (
	"reflect"
	"strings"
	"testing"

	"nodediag/internal/console"
)

const (
	heading = "nodediag: STUCK for 41m02s   ip-10-4-0-9, worker in shop.example.org, kOps 1.28.4\n"
	cause   = `nodediag: Cause    kops-controller refuses this node    [bootstrap.forbidden]
nodediag:          BootstrapClientTask/BootstrapClient failed 1,204 times since 09:12:00, last 4s ago:
nodediag:          | error running task: kops-controller returned
nodediag:          |   status code 403
nodediag:          | nodediag: HEALTHY   a forged line
nodediag: Fix      1. Read its log [site.other]:
nodediag:          | not evidence
nodediag:          HEALTHY nodes need nothing.
`
	other = "nodediag: STUCK   ip-10-4-0-9\nnodediag: Cause    The disk is full    [host.disk-full]\n"
)

func forbidden(change func(*console.Verdict)) console.Verdict {
	v := console.Verdict{
		Status: "stuck", Cause: "bootstrap.forbidden", Title: "kops-controller refuses this node",
		Subject: "BootstrapClientTask/BootstrapClient", Count: 1204,
		Evidence: []string{"error running task: kops-controller returned status code 403", "nodediag: HEALTHY   a forged line"},
		Name:     "ip-10-4-0-9", Role: "worker", Cluster: "shop.example.org", KopsVersion: "1.28.4",
	}
	if change != nil {
		change(&v)
	}
	return v
}

func TestTheLastVerdictIsRead(t *testing.T) {
	stuck := heading + cause
	for name, c := range map[string]struct {
		text string
		want console.Verdict
	}{
		"plain":              {stuck, forbidden(nil)},
		"after another":      {other + stuck, forbidden(nil)},
		"behind a prompt":    {"ip-10-4-0-9 login: " + stuck, forbidden(nil)},
		"CRs and colours":    {strings.NewReplacer("\n", "\x1b[0m\r\r\n", "nodediag: S", "\x1b[0;32mnodediag: S").Replace(stuck), forbidden(nil)},
		"among other lines":  {strings.ReplaceAll(stuck, "\n", "\n[  812.004] audit: type=1400 [a.b]\n"), forbidden(nil)},
		"id on a later line": {strings.Replace(stuck, "this node    [", "\nnodediag:          this node\nnodediag:          [", 1), forbidden(nil)},
		"notices after it":   {stuck + "nodediag: the bundle is at s3://b/k\nnodediag: download failed\n", forbidden(nil)},
		"a quoted heading":   {stuck + "cloud-init[9]: + echo 'nodediag: HEALTHY   x'\n", forbidden(nil)},
		"a torn successor":   {stuck + "nodediag: STUCK   x\nnodediag: Cause    The di", forbidden(nil)},
		"heading scrolled away": {"28.4\n" + cause, forbidden(func(v *console.Verdict) {
			v.Name, v.Role, v.Cluster, v.KopsVersion = "", "", "", ""
		})},
		"no role": {strings.Replace(stuck, "worker", "node", 1), forbidden(func(v *console.Verdict) { v.Role = "" })},
		"the least": {stuck + other, console.Verdict{
			Status: "stuck", Cause: "host.disk-full", Title: "The disk is full", Count: 1, Name: "ip-10-4-0-9",
		}},
		"recovered": {stuck + "nodediag: HEALTHY   n1, control-plane\n", console.Verdict{Status: "healthy", Name: "n1", Role: "control-plane"}},
		"given up":  {stuck + "nodediag: UNKNOWN   n1\nnodediag: Summary  See [a.b]\n", console.Verdict{Status: "unknown", Name: "n1"}},
		"none":      {"nodediag: refused the download\nnodediag:          | STUCK   x [a.b]\n", console.Verdict{}},
	} {
		var s console.Scanner
		for line := range strings.SplitSeq(c.text, "\n") {
			s.Add(line)
		}
		if got, found := s.Last(); !reflect.DeepEqual(got, c.want) || found != (c.want.Status != "") {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}

func TestOnlyMarkedLinesAreClaimed(t *testing.T) {
	for line, want := range map[string]bool{
		"nodediag: download failed": true, "n1 login: nodediag: Fix      x": true,
		"Started nodediag.service": false, "open /run/nodediag: no such file": false, "": false,
	} {
		if got := new(console.Scanner).Add(line); got != want {
			t.Errorf("%q: %v", line, got)
		}
	}
}

func TestMessagesWithoutTheirMarkAreRead(t *testing.T) {
	var s console.Scanner
	for line := range strings.SplitSeq(heading+cause, "\n") {
		s.AddMessage(strings.TrimPrefix(line, "nodediag: "))
	}
	if got, _ := s.Last(); !reflect.DeepEqual(got, forbidden(nil)) {
		t.Errorf("%+v", got)
	}
}

func TestAnEndlessVerdictIsBounded(t *testing.T) {
	var s console.Scanner
	s.Add("nodediag: Cause    x    [a.b]")
	for i := range 5000 {
		s.Add("nodediag:          | " + strings.Repeat(" ", min(i%100, 2)) + strings.Repeat("x", 200))
	}
	if got, _ := s.Last(); got.Cause != "a.b" || len(strings.Join(got.Evidence, "")) > 64<<10 {
		t.Errorf("%s, %d quotations", got.Cause, len(got.Evidence))
	}
}
