//go:build lab

package lab

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"text/template"
	"time"

	"nodediag/internal/testkit"
)

// kubeNode is a control-plane node made of the real kubelet, containerd, etcd and control plane.
// It would boot well as it comes: a test stages its fault, then calls boot.
type kubeNode struct {
	t            *testing.T
	kubeletFlags []string
	// pods has the flags of each static pod.
	pods       map[string][]string
	syslog     *nodeSyslog
	containerd *service
}

// onKubeNode runs a top-level test's body in a sandbox, by running that test again in there.
func onKubeNode(t *testing.T, body func(*kubeNode)) {
	if os.Getenv("LAB_KUBE_SANDBOX") != "" {
		body(newKubeNode(t))
		return
	}
	cmd := exec.Command("testdata/kube/sandbox.sh", testkit.Host, os.Args[0], "-test.v", "-test.timeout=10m", "-test.run=^"+t.Name()+"$")
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("in the sandbox: %v\n%s", err, out)
	}
}

func newKubeNode(t *testing.T) *kubeNode {
	sh(t, "testdata/kube/provision.sh")
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(sh(t, "tail -n 25 /var/log/{syslog,*.log} 2>&1 | cut -c 1-400 || true"))
		}
	})
	return &kubeNode{
		t:            t,
		kubeletFlags: strings.Fields("--v=2 --config=/var/lib/kubelet/kubelet.conf --kubeconfig=/var/lib/kubelet/kubeconfig --node-ip=" + nodeAddress),
		pods:         controlPlanePods(),
		syslog:       newNodeSyslog(t),
	}
}

// nodeAddress is the one that provision.sh gives the node.
const nodeAddress = "172.20.0.10"

func controlPlanePods() map[string][]string {
	flags := func(text string) []string {
		return strings.Fields(strings.ReplaceAll(text, "KEYS", "/srv/kubernetes"))
	}
	// With no election there is no lease to lose on a busy machine.
	client := func(name string) string {
		return strings.ReplaceAll(`--v=2 --leader-elect=false --kubeconfig=CONF --authentication-kubeconfig=CONF --authorization-kubeconfig=CONF `,
			"CONF", "KEYS/"+name+".conf")
	}
	return map[string][]string{
		"etcd": flags(`--logger=zap --data-dir=/data --listen-client-urls=https://127.0.0.1:4001 --advertise-client-urls=https://127.0.0.1:4001
			--listen-peer-urls=http://127.0.0.1:2380 --client-cert-auth --trusted-ca-file=KEYS/etcd/ca.crt
			--cert-file=KEYS/etcd/server.crt --key-file=KEYS/etcd/server.key`),
		"kube-apiserver": flags(`--v=2 --secure-port=443 --advertise-address=` + nodeAddress + ` --service-cluster-ip-range=10.96.0.0/12
			--tls-cert-file=KEYS/apiserver.crt --tls-private-key-file=KEYS/apiserver.key --client-ca-file=KEYS/ca.crt
			--authorization-mode=Node,RBAC --enable-admission-plugins=NodeRestriction
			--requestheader-client-ca-file=KEYS/front-proxy-ca.crt --requestheader-username-headers=X-Remote-User
			--etcd-servers=https://127.0.0.1:4001 --etcd-cafile=KEYS/etcd/ca.crt
			--etcd-certfile=KEYS/apiserver-etcd-client.crt --etcd-keyfile=KEYS/apiserver-etcd-client.key
			--service-account-issuer=https://kubernetes.default --service-account-key-file=KEYS/sa.pub --service-account-signing-key-file=KEYS/sa.key`),
		"kube-controller-manager": flags(client("controller-manager") + "--use-service-account-credentials --root-ca-file=KEYS/ca.crt"),
		"kube-scheduler":          flags(client("scheduler")),
	}
}

// boot starts containerd, gives it the image, and starts kubelet.
func (n *kubeNode) boot() {
	n.startContainerd()
	n.until("containerd has the image", "ctr --namespace k8s.io images import /run/lab/image.tar")
	n.startKubelet()
}

func (n *kubeNode) startContainerd() {
	n.containerd = startService(n.t, n.syslog, "containerd container runtime", "containerd")
}

func (n *kubeNode) startKubelet() {
	manifest := template.Must(template.ParseFiles("testdata/kube/pod.yaml.tmpl"))
	for name, flags := range n.pods {
		file, err := os.Create("/etc/kubernetes/manifests/" + name + ".manifest")
		testkit.Check(n.t, err)
		testkit.Check(n.t, manifest.Execute(file, struct {
			Name, Runner, Program string
			Flags                 []string
		}{name, n.program("kube-log-runner"), n.program(name), flags}))
		testkit.Check(n.t, file.Close())
	}
	startService(n.t, n.syslog, "Kubernetes Kubelet Server", "kubelet", n.kubeletFlags...)
}

func (n *kubeNode) program(name string) string {
	path, err := exec.LookPath(name)
	testkit.Check(n.t, err)
	path, err = filepath.EvalSymlinks(path)
	testkit.Check(n.t, err)
	return path
}

// untilWorking waits until Kubernetes itself says that the node, its pods and its controllers work.
func (n *kubeNode) untilWorking() {
	const kubectl = "kubectl --kubeconfig /srv/kubernetes/super-admin.conf --cache-dir /run/lab/kubectl --request-timeout 20s "
	n.until("the node is Ready", kubectl+"wait --timeout 10s --for condition=Ready node/"+testkit.Host)
	n.until("the controllers run", kubectl+"get serviceaccount default")
	for name := range n.pods {
		n.until(name+" is Ready", kubectl+"wait --timeout 10s --for condition=Ready --namespace kube-system pod/"+name+"-"+testkit.Host)
	}
}

// untilLogged waits until the system log has some words.
func (n *kubeNode) untilLogged(words string) {
	n.t.Helper()
	n.until("the log has "+words, `grep -qF "$1" /var/log/syslog`, words)
}

// until waits for a script to succeed.
func (n *kubeNode) until(what, script string, args ...string) {
	n.t.Helper()
	var complaint string
	succeeds := func() bool {
		var code int
		_, complaint, code = run(append([]string{"bash", "-c", script, "bash"}, args...)...)
		return code == 0
	}
	if !within(4*time.Minute, succeeds) {
		n.t.Fatalf("gave up waiting until %s: %s", what, complaint)
	}
}

// within reports whether a condition comes true in time.
func within(limit time.Duration, condition func() bool) bool {
	for end := time.Now().Add(limit); time.Now().Before(end); time.Sleep(time.Second) {
		if condition() {
			return true
		}
	}
	return false
}
