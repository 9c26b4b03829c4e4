package journal_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/journal"
)

func openText(text string) journal.Reader {
	return journal.Open(strings.NewReader(text), journal.Options{Name: "log", Modified: time.Date(2025, 1, 10, 0, 0, 0, 0, time.UTC)})
}

func describe(entries []journal.Entry) string {
	var lines []string
	for _, e := range entries {
		at := "-"
		if !e.Time.IsZero() {
			at = e.Time.Format("06-01-02 15:04:05.999")
		}
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s|%d|%s", at, e.Host, e.Unit, e.Identifier, e.PID, e.Message))
	}
	return strings.Join(lines, "\n")
}

var textForms = []struct{ text, want string }{
	{"Mar  2 09:00:01 h nodeup[7]: hello", "24-03-02 09:00:01|h||nodeup|7|hello"},
	{"Jan 02 09:00:01.250000 h kubelet: hello", "25-01-02 09:00:01.25|h||kubelet|0|hello"},
	{"Dec 31 23:59:59 h a[1]: x\nJan 01 00:00:01 h a[1]: y", "24-12-31 23:59:59|h||a|1|x\n25-01-01 00:00:01|h||a|1|y"},
	{"Mar 12 09:00:00 h a[1]: x\n2020-03-12T09:00:01Z y", "20-03-12 09:00:00|h||a|1|x\n20-03-12 09:00:01||||0|y"},
	{"I0312 09:00:00.000000 1 a.go:1] x\n2020-03-12 09:00:01.000000 I | y", "20-03-12 09:00:00||||0|I0312 09:00:00.000000 1 a.go:1] x\n20-03-12 09:00:01||||0|2020-03-12 09:00:01.000000 I | y"},
	{"août 15 09:00:01 h nodeup[7]: hello", "-|h||nodeup|7|hello"},
	{"2024-03-02T11:00:01.5+02:00 h /usr/bin/kubelet[7]: a#012b", "24-03-02 09:00:01.5|h||kubelet|7|a\nb"},
	{"Sat 2024-03-02 10:00:01 CET h kubelet.service[7]: hello", "24-03-02 09:00:01|h|kubelet.service||7|hello"},
	{"1709370001.000000 h nodeup[7]: hello", "24-03-02 09:00:01|h||nodeup|7|hello"},
	{"[   12.500000] cloud-init[7]: hello\r\n[   13.0] EXT4-fs (sda1): remounted", "-|||cloud-init|7|hello\n-|||kernel|0|EXT4-fs (sda1): remounted"},
	{"[Sat Mar  2 09:00:01 2024] Out of memory: Killed", "24-03-02 09:00:01|||kernel|0|Out of memory: Killed"},
	{"[\x1b[0;1;31mFAILED\x1b[0m] Failed to start x.", "-|||systemd|1|Failed to start x."},
	{"W0302 09:00:01.000000 7 main.go:1] hello", "24-03-02 09:00:01||||0|W0302 09:00:01.000000 7 main.go:1] hello"},
	{"2024-03-02T09:00:01Z stderr P hel\n2024-03-02T09:00:01Z stderr F lo", "24-03-02 09:00:01||||0|hello"},
	{"2024-03-02T09:00:01Z Error: unknown flag", "24-03-02 09:00:01||||0|Error: unknown flag"},
	{`{"log":"hello\n","stream":"stderr","time":"2024-03-02T09:00:01Z"}` + "\n" + `{"log":"cut \"he`, "24-03-02 09:00:01||||0|hello\n" + `-||||0|cut "he`},
	{`{"MESSAGE":[104,105],"_PID":"1","SYSLOG_IDENTIFIER":"systemd","UNIT":"a.service"}`, "-||a.service|systemd|1|hi"},
	{"{\n    \"InstanceId\": \"i-1\",\n    \"Output\": \"[ 1.5] cloud-init[7]: a\\r\\n\"\n}", "-|||cloud-init|7|a"},
	{"$ grep x\nsyslog:Mar  2 09:00:01 h nodeup[7]: “a”", "-||||0|$ grep x\n" + `24-03-02 09:00:01|h||nodeup|7|"a"`},
	{"```\n> Mar  2 09:00:01 h a[1]: x Mar  2 09:00:02 h b[2]: y\n```", "24-03-02 09:00:01|h||a|1|x\n24-03-02 09:00:02|h||b|2|y"},
	{"Mar  2 09:00:02 h a[1]: second\nMar  2 09:00:01 h a[1]: first", "24-03-02 09:00:01|h||a|1|first\n24-03-02 09:00:02|h||a|1|second"},
	{"● kubelet.service - Kubelet\n   Active: failed (Result: exit-code)\n   CGroup: /x\n     └─12 kubelet --token=a", "-||kubelet.service|systemd|1|kubelet.service - Kubelet\n-||kubelet.service|systemd|1|Active: failed (Result: exit-code)"},
	{"__REALTIME_TIMESTAMP=1709370001000000\nMESSAGE\n\x03\x00\x00\x00\x00\x00\x00\x00a\nb\n_COMM=c\n\n", "24-03-02 09:00:01|||c|0|a\nb"},
	{"__REALTIME_TIMESTAMP=1709370001000000\n_BOOT_ID=c4f5a58656eef5109dcec3ad077dec6c\n_HOSTNAME=ip-10-20-30-40\n_SYSTEMD_CGROUP=/system.slice/a.service\n_SYSTEMD_SLICE=system.slice\n" +
		"MESSAGE=as long as the fields, and a little more\n\n", "24-03-02 09:00:01|ip-10-20-30-40|||0|as long as the fields, and a little more"},
	{"Sat 2024-03-02 09:00:01.000000 UTC [s=1;i=2;b=3;m=4]\n    _PID=7\n    MESSAGE=a\n            b", "24-03-02 09:00:01||||7|a\nb"},
	{"{\n\t\x1b[1m\"MESSAGE\"\x1b[0m : \"a\"\n}\n" + `{"MESSAGE":"“b”"}`, "-||||0|a\n-||||0|“b”"},
	{`{"ts":"2024-03-02T09:00:01Z","msg":"Start failure: a"}`, `24-03-02 09:00:01||||0|{"ts":"2024-03-02T09:00:01Z","msg":"Start failure: a"}`},
	{`{"level":"warn","ts":1709370001.5,"msg":"a"}`, `24-03-02 09:00:01.5||||0|{"level":"warn","ts":1709370001.5,"msg":"a"}`},
	{`{"level":"warn","time":"2024-03-02T09:00:01Z","message":"a"}`, `24-03-02 09:00:01||||0|{"level":"warn","time":"2024-03-02T09:00:01Z","message":"a"}`},
	{`level=info ts=2024-03-02T09:00:01Z msg=a`, `24-03-02 09:00:01||||0|level=info ts=2024-03-02T09:00:01Z msg=a`},
	{"Feb 29 09:00:01 h a[1]: x\nMar  1 09:00:01 h a[1]: y", "24-02-29 09:00:01|h||a|1|x\n24-03-01 09:00:01|h||a|1|y"},
	{"Jan 01 00:00:01 h a[1]: y\nDec 31 23:59:59 h a[1]: x", "24-12-31 23:59:59|h||a|1|x\n25-01-01 00:00:01|h||a|1|y"},
	{"2020-03-02T00:00:01.3Z Mar  2 09:00:01 h a[1]: x\n2020-03-02T00:05:00Z Mar  2 09:00:02 h a[1]: y", "20-03-02 00:00:01|h||a|1|x\n20-03-02 00:00:02|h||a|1|y"},
	{"2024-03-02T09:00:01Z kubelet.service: Failed", "24-03-02 09:00:01||||0|kubelet.service: Failed"},
	{"2024-03-02 09:00:01 h nodeup[7]: hello", "24-03-02 09:00:01|h||nodeup|7|hello"},
	{"Mar  2 09:00:01 h (kubelet)[7]: a", "24-03-02 09:00:01|h||systemd|7|a"},
	{"Mar  2 09:00:01 h systemd: Failed at step EXEC spawning /bin/docker: no\nMar  2 09:00:01 h systemd: a.service: main process exited",
		"24-03-02 09:00:01|h|a.service|systemd|0|Failed at step EXEC spawning /bin/docker: no\n24-03-02 09:00:01|h||systemd|0|a.service: main process exited"},
	{"    Started a.\n    \tat b", "-||||0|Started a.\n-||||0|\tat b"},
	{"Name: a\nState:\n  Reason: b\n  Message:\n    panic: c", "-||||0|Name: a\n-||||0|State:\n-||||0|  Reason: b\n-||||0|  Message:\n-||||0|    panic: c"},
	{"{\n  \"items\": [{\"message\": \"a\"}]\n}", `-||||0|{` + "\n" + `-||||0|  "items": [{"message": "a"}]` + "\n-||||0|}"},
	{"× a.service - A\n Process: 5 ExecStartPre=-/a (code=exited, status=1/FAILURE)\n Process: 6 ExecStartPre=/a (code=exited, status=0/SUCCESS)\n" +
		" Process: 7 ExecStart=/a --token=b (code=exited, status=2)\n Process: 8 ExecStop=/a (code=exited, status=1/FAILURE)\n Main PID: 7 (code=exited, status=2)",
		"-||a.service|systemd|1|a.service - A\n-||a.service|systemd|1|Process: 7 (code=exited, status=2)\n-||a.service|systemd|1|Main PID: 7 (code=exited, status=2)"},
	{"first\n\x00\x00\x00\x00second", "-||||0|first\n-||||0|second"},
}

