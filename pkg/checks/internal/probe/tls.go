package probe

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"

	"nodediag/pkg/report"
)

// endpoint is one address of a server.
type endpoint struct {
	// name is what the certificate must be valid for.
	name    string
	address string
}

// maxEndpoints is above the largest control plane's addresses, and bounds the load that one node puts on it.
const maxEndpoints = 9

// endpointsOf returns each address behind a URL.
func (s *session) endpointsOf(ctx context.Context, rawURL, defaultPort string) ([]endpoint, error) {
	server, err := url.Parse(rawURL)
	if err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, 0.5)
	defer cancel()
	addresses, err := s.resolver.lookup(ctx, server.Hostname())
	if err != nil {
		return nil, err
	}
	// Nothing is ever there, so don't send anything.
	usable := withoutPlaceholders(addresses)
	if len(usable) == 0 {
		return nil, fmt.Errorf("%s is still the placeholder %v", server.Hostname(), addresses)
	}
	var endpoints []endpoint
	for _, address := range usable[:min(len(usable), maxEndpoints)] {
		endpoints = append(endpoints, endpoint{server.Hostname(), net.JoinHostPort(address.String(), cmp.Or(server.Port(), defaultPort))})
	}
	return endpoints, nil
}

// directClient talks to one endpoint with no proxy, and trusts only the given CA. With no CA it checks nothing, so
// nothing secret may be sent.
func directClient(e endpoint, ca []byte, certificates []tls.Certificate, limit int64) *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	return clientOf(persistent(func(r *http.Request) (*http.Response, error) {
		transport := dialling(r, "tcp", e.address)
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, ServerName: e.name, Certificates: certificates, MinVersion: tls.VersionTLS12, InsecureSkipVerify: len(ca) == 0}
		return sendOnce(r, limit, transport)
	}))
}

// certificateFault names what is wrong with a certificate, or returns "" for any other error.
func certificateFault(err error) (report.CauseID, string) {
	var invalid x509.CertificateInvalidError
	switch {
	case errors.As(err, &x509.UnknownAuthorityError{}):
		return "cert.untrusted-ca", "wrong CA"
	case errors.As(err, &x509.HostnameError{}):
		return "cert.wrong-name", "wrong name"
	case errors.As(err, &invalid) && invalid.Reason == x509.Expired && strings.Contains(invalid.Detail, "is before"):
		return "host.clock-skew", "not yet valid"
	case errors.As(err, &invalid) && invalid.Reason == x509.Expired:
		return "cert.expired", "expired"
	}
	return "", ""
}

// turnedAway reports whether the host is there and closed the door, as opposed to not answering.
func turnedAway(err error) bool {
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// anyOf joins the outcomes of a server's addresses. While one works, a client gets past those that are merely down.
func anyOf(outcomes []outcome, merelyDown ...report.CauseID) outcome {
	outcomes = slices.Clone(outcomes)
	works := slices.ContainsFunc(outcomes, outcome.passed)
	for i, o := range outcomes {
		if works && slices.Contains(merelyDown, o.Cause) {
			outcomes[i] = o.excused("not needed")
		}
	}
	// An answer says more than silence.
	slices.SortStableFunc(outcomes, func(a, b outcome) int {
		return slices.Index(merelyDown, a.Cause) - slices.Index(merelyDown, b.Cause)
	})
	return worst(outcomes...)
}

func isLoopback(hostPort string) bool {
	address, err := netip.ParseAddrPort(hostPort)
	return err == nil && address.Addr().IsLoopback()
}
