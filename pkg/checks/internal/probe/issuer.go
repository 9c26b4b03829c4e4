package probe

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
)

// legacyIssuer signs the tokens in Secrets, which no change of issuer affects.
const legacyIssuer = "kubernetes/serviceaccount"

func probeIssuer(_ context.Context, s *session) outcome {
	var issuers []string
	for _, name := range s.Config.Root.Glob("var/lib/kubelet/pods/*/volumes/kubernetes.io~projected/*/token") {
		token, _ := s.Config.Root.ReadFile(name) // pods come and go
		s.Secrets.Add(strings.TrimSpace(string(token)))
		if issuer := issuerOf(string(token)); issuer != "" && issuer != legacyIssuer && !slices.Contains(issuers, issuer) {
			issuers = append(issuers, issuer)
		}
	}
	slices.Sort(issuers)
	o := compareIssuers(issuers, s.Facts.Issuers)
	o.tokenIssuers = issuers
	return o
}

func compareIssuers(tokens, accepted []string) outcome {
	rejected := slices.DeleteFunc(slices.Clone(tokens), func(issuer string) bool { return slices.Contains(accepted, issuer) })
	switch {
	case len(tokens) == 0:
		return skip("no pod on this node has a projected token that can be read")
	case len(accepted) > 0 && len(rejected) > 0:
		return fail("auth.issuer-changed", "pods hold tokens from %s, but this node's API server accepts only %s", strings.Join(rejected, " and "), strings.Join(accepted, " and "))
	case len(accepted) == 0 && len(tokens) > 1:
		return skip("pods hold tokens from %s, which is normal during a move to a new issuer; only a control-plane node shows which are accepted", strings.Join(tokens, " and "))
	}
	// This rules nothing out: it is the other API servers that reject the first rolled node's tokens.
	return pass("pods' tokens are from %s; other API servers may still differ", strings.Join(tokens, " and "))
}

func issuerOf(token string) string {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return ""
	}
	var claims struct {
		Issuer string `json:"iss"`
	}
	payload, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
	if err != nil || json.Unmarshal(payload, &claims) != nil {
		return ""
	}
	return claims.Issuer
}
