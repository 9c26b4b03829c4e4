package source

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
)

// event is an entry of one of two machines.
type event struct {
	journal.Entry
	instance string
}

const (
	stuckHost, stuckInstance = "ip-10-20-30-41", "i-0aaaaaaaaaaaaaaa1"
	soundHost, soundInstance = "ip-10-20-30-42", "i-0bbbbbbbbbbbbbbb2"
)

var morning = time.Date(2024, 3, 12, 9, 0, 0, 0, time.UTC)

func eventsOf(b *testkit.Boot, host, instance string) (events []event) {
	for _, e := range b.Entries {
		e.Host, e.Boot = host, e.Boot[:31]+instance[len(instance)-1:]
		events = append(events, event{e, instance})
	}
	return events
}

func stuckBoot() *testkit.Boot {
	return testkit.NewBoot(morning).Start("1.21.1").FailTask(4, testkit.BootstrapTask, testkit.STSRefusal)
}

// soundBoot fails for a while too, and joins after the other's last failure. Its processes have the same ids.
func soundBoot() *testkit.Boot {
	return testkit.NewBoot(morning.Add(5*time.Second)).Start("1.21.1").FailTask(6, testkit.BootstrapTask, testkit.NoRecord).Finish().Join()
}

func twoHosts() []event {
	events := slices.Concat(eventsOf(stuckBoot(), stuckHost, stuckInstance), eventsOf(soundBoot(), soundHost, soundInstance))
	slices.SortStableFunc(events, func(a, b event) int { return a.Time.Compare(b.Time) })
	return events
}

func (e event) syslog() string {
	return fmt.Sprintf("%s %s %s[%d]: %s", e.Time.Format(time.Stamp), e.Host, e.Identifier, e.PID, e.Message)
}

func (e event) iso() string    { return e.Time.Format("2006-01-02T15:04:05.000000Z07:00") }
func (e event) spaced() string { return e.Time.Format("2006-01-02 15:04:05.000") }

func (e event) journalJSON() string {
	fields := map[string]string{"__REALTIME_TIMESTAMP": fmt.Sprint(e.Time.UnixMicro())}
	for _, field := range testkit.Fields(e.Entry) {
		name, value, _ := strings.Cut(field, "=")
		fields[name] = value
	}
	return quoted(fields)
}

func quoted[T any](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}

type form func([]event) string

// joined prints each event, between a head and a tail.
func joined(head, separator, tail string, each func(event) string) form {
	return func(events []event) string {
		var items []string
		for _, e := range events {
			items = append(items, each(e))
		}
		return head + strings.Join(items, separator) + tail
	}
}

func lines(each func(event) string) form { return joined("", "\n", "\n", each) }

func newestFirst(f form) form {
	return func(events []event) string {
		events = slices.Clone(events)
		slices.Reverse(events)
		return f(events)
	}
}

// hostByHost prints one machine's events and then the other's.
func hostByHost(head, separator, tail string, each func(first event, own []event) string) form {
	return func(events []event) string {
		var parts []string
		for _, host := range []string{stuckHost, soundHost} {
			own := slices.DeleteFunc(slices.Clone(events), func(e event) bool { return e.Host != host })
			parts = append(parts, each(own[0], own))
		}
		return head + strings.Join(parts, separator) + tail
	}
}

func pretty(f form) form {
	return func(events []event) string {
		text, _ := json.MarshalIndent(json.RawMessage(f(events)), "", "    ")
		return string(text)
	}
}

func table(separator rune, header string, row func(event) []string) form {
	return func(events []event) string {
		var out strings.Builder
		w := csv.NewWriter(&out)
		w.Comma, w.UseCRLF = separator, true
		for _, e := range events {
			_ = w.Write(row(e))
		}
		w.Flush()
		return header + "\r\n" + out.String()
	}
}

// wrapped breaks each line after what a pattern matches.
func wrapped(pattern, lineBreak string, f form) form {
	pieces := regexp.MustCompile(pattern)
	return func(events []event) string {
		var out strings.Builder
		for line := range strings.SplitSeq(f(events), "\n") {
			out.WriteString(strings.Join(pieces.FindAllString(line, -1), lineBreak) + "\n")
		}
		return out.String()
	}
}