func TestTextForms(t *testing.T) {
	for _, form := range textForms {
		if got := describe(readAll(t, openText(form.text))); got != form.want {
			t.Errorf("%q:\n got %s\nwant %s", form.text, got, form.want)
		}
	}
}

func TestLinesOfOneWidthAreNotAlwaysWrapped(t *testing.T) {
	for _, text := range []string{
		"NAME             READY   STATUS             AGE\ncilium-abcde     0/1     CrashLoopBackOff   14m\nkube-proxy-i-1   1/1     Running            14m\n",
		"a login: nodediag: STUCK for 5m, a worker in a.k8s.local\nnodediag: Cause kubelet refuses to run, since swap is on\nnodediag: Fix 1. Turn it off.\n",
	} {
		if got := readAll(t, openText(text)); len(got) != 3 {
			t.Errorf("got %s", describe(got))
		}
	}
}

func TestWhatATimeLacksIsSaid(t *testing.T) {
	for text, want := range map[string][2]bool{
		"Mar  2 09:00:01 h a[1]: x": {true, true}, "W0302 09:00:01.000000 7 main.go:1] x": {true, true}, "2024-03-02 09:00:01.000000 I | x": {false, true},
		"Sat 2024-03-02 10:00:01 IST h a[1]: x": {false, true}, "Sat 2024-03-02 10:00:01 +04 h a[1]: x": {}, "2024-03-02T09:00:01+0000 h a[1]: x": {},
		`time="2024-03-02T09:00:01Z" msg=x`: {}, "2024-03-02T09:00:02Z Mar  2 09:00:01 h a[1]: x": {}, "2024-03-02T09:07:00Z Mar  2 09:00:01 h a[1]: x": {false, true},
	} {
		if e := readAll(t, openText(text))[0]; [2]bool{e.YearGuessed, e.ZoneGuessed} != want {
			t.Errorf("%s: year guessed %v, zone guessed %v", text, e.YearGuessed, e.ZoneGuessed)
		}
	}
}

