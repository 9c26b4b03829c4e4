package probe_test

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// listenIn makes a socket in a tree, whose own path may be too long to bind.
func listenIn(t *testing.T, tree testkit.Tree, name string) net.Listener {
	dir, err := os.MkdirTemp("", "s")
	testkit.Check(t, err)
	defer func() { testkit.Check(t, os.Remove(dir)) }()
	listener, err := net.Listen("unix", dir+"/s")
	testkit.Check(t, err)
	t.Cleanup(func() { listener.Close() })
	testkit.Check(t, os.MkdirAll(filepath.Dir(tree.Path(name)), 0o755))
	testkit.Check(t, os.Rename(dir+"/s", tree.Path(name)))
	return listener
}

// criServer answers gRPC calls of one version of the CRI, and leaves one method to hang.
func criServer(api, hangs string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/grpc")
		switch method, found := strings.CutPrefix(r.URL.Path, "/runtime."+api+".RuntimeService/"); {
		case !found || r.ProtoMajor != 2:
			w.Header().Set("Grpc-Status", "12")
		case method == hangs:
			testkit.Hang(w, r)
		default:
			_, _ = w.Write(make([]byte, 5))
			w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
		}
	}
}

func TestRuntimeProbe(t *testing.T) {
	t.Parallel()
	const usual, sysconfig = "run/containerd/containerd.sock", "etc/sysconfig/kubelet"
	type files = map[string]string
	frozen, sound := func(net.Listener) {}, criServer("v1", "")
	serving := func(handler http.HandlerFunc) func(net.Listener) {
		return func(listener net.Listener) {
			server := &http.Server{Handler: handler, Protocols: new(http.Protocols)}
			server.Protocols.SetHTTP1(true)
			server.Protocols.SetUnencryptedHTTP2(true)
			go func() { _ = server.Serve(listener) }()
		}
	}
	deep := strings.Repeat("deep/", 25) + "containerd.sock"
	type row struct {
		name, socket string
		files        files
		runtime      func(net.Listener)
		want, words  string
	}
	together(t, []row{
		{"sound", usual, nil, serving(sound), "pass", "containerd at /" + usual},
		{"old", usual, nil, serving(criServer("v1alpha2", "")), "pass", "answers"},
		{"slow once", usual, nil, serving(testkit.FirstThen(http.HandlerFunc(testkit.Hang), sound)), "pass", ""},
		{"frozen", usual, nil, frozen, "runtime.hung", "Version"},
		{"deadlocked", usual, nil, serving(criServer("v1", "ListContainers")), "runtime.hung", "ListContainers"},
		{"stopped", usual, nil, func(l net.Listener) { l.Close() }, "skipped", "not running"},
		{"not installed", "run/other.sock", nil, frozen, "skipped", "no container runtime"},
		{"not gRPC", usual, nil, serving(testkit.Reply(200, "hello")), "skipped", "not gRPC"},
		{"named but not started", usual, files{sysconfig: `DAEMON_ARGS="--container-runtime-endpoint=unix:///run/k.sock"`}, frozen, "skipped", "/run/k.sock is not running"},
		{"crio", "run/x/crio.sock", files{"var/lib/kubelet/kubelet.conf": "containerRuntimeEndpoint: unix:///run/x/crio.sock\n"}, serving(sound), "pass", "crio at"},
		{"a long path", deep, files{sysconfig: `DAEMON_ARGS="--container-runtime-endpoint=unix:///` + deep + `"`}, serving(sound), "pass", ""},
		{"docker", "var/run/docker.sock", files{sysconfig: `DAEMON_ARGS="--v=2"`, usual: ""}, serving(testkit.Reply(200, "OK")), "pass", "docker at"},
		{"frozen docker", "run/docker.sock", nil, frozen, "runtime.hung", "docker at"},
	}, func(t *testing.T, test row) {
		t.Log(test.name)
		tree := testkit.NewTree(t).Kops("1.30.0", "Node", testkit.Cluster, "")
		for name, text := range test.files {
			tree.Put(name, text)
		}
		test.runtime(listenIn(t, tree, test.socket))
		node := checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir, Live: true, Timeout: 2 * time.Second})
		if testkit.WantProbe(t, node, "runtime", test.want, test.words); (node.Status == report.Stuck) != (test.want == "runtime.hung") {
			t.Error(testkit.Digest(node))
		}
	})
}

func TestTheRuntimeIsNotJudgedInHasteOrFromAnotherMachine(t *testing.T) {
	tree := testkit.NewTree(t).Kops("1.30.0", "Node", testkit.Cluster, "")
	listenIn(t, tree, "run/containerd/containerd.sock")
	testkit.WantProbe(t, checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir, Live: true, Timeout: 100 * time.Millisecond}), "runtime", "skipped", "time")
	testkit.WantProbe(t, checks.Diagnose(t.Context(), checks.Options{Root: tree.Dir}), "runtime", "skipped", "--probe")
}
