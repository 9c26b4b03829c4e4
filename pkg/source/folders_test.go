package source

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.yaml.in/yaml/v3"

	"nodediag/internal/testkit"
	"nodediag/pkg/bundle"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// tarOf packs a folder, links included, under a top folder and in an order that the seed decides.
func tarOf(t *testing.T, dir, top string, seed uint64) string {
	var names []string
	testkit.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	}))
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range names {
		full := filepath.Join(dir, name)
		info, err := os.Lstat(full)
		testkit.Check(t, err)
		link, _ := os.Readlink(full)
		header, err := tar.FileInfoHeader(info, link)
		testkit.Check(t, err)
		header.Name = top + name
		testkit.Check(t, w.WriteHeader(header))
		if info.Mode().IsRegular() {
			content, _ := os.ReadFile(full)
			_, err = w.Write(content)
			testkit.Check(t, err)
		}
	}
	testkit.Check(t, w.Close())
	return saved(t, compress(t, "gzip", out.String()))
}

var pathsAndTimings = regexp.MustCompile(`/[^" ]*/\d{3}(/input)?(/saved)?|"ms":\d+`)

func asJSON(t *testing.T, paths ...string) string {
	r, err := Diagnose(t.Context(), checks.Options{}, paths...)
	testkit.Check(t, err)
	return pathsAndTimings.ReplaceAllString(quoted(r), "")
}

const (
	shadow    = "root:$6$abcdefgh$unguessable:19000:0:99999:7:::\n"
	accessLog = `198.51.100.7 - alice [12/Mar/2024:09:00:00 +0000] "GET /unguessable HTTP/1.1" 500 0 "error: no space left on device"` + "\n"
	script    = "#!/bin/bash\necho unguessable\necho '== nodeup node config starting =='\n"
)

func nodeTree(t *testing.T) testkit.Tree {
	tree := testkit.NewTree(t).Kops("1.21.1", "Node", testkit.Cluster, "").Journal(stuckBoot().FailHook("tune", "login with hunter2hunter2 failed"))
	tree.Put("etc/environment", "https_proxy=http://kops:hunter2hunter2@proxy.example:3128\n")
	return tree.Put("etc/shadow", shadow).Put("var/log/nginx/access.log", accessLog).Put("setup", script).Put("access.log", accessLog)
}

func TestAnArchiveGivesWhatItsFolderGivesInAnyOrder(t *testing.T) {
	dump, _, _ := pack(t, map[string]string{
		"audit-workers/web-a/journal.log": asSyslog(stuckLog()), "audit-workers/web-a/kops-configuration.log": asCat(stuckLog()),
		"others/web-b/journal.log": asSyslog(soundLog()), "others/web-b/kubelet.log": "", "notes.txt": "from Tuesday\n",
	})
	loose, _, _ := pack(t, map[string]string{"notes.txt": "from Tuesday\n", "syslog": asSyslog(stuckLog()), "cloud-init-output.log": "Running nodeup\n"})
	sos, _, _ := pack(t, map[string]string{"sos_commands/logs/journalctl_--no-pager": asSyslog(stuckLog()), "sos_logs/sos.log": "no space left on device\n"})
	for dir, want := range map[string]string{dump: stuck + "\n" + healthy, loose: stuck, sos: stuck, nodeTree(t).Dir: "stuck: cause "} {
		if got := verdicts(t, dir); !strings.HasPrefix(got, want) || strings.Count(got, "\n") != strings.Count(want, "\n") {
			t.Errorf("got %s, want %s", got, want)
		}
		for seed, top := range []string{"", "./", "saved/"} {
			if got, want := asJSON(t, tarOf(t, dir, top, uint64(seed))), asJSON(t, dir); got != want {
				t.Errorf("under %q:\n got %s\nwant %s", top, got, want)
			}
		}
	}
}

