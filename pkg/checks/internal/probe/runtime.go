package probe

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"nodediag/pkg/report"
)

// leastSilence is the shortest wait that shows anything: a busy runtime can take this long to answer.
const leastSilence = time.Second

// runtimeCall reads something from a runtime. None of them changes anything.
type runtimeCall struct {
	name string
	ask  func(ctx context.Context, socket string) error
}

// The second call of each is the one that kubelet's PLEG makes, and needs the containers' locks.
var (
	criCalls    = []runtimeCall{{"Version", askCRI("Version")}, {"ListContainers", askCRI("ListContainers")}}
	dockerCalls = []runtimeCall{{"a ping", askDocker("/_ping")}, {"a list of containers", askDocker("/containers/json?limit=1")}}
)

var errNoCRI = errors.New("it serves no CRI")

func probeRuntime(ctx context.Context, s *session) outcome {
	runtime, calls := s.Config.Runtime, criCalls
	path, err := s.Config.Root.Path(runtime.Socket)
	if runtime.Socket == "" || err != nil {
		return skip("no container runtime has opened its socket yet")
	}
	if runtime.Name == "docker" {
		// systemd holds Docker's socket, and would start a stopped Docker for us.
		if slices.ContainsFunc(s.Units(), func(u report.Unit) bool { return u.Name == "docker.service" && u.Active != "active" }) {
			return skip("docker is not running")
		}
		calls = dockerCalls
	}
	path, done := shortPath(path)
	defer done()
	who, enough := runtime.Name+" at "+runtime.Socket, max(leastSilence, timeLeft(ctx)/2)
	for i, call := range calls {
		waited := timeLeft(ctx)
		err := persistIn(ctx, func(ctx context.Context) error {
			err := call.ask(ctx, path)
			if err != nil && !isSilence(ctx, err) {
				return lastingError{err}
			}
			return err
		})
		switch silent := err != nil && !errors.As(err, &lastingError{}); {
		case silent && waited < enough:
			return skip("%s gave no answer to %s, but there was too little time to tell hung from slow", who, call.name)
		case silent:
			return fail("runtime.hung", "%s is listening, but answered none of %d requests for %s in %s", who, usualTries, call.name, waited.Round(time.Second))
		case errors.Is(err, errNoCRI) && i == 0:
			return pass("%s answers, but %v", who, err)
		case err != nil && i == 0:
			return runtimeNotAsked(who, bare(err))
		}
	}
	return pass("%s answers", who)
}

// isSilence includes a listener whose queue is full, since nothing takes connections off it.
func isSilence(ctx context.Context, err error) bool {
	return timeLeft(ctx) <= 0 || ctx.Err() != nil || errors.Is(err, syscall.EAGAIN)
}

// runtimeNotAsked is no failure: a runtime that is down or starting says so in its log and its unit's state.
func runtimeNotAsked(who string, err error) outcome {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
		return skip("%s is not running", who)
	case errors.Is(err, fs.ErrPermission):
		return skip("%s may only be asked by root; sudo would show more", who)
	}
	return skip("%s is not hung, but gave no proper answer: %v", who, err)
}

// shortPath reaches a socket whose path is too long for an address, as under a deep --root, through its open folder.
func shortPath(path string) (short string, done func()) {
	if len(path) < len(syscall.RawSockaddrUnix{}.Path) {
		return path, func() {}
	}
	dir, err := os.OpenFile(filepath.Dir(path), os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return path, func() {}
	}
	return fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(path)), func() { dir.Close() }
}

func socketClient(socket string, http2 bool) *http.Client {
	return clientOf(roundTripper(func(r *http.Request) (*http.Response, error) {
		transport := dialling(r, "unix", socket)
		transport.Protocols = new(http.Protocols)
		transport.Protocols.SetHTTP1(!http2)
		transport.Protocols.SetUnencryptedHTTP2(http2)
		return sendOnce(r, maxReply, transport)
	}))
}

func askDocker(path string) func(context.Context, string) error {
	return func(ctx context.Context, socket string) error {
		reply, err := exchange(ctx, socketClient(socket, false), http.MethodGet, "http://localhost"+path, "", nil)
		if err == nil && reply.status != http.StatusOK {
			return fmt.Errorf("status %d", reply.status)
		}
		return err
	}
}

// askCRI makes a gRPC call by hand, which is a POST over HTTP/2. The library would add megabytes for it.
func askCRI(method string) func(context.Context, string) error {
	const emptyMessage, ok, unimplemented = "\x00\x00\x00\x00\x00", "0", "12"
	return func(ctx context.Context, socket string) error {
		for _, api := range []string{"v1", "v1alpha2"} {
			url := "http://localhost/runtime." + api + ".RuntimeService/" + method
			reply, err := exchange(ctx, socketClient(socket, true), http.MethodPost, url, emptyMessage, func(r *http.Request) error {
				r.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}}
				return nil
			})
			// A refusal comes in the headers; only an answer has its status in the trailers.
			switch status := reply.header.Get("Grpc-Status"); {
			case err != nil:
				return err
			case !strings.HasPrefix(reply.header.Get("Content-Type"), "application/grpc"):
				return fmt.Errorf("status %d, and not gRPC", reply.status)
			case status == "" || status == ok:
				return nil
			case status != unimplemented:
				return fmt.Errorf("gRPC status %s: %s", status, reply.header.Get("Grpc-Message"))
			}
		}
		return errNoCRI
	}
}
