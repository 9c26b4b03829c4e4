package unpack

import (
	"archive/tar"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"nodediag/internal/testkit"
)

func TestAShuffledTarThatOverflowsTheCacheIsUnpackedOnlyAFewTimes(t *testing.T) {
	const files, size = 160, maxCached / 64
	noise := make([]byte, size+files)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	name := func(i int) string { return fmt.Sprintf("node-%d/%d.log", i/4, i%4) }
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	order := rand.New(rand.NewPCG(1, 2)).Perm(files)
	for _, i := range order {
		testkit.Check(t, w.WriteHeader(&tar.Header{Name: name(i), Size: size}))
		_, err := w.Write(noise[i : i+size])
		testkit.Check(t, err)
	}
	testkit.Check(t, w.Close())
	passes := 0
	var cache Cache
	defer cache.Close()
	_, folder, err := New(int64(packed.Len()), time.Time{}, func() (io.ReadCloser, error) {
		passes++
		return io.NopCloser(bytes.NewReader(packed.Bytes())), nil
	}).Unpack(t.Context(), &cache)
	testkit.Check(t, err)
	members := make([]File, files)
	for i := range members {
		members[i], err = folder.File(name(i))
		testkit.Check(t, err)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(members[a].Turn, members[b].Turn) })
	for _, i := range order {
		content, err := members[i].Open()
		testkit.Check(t, err)
		got, err := io.ReadAll(content)
		if testkit.Check(t, errors.Join(err, content.Close())); !bytes.Equal(got, noise[i:i+size]) {
			t.Errorf("%s has another member's content", name(i))
		}
	}
	if passes > 12 {
		t.Errorf("%d passes for %d files", passes, files)
	}
}