var (
	asSyslog   = lines(event.syslog)
	asCat      = lines(func(e event) string { return e.Message })
	cloudWatch = joined(`{"events":[`, ",", `],"searchedLogStreams":[]}`, func(e event) string {
		return fmt.Sprintf(`{"logStreamName":%q,"timestamp":%d,"message":%s}`, e.instance+"/messages", e.Time.UnixMilli(), quoted(e.Message))
	})
	elastic = func(e event) string {
		return fmt.Sprintf(`{"_index":"logs","_source":{"@timestamp":%q,"host":{"name":%q},"process":{"name":%q,"pid":%d},"log":{"level":"info"},"message":%s}}`,
			e.iso(), e.Host, e.Identifier, e.PID, quoted(e.Message))
	}
)

var exports = map[string]form{
	"syslog":                asSyslog,
	"syslog, newest first":  newestFirst(asSyslog),
	"syslog, twice":         func(events []event) string { return asSyslog(events[:len(events)/2]) + asSyslog(events) },
	"one after the other":   hostByHost("", "", "", func(_ event, own []event) string { return asSyslog(own) }),
	"wrapped by a terminal": wrapped(`.{1,80}`, "\n", asSyslog),
	"wrapped and indented":  wrapped(`.{1,100}( |$)|\S+ ?`, "\n    ", asSyslog),
	"CloudWatch, wrapped":   wrapped(`.{1,80}`, "\n", pretty(cloudWatch)),
	"RFC 3164":              lines(func(e event) string { return "<30>" + e.syslog() }),
	"RFC 5424": lines(func(e event) string {
		return fmt.Sprintf(`<30>1 %s %s.ec2.internal %s %d - [meta a="\]"] %s`, e.iso(), e.Host, e.Identifier, e.PID, e.Message)
	}),
	"a shipper's time":  lines(func(e event) string { return e.iso() + " " + e.syslog() }),
	"a build's time":    lines(func(e event) string { return "[" + e.iso() + "] " + e.syslog() }),
	"Grafana's text":    newestFirst(lines(func(e event) string { return e.spaced() + "\t" + e.syslog() })),
	"aws logs tail":     lines(func(e event) string { return e.iso() + " " + e.instance + " " + e.Message }),
	"awslogs":           lines(func(e event) string { return "/kops/prod " + e.instance + " " + e.Message }),
	"line numbers":      lines(func(e event) string { return "    12\t" + e.syslog() }),
	"pdsh":              lines(func(e event) string { return e.Host + ": " + e.Message }),
	"pdsh, with syslog": lines(func(e event) string { return e.instance + ": " + e.syslog() }),
	"grep":              lines(func(e event) string { return "dump/" + e.instance + "/all.log:" + e.Message }),
	"pssh":              hostByHost("", "", "", func(e event, own []event) string { return "[1] 09:10:00 [SUCCESS] " + e.Host + "\n" + asCat(own) }),
	"Ansible":           hostByHost("", "", "", func(e event, own []event) string { return e.Host + " | CHANGED | rc=0 >>\n" + asCat(own) }),
	"Ansible's JSON": hostByHost("", "", "", func(e event, own []event) string {
		return e.Host + " | CHANGED => {\n    \"rc\": 0,\n    \"stdout\": " + quoted(asCat(own)) + "\n}\n"
	}),
	"a shell loop": hostByHost("", "", "", func(e event, own []event) string { return "=== " + e.instance + " ===\n" + asCat(own) }),
	"tail":         hostByHost("", "", "", func(e event, own []event) string { return "==> " + e.Host + "/boot.txt <==\n" + asCat(own) }),
	"two prompts": hostByHost("", "", "", func(e event, own []event) string {
		return "ubuntu@" + e.Host + ":~$ sudo journalctl -o cat\n" + asCat(own)
	}),
	"journal export": func(events []event) string {
		var out strings.Builder
		for _, e := range events {
			testkit.WriteExport(&out, e.Entry)
		}
		return out.String()
	},
	"journal JSON with CR":    joined("", "\r", "\r", event.journalJSON),
	"journal JSON run on":     joined("", "", "", event.journalJSON),
	"journal JSON in a list":  pretty(joined("[", ",", "]", event.journalJSON)),
	"journal JSON, backwards": newestFirst(joined("[", ",", "]", event.journalJSON)),
	"CloudWatch":              pretty(cloudWatch),
	"CloudWatch, one line":    cloudWatch,
	"CloudWatch, in a ticket": func(events []event) string { return "It says:\n```json\n" + pretty(cloudWatch)(events) + "\n```\n" },
	"CloudWatch's text": lines(func(e event) string {
		return fmt.Sprintf("EVENTS\t%056d\t%d\t%s\t%s\t%[2]d", 1, e.Time.UnixMilli(), e.instance, e.Message)
	}),
	"CloudWatch's messages": pretty(joined("[", ",", "]", func(e event) string { return quoted(e.syslog()) })),
	"a CloudWatch subscription": hostByHost("", "", "", func(e event, own []event) string {
		return joined(`{"logGroup":"kops","logStream":"`+e.instance+`","logEvents":[`, ",", "]}", func(e event) string {
			return fmt.Sprintf(`{"id":"1","timestamp":%d,"message":%s}`, e.Time.UnixMilli(), quoted(e.Message))
		})(own)
	}),
	"Insights": pretty(newestFirst(joined(`{"results":[`, ",", `],"status":"Complete"}`, func(e event) string {
		return fmt.Sprintf(`[{"field":"@timestamp","value":%q},{"field":"@message","value":%s}]`, e.spaced(), quoted(e.syslog()))
	}))),
	"Insights' CSV": newestFirst(table(',', "@timestamp,@message,@logStream,@log", func(e event) []string {
		return []string{e.spaced(), e.Message, e.instance, "111122223333:kops"}
	})),
	"Insights' Markdown": newestFirst(joined("**CloudWatch Logs Insights**\n---\n| @timestamp | @message |\n| --- | --- |\n", "\n", "\n---\n", func(e event) string {
		return "| " + e.spaced() + " | " + e.syslog() + " |"
	})),
	"Datadog's CSV": newestFirst(table(',', "Date,Host,Service,Content", func(e event) []string {
		return []string{e.iso(), `"` + e.instance + `"`, `"` + e.Identifier + `"`, e.Message}
	})),
	"Datadog": newestFirst(joined(`{"data":[`, ",", "]}", func(e event) string {
		return fmt.Sprintf(`{"id":"a","attributes":{"host":%q,"message":%s,"tags":["a:b"],"timestamp":%q}}`, e.instance, quoted(e.Message), e.iso())
	})),
	"Splunk's CSV": newestFirst(table(';', "Exported events\r\n\"_raw\";\"_time\";host;source", func(e event) []string {
		return []string{e.syslog(), e.iso(), "forwarder-1", "/var/log/syslog"}
	})),
	"Splunk": newestFirst(lines(func(e event) string {
		return fmt.Sprintf(`{"preview":false,"result":{"_raw":%s,"_time":"%s UTC","host":%q}}`, quoted(e.Message), e.spaced(), e.Host)
	})),
	"Kibana's CSV": table(',', `"@timestamp","host.name",message`, func(e event) []string {
		return []string{e.Time.Format("Jan 2, 2006 @ 15:04:05.000"), e.Host, e.Message}
	}),
	"Elastic":         pretty(newestFirst(joined(`{"took":3,"hits":{"total":{"value":1},"hits":[`, ",", "]}}", elastic))),
	"Elastic's lines": lines(elastic),
	"Google Cloud": pretty(newestFirst(joined("[", ",", "]", func(e event) string {
		return fmt.Sprintf(`{"labels":{"compute.googleapis.com/resource_name":%q},"resource":{"type":"gce_instance"},"textPayload":%s,"timestamp":%q}`,
			e.Host, quoted(e.Message), e.iso())
	}))),
	"Loki": hostByHost(`{"status":"success","data":{"resultType":"streams","result":[`, ",", "]}}", func(e event, own []event) string {
		return newestFirst(joined(`{"stream":{"host":"`+e.Host+`"},"values":[`, ",", "]}", func(e event) string {
			return fmt.Sprintf(`["%d",%s]`, e.Time.UnixNano(), quoted(e.Message))
		}))(own)
	}),
	"logcli": newestFirst(lines(func(e event) string {
		return fmt.Sprintf(`%s {host=%q, syslog_identifier=%q} %s`, e.iso(), e.Host, e.Identifier, e.Message)
	})),
	"Fluent Bit": lines(func(e event) string {
		return fmt.Sprintf(`{"date":%d.%06d,"HOSTNAME":%q,"SYSLOG_IDENTIFIER":%q,"PID":"%d","MESSAGE":%s}`,
			e.Time.Unix(), e.Time.Nanosecond()/1000, e.Host, e.Identifier, e.PID, quoted(e.Message))
	}),
	"Fluent Bit's file": lines(func(e event) string { return fmt.Sprintf("host.systemd: [%d.5, %s]", e.Time.Unix(), e.journalJSON()) }),
	"Fluent Bit through CloudWatch": joined(`{"events":[`, ",", "]}", func(e event) string {
		inner := fmt.Sprintf(`{"host":%q,"ident":%q,"message":%s,"ec2_instance_id":%q}`, e.Host, e.Identifier, quoted(e.Message), e.instance)
		return fmt.Sprintf(`{"timestamp":%d,"message":%s}`, e.Time.UnixMilli(), quoted(inner))
	}),
	"Fluentd": lines(func(e event) string {
		return fmt.Sprintf("%s\tsystem.log\t{\"host\":%q,\"ident\":%q,\"message\":%s}", e.iso(), e.Host, e.Identifier, quoted(e.Message))
	}),
	"Systems Manager": hostByHost("", "\n", "", func(e event, own []event) string {
		return fmt.Sprintf("{\n  \"InstanceId\": %q,\n  \"StandardOutputContent\": %s\n}", e.instance, quoted(asCat(own)))
	}),
	"Systems Manager's list": pretty(hostByHost(`{"CommandInvocations":[`, ",", "]}", func(e event, own []event) string {
		return fmt.Sprintf(`{"InstanceId":%q,"CommandPlugins":[{"Name":"aws:runShellScript","Output":%s}]}`, e.instance, quoted(asSyslog(own)))
	})),
}