func TestAPodsLinesHaveItsPath(t *testing.T) {
	const line, path = "E0302 09:00:01.000000 1 a.go:1] x", "pods/kube-system_aws-node-x7_uid/main/0.log"
	for text, want := range map[string]string{
		"[pod/aws-node-x7/main] " + line: path, "+ aws-node-x7 › main\naws-node-x7 main " + line: path, "kube-system aws-node-x7 main " + line: path,
		"==== START logs for container main of pod kube-system/aws-node-x7 ====\n" + line:                                       path,
		`{"log":"` + line + `","kubernetes":{"pod_name":"aws-node-x7","namespace_name":"kube-system","container_name":"main"}}`: path,
		"shop web-1 main " + line: "pods/shop_web-1_uid/main/0.log", "==> kubelet <==\n" + line: "section kubelet", "* ==> etcd [2d6a] <==\n* \n* " + line: "section etcd [2d6a]",
		line: "log",
	} {
		if got := readAll(t, openText(text)); len(got) != 1 || got[0].Source != want || got[0].Message != line {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestALineThatWasSavedTwiceCountsOnce(t *testing.T) {
	line := func(second int, text string) string {
		return fmt.Sprintf("Mar  2 09:00:%02d h a[1]: %s\n", second, text)
	}
	klog := func(second int, text string) string {
		return fmt.Sprintf("I0302 09:00:%02d.000000 1 a.go:1] %s\n", second, text)
	}
	abc, bare := line(1, "a")+line(2, "b")+line(3, "c"), "a\n"+klog(1, "b")+"c\n"+klog(2, "d")+"e\n"
	for text, want := range map[string]string{
		abc + abc: "abc", abc + line(2, "b") + line(3, "c") + line(4, "d"): "abcd", bare + bare + "f\n": "abcdef", klog(1, "a") + klog(1, "a"): "a",
		// A program may say a thing twice, and a clock may step back.
		line(1, "a") + line(1, "a"): "aa", abc + line(1, "d") + line(2, "e"): "abcde",
	} {
		got := ""
		for _, e := range readAll(t, openText(text)) {
			got += e.Message[len(e.Message)-1:]
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	rebooted := line(1, "a") + "-- Reboot --\n" + line(2, "b") + line(3, "c")
	if got := readAll(t, openText(rebooted+rebooted+line(4, "d"))); len(got) != 4 || got[3].Boot != got[2].Boot {
		t.Errorf("the copy of a marker makes a boot: %+v", got)
	}
}

func TestALongExportComesOutWholeAndOldestFirst(t *testing.T) {
	const events = 70000
	var text strings.Builder
	for i := range events {
		fmt.Fprintf(&text, `,{"timestamp":%d,"message":"%d"}`, 1709370001000+events-i, events-i)
	}
	r := openText(`{"events":[` + text.String()[1:] + "]}")
	got := readAll(t, r)
	for i, e := range got {
		if e.Message != fmt.Sprint(i+1) {
			t.Fatalf("entry %d is %s", i+1, e.Message)
		}
	}
	if len(got) != events || r.Gaps() != nil {
		t.Errorf("%d entries, gaps %v", len(got), r.Gaps())
	}
}

type endless byte

func (c endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(c)
	}
	return len(p), nil
}

func TestWhatIsNoLogIsRefused(t *testing.T) {
	for want, input := range map[string]io.Reader{
		"is empty":           strings.NewReader(" \n"),
		"is binary":          endless(0),
		"binary data":        strings.NewReader("\x7fELF\x02\x01\x01\x00\x00\x00\n\x03\x00"),
		"with no line break": endless('a'),
	} {
		if err := journal.Open(input, journal.Options{}).Read(t.Context(), func(*journal.Entry) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnOverlongLineIsCutWithAGap(t *testing.T) {
	const limit, container = 1 << 20, "2024-03-02T09:00:01Z stderr "
	exported := func(field, value string) string {
		return field + "\n" + string(binary.LittleEndian.AppendUint64(nil, uint64(len(value)))) + value + "\n"
	}
	for name, form := range map[string]func(line string) string{
		"plain": func(line string) string { return line + "\nnext\n" },
		"a container's pieces": func(line string) string {
			return container + "P " + line[:limit/2] + "\n" + container + "P " + line[limit/2:limit] + "\n" + container + "F " + line[limit:] + "\nnext\n"
		},
		// A field that isn't read may be of any size.
		"export": func(line string) string {
			return "__CURSOR=a\n" + exported("COREDUMP", line+line) + exported("MESSAGE", line) + "\n__CURSOR=b\nMESSAGE=next\n"
		},
		"a command's output": func(line string) string {
			return `{"InstanceId": "i-1", "StandardOutputContent": "` + line + `\nnext"}`
		},
	} {
		for size, gaps := range map[int]int{limit: 0, limit + 2: 1, limit + limit/2: 1} {
			r := openText(form(strings.Repeat("word ", limit)[:size]))
			got := readAll(t, r)
			if len(got) != 2 || len(got[0].Message) > limit || strings.HasSuffix(got[0].Message, " word") != (gaps == 1) || got[1].Message != "next" || len(r.Gaps()) != gaps {
				t.Errorf("%s, %d bytes: %d entries, gaps %v", name, size, len(got), r.Gaps())
			}
		}
	}
}

func TestAGrowingFileIsReadAWholeLineAtATime(t *testing.T) {
	path := testkit.NewTree(t).Put("log", "").Path("log")
	reading, err := os.Open(path)
	writing, openErr := os.OpenFile(path, os.O_WRONLY, 0)
	testkit.Check(t, errors.Join(err, openErr))
	defer reading.Close()
	defer writing.Close()
	r := journal.Open(reading, journal.Options{Growing: true})
	for _, step := range [][2]string{{"", ""}, {"one\ntw", "-||||0|one"}, {"o\n", "-||||0|two"}, {"", ""}} {
		_, err := writing.WriteString(step[0])
		testkit.Check(t, err)
		if got := describe(readAll(t, r)); got != step[1] {
			t.Errorf("after %q: got %q", step[0], got)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, form := range textForms {
		f.Add(form.text)
	}
	f.Add("\xff\xfeM\x00a\x00r\x00\n\x00")
	f.Fuzz(func(t *testing.T, text string) {
		size := 0
		if err := openText(text).Read(t.Context(), func(e *journal.Entry) { size += len(e.Message) }); err == nil && size > 3*len(text) {
			t.Errorf("%d bytes of messages from %d", size, len(text))
		}
	})
}
