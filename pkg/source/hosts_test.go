package source

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"nodediag/internal/testkit"
)

func stuckLog() []event { return eventsOf(stuckBoot(), stuckHost, stuckInstance) }
func soundLog() []event { return eventsOf(soundBoot(), soundHost, soundInstance) }

func renamed(events []event, host string) []event {
	events = slices.Clone(events)
	for i := range events {
		events[i].Host = host
	}
	return events
}

// idle is a machine that has booted and run nothing of kOps's.
func idle(host string, at time.Time) string {
	return fmt.Sprintf("%s %s kernel: Linux version 6.1.0\n%[1]s %[2]s sshd[400]: Server listening on :: port 22.\n", at.Format(time.Stamp), host)
}

func TestNamesAndMachines(t *testing.T) {
	sound, broken := soundLog(), stuckLog()
	early, late := sound[:7], sound[7:]
	later := eventsOf(testkit.NewBoot(morning.Add(time.Minute)).Finish().Join(), soundHost, soundInstance)
	withMachine := func(events []event, id string) string {
		return strings.ReplaceAll(lines(event.journalJSON)(renamed(events, "worker")), testkit.MachineID, strings.Repeat(id, 32))
	}
	for name, test := range map[string]struct {
		files []string
		want  []string
	}{
		"one host in two files":      {[]string{asSyslog(early), asSyslog(late)}, []string{healthy}},
		"its short and its long one": {[]string{asSyslog(early), asSyslog(renamed(late, strings.ToUpper(soundHost)+".ec2.internal"))}, []string{healthy}},
		"text and JSON":              {[]string{asSyslog(early), lines(event.journalJSON)(late)}, []string{healthy}},
		"a file that names no host":  {[]string{asCat(early), asSyslog(late)}, []string{healthy}},
		"renamed as nodeup runs":     {[]string{asSyslog(renamed(early[:2], "localhost")) + asSyslog(early[2:]) + asSyslog(renamed(late, soundInstance))}, []string{healthy}},
		"renamed between two files":  {[]string{asSyslog(early), asSyslog(renamed(late, soundInstance))}, []string{healthy}},
		"the image's name at first":  {[]string{idle("ip-172-31-0-9", morning) + asSyslog(sound)}, []string{healthy}},
		"the image builder's boot":   {[]string{idle("ip-172-31-0-9", morning.AddDate(0, -1, 0)) + idle(soundHost, morning) + asSyslog(sound)}, []string{healthy}},
		"a word in a host's place":   {[]string{asSyslog(early) + "Mar 12 09:00:40 WARN main: slow\n" + asSyslog(late)}, []string{healthy}},

		"two hosts in two files":       {[]string{asSyslog(broken), asSyslog(sound)}, []string{stuck, healthy}},
		"the same ids, a minute later": {[]string{asSyslog(broken) + asSyslog(later)}, []string{stuck, "healthy: resolved cni.not-initialized x1"}},
		"one name in two domains":      {[]string{asSyslog(renamed(broken, "a.one.example")), asSyslog(renamed(sound, "a.two.example"))}, []string{stuck, healthy}},
		"one name, two machine ids":    {[]string{withMachine(broken, "a"), withMachine(sound, "b")}, []string{stuck, healthy}},
		"one never ran nodeup":         {[]string{idle(stuckHost, morning) + idle(soundHost, morning) + asSyslog(sound)}, []string{"unknown", healthy}},
		"a bastion":                    {[]string{idle("bastions-h8vn", morning), asSyslog(sound)}, []string{healthy}},
		"a bastion alone":              {[]string{idle("bastions-h8vn", morning)}, []string{"unknown"}},
		"a node named like a bastion":  {[]string{asSyslog(renamed(broken, "bastion-2")), asSyslog(sound)}, []string{stuck, healthy}},
	} {
		tree := testkit.NewTree(t)
		var paths []string
		for i, text := range test.files {
			file := fmt.Sprintf("logs/%c.txt", 'a'+i)
			paths = append(paths, tree.Put(file, text).Path(file))
		}
		for _, paths := range [][]string{paths, {tree.Path("logs")}} {
			if got := verdicts(t, paths...); got != strings.Join(test.want, "\n") {
				t.Errorf("%s, as %d paths:\n%s", name, len(paths), got)
			}
		}
	}
}