// verdicts returns each node's digest, without its name.
func verdicts(t *testing.T, paths ...string) string {
	t.Helper()
	r, err := Diagnose(t.Context(), checks.Options{}, paths...)
	testkit.Check(t, err)
	all := r.Gaps
	for _, node := range r.Nodes {
		all = append(append(all, testkit.Digest(node)), node.Gaps...)
	}
	return strings.Join(all, "\n")
}

const (
	stuck   = "stuck: cause bootstrap.sts-rejected x4"
	healthy = "healthy: resolved bootstrap.dns-not-found x6, resolved cni.not-initialized x1"
)

func TestEveryExportOfTwoHostsGivesTwoNodes(t *testing.T) {
	for name, export := range exports {
		if got := verdicts(t, saved(t, export(twoHosts()))); got != stuck+"\n"+healthy {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestAnInstanceWhoseCommandPrintedNothingIsANode(t *testing.T) {
	const silent = `{"InstanceId": "i-0cccccccccccccccc", "StandardOutputContent": "", "StandardErrorContent": "journalctl: not found"}`
	if got := verdicts(t, saved(t, silent+"\n"+exports["Systems Manager"](twoHosts()))); got != stuck+"\nunknown\n"+healthy {
		t.Error(got)
	}
}

func TestAnExportThatLacksItsEndIsNotHealthy(t *testing.T) {
	events := eventsOf(soundBoot().Noise().Noise(), soundHost, soundInstance)
	whole := pretty(cloudWatch)(events)
	for want, text := range map[string]string{
		"its JSON doesn't end":   whole[:strings.LastIndex(whole, `"message"`)],
		"it has a next token":    strings.Replace(whole, `"searchedLogStreams"`, `"nextToken": "abc", "searchedLogStreams"`, 1),
		"Systems Manager cut it": `{"InstanceId": "i-1", "StandardOutputContent": ` + quoted(asSyslog(events)+"--output truncated--") + "}",
	} {
		if got := verdicts(t, saved(t, text)); !strings.HasPrefix(got, "unknown") || !strings.HasSuffix(got, want) {
			t.Errorf("got %s, want unknown, as %s", got, want)
		}
	}
	for text, want := range map[string]string{whole: "healthy", whole[:strings.LastIndex(whole, `"message"`)]: "unknown"} {
		if got := verdicts(t, saved(t, `{"InstanceId": "i-1", "StandardOutputContent": `+quoted(text)+"}")); !strings.HasPrefix(got, want) {
			t.Errorf("as a command's output: got %s, want %s", got, want)
		}
	}
}
