package probe

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"nodediag/internal/lazyre"
)

// What is read of a reply is bounded before anything decodes it.
const (
	// maxObject is for a stored object. The largest that matters is a nodeup config, of some hundred KB.
	maxObject = 2 << 20
	// maxNode is for a Node, which lists its images and who manages each field.
	maxNode = 256 << 10
	// maxReply is for every other answer, and every error.
	maxReply   = 64 << 10
	maxHeaders = 16 << 10
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func clientOf(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// client goes out as nodeup would, and as often. It reads up to limit bytes of a reply.
func (s *session) client(limit int64) *http.Client {
	return clientOf(persistent(s.nodeupsRoute(limit)))
}

// nodeupsRoute uses the node's resolver, proxy and CAs, never the operator's.
func (s *session) nodeupsRoute(limit int64) roundTripper {
	env := s.Config.Environment
	proxy := (&httpproxy.Config{HTTPProxy: env.HTTPProxy, HTTPSProxy: env.HTTPSProxy, NoProxy: env.NoProxy}).ProxyFunc()
	return func(r *http.Request) (*http.Response, error) {
		reply, err := sendOnce(r, limit, &http.Transport{
			Proxy: func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
			// The transport dials without the request's deadline, which the resolver needs.
			DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
				return s.resolver.dial(r.Context(), address)
			},
			TLSClientConfig: &tls.Config{RootCAs: s.roots(), MinVersion: tls.VersionTLS12},
		})
		if err != nil {
			return nil, err
		}
		// The SDK would take a page for an empty answer, a token or a role's name.
		if reply.StatusCode == http.StatusOK && isWebPage(bodyOf(reply)) {
			return nil, lastingError{errImpostor}
		}
		s.clock.note(reply)
		return reply, nil
	}
}

// dialling is a transport that connects to one address, whatever the URL says, and with no proxy.
func dialling(r *http.Request, network, address string) *http.Transport {
	return &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return new(net.Dialer).DialContext(r.Context(), network, address)
	}}
}

// heldBody is a reply's body, in memory.
type heldBody struct {
	io.ReadCloser
	data []byte
}

// bodyOf returns the body of one of sendOnce's replies, and leaves it to be read.
func bodyOf(reply *http.Response) []byte {
	held, _ := reply.Body.(heldBody)
	return held.data
}

// sendOnce makes one request on a connection of its own, and reads the start of the reply.
func sendOnce(r *http.Request, limit int64, transport *http.Transport) (*http.Response, error) {
	transport.DisableKeepAlives, transport.MaxResponseHeaderBytes = true, maxHeaders
	reply, err := transport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		limit = min(limit, maxReply)
	}
	data, err := io.ReadAll(io.LimitReader(reply.Body, limit))
	if err != nil {
		return nil, err
	}
	held := *reply
	held.Body, held.ContentLength = heldBody{io.NopCloser(bytes.NewReader(data)), data}, int64(len(data))
	return &held, nil
}

var (
	errComeBack = errors.New("the server says to try again")
	// retryCodes are the errors that AWS sends with a status below 500, and that its SDKs retry.
	retryCodes = lazyre.New(`Throttl|TooManyRequests|LimitExceeded|SlowDown|RequestTimeout`)
)

// persistent repeats a request that was lost, cut off, throttled or failed by the server. It takes sendOnce's replies.
func persistent(send roundTripper) roundTripper {
	return func(r *http.Request) (*http.Response, error) {
		var body []byte
		if r.Body != nil {
			body, _ = io.ReadAll(r.Body) // a probe's request is in memory
			r.Body.Close()
		}
		reply, err := persist(r.Context(), spread(r.Context(), usualTries), func(ctx context.Context, _ int) (*http.Response, error) {
			again := r.Clone(ctx)
			if len(body) > 0 {
				again.Body = io.NopCloser(bytes.NewReader(body))
			}
			reply, err := send(again)
			if cause, _ := certificateFault(err); cause != "" {
				return nil, lastingError{err}
			}
			if err == nil && saysComeBack(reply) {
				return reply, errComeBack
			}
			return reply, err
		})
		if reply != nil {
			return reply, nil
		}
		return nil, err
	}
}

func saysComeBack(reply *http.Response) bool {
	return reply.StatusCode >= http.StatusInternalServerError || reply.StatusCode == http.StatusTooManyRequests ||
		reply.StatusCode >= http.StatusBadRequest && retryCodes().Match(bodyOf(reply))
}

// answer is a reply, read.
type answer struct {
	status int
	body   string
	header http.Header
	tls    *tls.ConnectionState
}

// exchange makes a request. Prepare, if there is one, may add to it first.
func exchange(ctx context.Context, client *http.Client, method, url, body string, prepare func(*http.Request) error) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err == nil && prepare != nil {
		err = prepare(request)
	}
	if err != nil {
		return answer{}, err
	}
	reply, err := client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	return answer{reply.StatusCode, string(data), reply.Header, reply.TLS}, err
}

// bare drops the method and URL that net/http puts before an error.
func bare(err error) error {
	if wrapper := (*url.Error)(nil); errors.As(err, &wrapper) {
		return wrapper.Err
	}
	return err
}
