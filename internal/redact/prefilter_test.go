package redact

import (
	"strings"
	"testing"
)

const ordinaryLine = `I0423 15:02:11.123456    1234 reconciler.go:224] "operationExecutor.VerifyControllerAttachedVolume started for volume \"lib-modules\"" pod="kube-system/cilium-x7k2p"`

func TestEveryHintIsFoundAnywhereAndInAnyCase(t *testing.T) {
	for _, hint := range hints {
		for _, text := range []string{hint, ordinaryLine + strings.ToUpper(hint), hint + ordinaryLine} {
			if !MayHoldSecret(text) {
				t.Errorf("missed %q in %q", hint, text)
			}
		}
	}
	if MayHoldSecret(ordinaryLine) || MayHoldSecret("") {
		t.Error("an ordinary line may hold a secret")
	}
}

func BenchmarkMayHoldSecret(b *testing.B) {
	b.SetBytes(int64(len(ordinaryLine)))
	for b.Loop() {
		MayHoldSecret(ordinaryLine)
	}
}