func TestTheOrderOfPathsAndTheirRepeatsChangeNothing(t *testing.T) {
	dir, _, _ := pack(t, map[string]string{
		"a.log": asSyslog(soundLog()[:7]), "b.log": asSyslog(soundLog()[7:]), "c.log": asSyslog(stuckLog()), "10.0.0.9/journal.log": asSyslog(stuckLog()),
	})
	paths := []string{dir + "/10.0.0.9", dir + "/a.log", dir + "/absent", dir + "/b.log", dir + "/c.log", dir + "/gone"}
	want := asJSON(t, paths...)
	slices.Reverse(paths)
	if got := asJSON(t, append(paths, dir+"/10.0.0.9/", dir+"/10.0.0.9/journal.log", dir+"/c.log")...); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestABundleHasNoFileThatIsNoLog(t *testing.T) {
	loose, _, _ := pack(t, map[string]string{"syslog": asSyslog(stuckLog()), "shadow": shadow, "web.log": accessLog, "setup": script, "todo.txt": "unguessable\n"})
	catalog, err := checks.LoadCatalog()
	testkit.Check(t, err)
	for _, path := range []string{loose, tarOf(t, nodeTree(t).Dir, "node/", 1)} {
		builder := bundle.NewBuilder(bundle.Options{Catalog: catalog})
		_, err := Visit(t.Context(), checks.Options{KeepLog: true}, builder.Add, path)
		testkit.Check(t, err)
		made, err := builder.Finish(t.Context())
		testkit.Check(t, err)
		if text := testkit.Unpack(t, made.Archive); strings.Contains(text, "unguessable") || strings.Contains(text, "hunter2") || !strings.Contains(text, "status code 403") {
			t.Error(text)
		}
	}
}

func TestWhatIsNotReadKeepsTheWholeFromHealthy(t *testing.T) {
	const audit = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","responseStatus":{"message":"no space left on device"}}` + "\n"
	for name, test := range map[string]struct {
		content string
		want    report.Status
	}{
		"notes.txt": {"from Tuesday\n", report.Healthy}, "docker.log": {"", report.Healthy}, "screen.png": {"\x89PNG\x00\x01\x02", report.Healthy},
		"events.log": {audit, report.Healthy}, "config.toml": {"# no space left on device\n", report.Healthy},
		"var-log/pods/shop_web_1/web/0.log": {"2024-03-12T09:09:00Z stderr F no space left on device\n", report.Healthy},

		"audit.log": {asSyslog(stuckLog()), report.Stuck}, "other.yaml": {asSyslog(stuckLog()), report.Stuck}, "a_b_c/d/e.log": {asSyslog(stuckLog()), report.Stuck},
		"other.csv": {exports["Insights' CSV"](stuckLog()), report.Stuck},

		"kubelet.log": {"\x00\x01\x02\x03", report.Unknown}, "10.0.0.7.log": {"", report.Unknown}, "10.0.0.7/journal.log": {"", report.Unknown},
		"more.7z": {"7z\xbc\xaf\x27\x1c", report.Unknown}, "more.gz": {"\x1f\x8b\x08", report.Unknown}, "node-2.log": {"link", report.Unknown},
	} {
		tree := testkit.NewTree(t).Put("logs/syslog", asSyslog(soundLog())).Put("logs/"+name, test.content)
		if test.content == "link" {
			testkit.Check(t, os.Remove(tree.Path("logs/"+name)))
			testkit.Check(t, os.Symlink("/not/copied", tree.Path("logs/"+name)))
		}
		if r, err := Diagnose(t.Context(), checks.Options{}, tree.Path("logs")); err != nil || r.Status != test.want {
			t.Errorf("beside %s: %v\n%s", name, err, verdicts(t, tree.Path("logs")))
		}
	}
	for _, other := range []string{t.TempDir(), "absent", saved(t, "")} {
		for _, sound := range [][]string{{saved(t, asSyslog(soundLog()))}, {saved(t, asSyslog(soundLog())), saved(t, asSyslog(renamed(soundLog(), stuckHost)))}} {
			if r, err := Diagnose(t.Context(), checks.Options{}, append(sound, other)...); err != nil || r.Status != report.Unknown {
				t.Errorf("%d nodes and %s: %s, %v", len(sound), other, r.Status, err)
			}
		}
	}
}

const (
	nodeList = `{"kind": "NodeList", "items": [
		{"metadata": {"name": "` + soundInstance + `"}, "status": {"addresses": [{"type": "InternalIP", "address": "10.20.30.42"}],
			"conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady", "message": "fine", "lastHeartbeatTime": "2024-03-12T09:20:00Z"}]}},
		{"metadata": {"name": "` + stuckInstance + `"}, "status": {
			"conditions": [{"type": "Ready", "status": "False", "reason": "KubeletNotReady", "message": "no CNI", "lastTransitionTime": "2024-03-12T09:10:00Z"}]}}]}`
	podList = `{"kind": "PodList", "items": [
		{"metadata": {"name": "etcd-a", "namespace": "kube-system"}, "spec": {"nodeName": "` + stuckInstance + `"}, "status": {
			"initContainerStatuses": [{"name": "init", "state": {"terminated": {"exitCode": 0}}}],
			"containerStatuses": [{"name": "main", "restartCount": 7, "state": {"waiting": {"reason": "CrashLoopBackOff", "message": "back-off 5m0s"}}}]}},
		{"metadata": {"name": "web", "namespace": "shop"}, "spec": {"nodeName": "` + soundInstance + `"}}]}`
	podLog = "error running etcd: unknown etcd version v3.1.1\n"
)

func asYAML(t *testing.T, text string) string {
	var value any
	testkit.Check(t, json.Unmarshal([]byte(text), &value))
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	testkit.Check(t, encoder.Encode(value))
	return out.String()
}

func TestClusterInfoGoesToTheNodesThatItIsAbout(t *testing.T) {
	const section = "==== START logs for container main of pod %s ====\n%s==== END logs for container main of pod %[1]s ====\n"
	etcd, web := fmt.Sprintf(section, "kube-system/etcd-a", podLog), fmt.Sprintf(section, "shop/web", podLog)
	for name, files := range map[string]map[string]string{
		"kops": {
			soundInstance + "/journal.log": asSyslog(soundLog()), "cluster-info/nodes.yaml": asYAML(t, nodeList), "cluster-info/kube-system/pods.yaml": asYAML(t, podList),
			"cluster-info/kube-system/etcd-a/main.previous.log": podLog, "cluster-info/shop/web/main.log": podLog, "cluster-info/kube-system/events.yaml": podLog,
		},
		"kubectl": {
			"syslog": asSyslog(soundLog()), "api/nodes.json": nodeList, "api/kube-system/pods.json": podList, "api/kube-system/etcd-a/logs.txt": etcd,
			"api/shop/pods.json": `{"kind": "PodList", "items": []}`, "api/shop/web/logs.txt": web,
		},
		"printed": {"syslog": asSyslog(soundLog()), "dump.txt": nodeList + "\n" + podList + "\n" + etcd + web},
	} {
		dir, _, _ := pack(t, files)
		if got := digest(t.Context(), dir); !regexp.MustCompile(`^` + stuckInstance + ` stuck: cause etcd.version-unsupported.*\n\S+ ` + healthy + `$`).MatchString(got) {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestANodesConditionsAndItsPodsTroublesAreLines(t *testing.T) {
	dir, _, _ := pack(t, map[string]string{"nodes.json": nodeList, "kube-system/pods.json": podList})
	l := newLoader(checks.Options{}, nil)
	l.gather(t.Context(), []string{dir})
	var got []string
	for _, in := range l.cluster.nodes[stuckInstance].inputs() {
		log, _, err := in.open(nil)
		testkit.Check(t, err)
		testkit.Check(t, log.Read(t.Context(), func(e *journal.Entry) {
			got = append(got, e.Time.Format("15:04 ")+e.Identifier+" "+e.Message)
		}))
	}
	want := []string{
		"00:00 kubectl pod kube-system/etcd-a container main waiting reason=CrashLoopBackOff restarts=7: back-off 5m0s",
		"09:10 kubectl node " + stuckInstance + " condition Ready=False reason=KubeletNotReady: no CNI",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheLogSaysWhatWasReadAndSkipped(t *testing.T) {
	dir, _, _ := pack(t, map[string]string{"all.json": cloudWatch(twoHosts()), "setup": script})
	var out bytes.Buffer
	log := zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(zap.NewProductionEncoderConfig()), zapcore.Lock(zapcore.AddSync(&out)), zap.DebugLevel))
	_, err := Diagnose(t.Context(), checks.Options{Log: log}, dir)
	testkit.Check(t, err)
	for _, want := range []string{`all.json","form":"a log shipper's export","node":"` + stuckInstance + `","entries":\d+,"took"`, `setup","why":"it is a script"`} {
		if !regexp.MustCompile(want).Match(out.Bytes()) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
}
