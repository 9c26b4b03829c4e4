package probe

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"strings"

	"nodediag/pkg/report"
)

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