func TestFilesThatAreNamedForMachinesAreThoseMachines(t *testing.T) {
	dir, _, _ := pack(t, map[string]string{stuckInstance + ".log": asCat(stuckLog()), soundHost + "-boot.txt": asCat(soundLog())})
	if got, want := digest(t.Context(), dir), stuckInstance+" "+stuck+"\n"+soundHost+" "+healthy; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestFoldersAndMachines(t *testing.T) {
	sound, broken := soundLog(), stuckLog()
	for name, test := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"one host, saved twice":   {map[string]string{"monday/journal.log": asSyslog(sound[:7]), "tuesday/journal.log": asSyslog(sound)}, []string{healthy}},
		"one host, unit by unit":  {map[string]string{"nodeup/a.log": asSyslog(sound[:7]), "kubelet/b.log": asSyslog(sound[7:])}, []string{healthy}},
		"a log beside its folder": {map[string]string{soundInstance + "/journal.log": asSyslog(sound[:7]), "more.txt": asSyslog(sound[7:])}, []string{healthy}},
		"a log beside its tree":   {map[string]string{"root/var/log/syslog": asSyslog(sound[:7]), "more.txt": asSyslog(sound[7:])}, []string{healthy}},
		"an old name in kern.log": {map[string]string{"10.0.0.1/journal.log": asSyslog(sound), "10.0.0.1/kern.log": idle("image", morning)}, []string{healthy}},

		"two folders with one file name": {map[string]string{"bad/journal.txt": asCat(broken), "good/journal.txt": asCat(sound)}, []string{stuck, healthy}},
		"two folders named for roles":    {map[string]string{"worker/a.log": asCat(broken), "master/b.log": asCat(sound)}, []string{stuck, healthy}},
		"a folder named for a group":     {map[string]string{"nodes-a/" + stuckInstance: asCat(broken), "nodes-a/" + soundInstance: asCat(sound)}, []string{stuck, healthy}},
		"another's log beside a tree":    {map[string]string{"root/var/log/syslog": asSyslog(sound), "more.txt": asSyslog(broken)}, []string{stuck, healthy}},
		"a log server's syslog":          {map[string]string{"var/log/syslog": asSyslog(twoHosts())}, []string{stuck, healthy}},
		"a log server's folders": {
			map[string]string{"var/log/remote/" + stuckHost + "/all": asSyslog(broken), "var/log/remote/" + soundHost + "/all": asSyslog(sound)}, []string{stuck, healthy},
		},
	} {
		dir, asTar, asZip := pack(t, test.files)
		for _, path := range []string{dir, saved(t, asTar), saved(t, asZip)} {
			if got := verdicts(t, path); got != strings.Join(test.want, "\n") {
				t.Errorf("%s:\n%s", name, got)
			}
		}
	}
}

func TestEachOfManyHostsGetsOnlyItsOwnLines(t *testing.T) {
	var log strings.Builder
	for _, e := range stuckLog() {
		for i := range maxSideBySide + 1 {
			e.Host = fmt.Sprint("ip-10-0-0-", i)
			log.WriteString(e.syslog() + "\n")
		}
	}
	if got := verdicts(t, saved(t, log.String())); got+"\n" != strings.Repeat(stuck+"\n", maxSideBySide+1) {
		t.Error(got)
	}
}

func TestAPipeOfTwoHostsGivesTwoNodes(t *testing.T) {
	_, asTar, _ := pack(t, map[string]string{"a.log": asSyslog(stuckLog()), "b.log": asSyslog(soundLog())})
	for _, content := range []string{asSyslog(twoHosts()), compress(t, "gzip", asTar)} {
		path := testkit.NewTree(t).Path("fifo")
		testkit.Check(t, syscall.Mkfifo(path, 0o600))
		// Held open for reading too, the pipe keeps what is written before nodediag opens it.
		keeper, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		testkit.Check(t, err)
		testkit.Check(t, os.WriteFile(path, []byte(content), 0))
		if got := verdicts(t, path); got != stuck+"\n"+healthy {
			t.Error(got)
		}
		keeper.Close()
	}
}
