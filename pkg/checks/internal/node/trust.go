package node

import (
	"crypto/x509"
	"slices"
	"strings"
)

// Go takes the first of these files that exists, and all that is in these folders.
var (
	trustFiles = []string{
		"etc/ssl/certs/ca-certificates.crt", "etc/pki/tls/certs/ca-bundle.crt", "etc/ssl/ca-bundle.pem", "etc/pki/tls/cacert.pem",
		"etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "etc/ssl/cert.pem",
	}
	trustDirs = []string{"etc/ssl/certs", "etc/pki/tls/certs"}
)

// TrustedRoots returns the CAs that nodeup's calls to AWS trust.
func (c *Config) TrustedRoots() *x509.CertPool {
	roots := x509.NewCertPool()
	for _, name := range c.trustedFiles() {
		data, _ := c.Root.ReadFile(name) // nodeup passes over what it can't read, too
		roots.AppendCertsFromPEM(data)
	}
	return roots
}

func (c *Config) trustedFiles() []string {
	env := c.Environment
	if env.AWSCABundle != "" {
		return []string{env.AWSCABundle}
	}
	var files []string
	if env.CertFile != "" {
		files = append(files, env.CertFile)
	} else if i := slices.IndexFunc(trustFiles, c.Root.Exists); i >= 0 {
		files = append(files, trustFiles[i])
	}
	dirs := trustDirs
	if env.CertDirs != "" {
		dirs = strings.Split(env.CertDirs, ":")
	}
	for _, dir := range dirs {
		files = append(files, c.Root.Glob(strings.Trim(dir, "/")+"/*")...)
	}
	return files
}
