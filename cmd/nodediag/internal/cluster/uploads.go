package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"nodediag/cmd/nodediag/internal/awsapi"
	"nodediag/internal/lazyre"
	"nodediag/pkg/bundle"
	"nodediag/pkg/report"
)

const (
	maxBundle = 32 << 20
	// A bundle is unpacked in memory.
	bundlesAtOnce = 8
)

// Location is a folder in S3. Its Prefix is empty or ends in a slash.
type Location struct{ Bucket, Prefix string }

// ParseLocation reads s3://bucket or s3://bucket/prefix.
func ParseLocation(url string) (*Location, error) {
	rest, isS3 := strings.CutPrefix(url, "s3://")
	bucket, prefix, _ := strings.Cut(rest, "/")
	if !isS3 || bucket == "" {
		return nil, errors.New("must be s3://bucket or s3://bucket/prefix")
	}
	if prefix != "" && !strings.HasSuffix(prefix, "/") {
		prefix += "/"
	}
	return &Location{bucket, prefix}, nil
}

// uploadName captures the instance's id, or its host's name without the domain.
var uploadName = lazyre.New(`^([^.]+)(?:\..+)?-\d{8}T\d{6}Z\.tar\.gz$`)

func (s *survey) readBundles(ctx context.Context, subjects []subject) {
	if s.Uploads == nil || len(subjects) == 0 {
		return
	}
	folder, err := s.aws.List(ctx, s.Uploads.Bucket, s.Uploads.Prefix)
	listed := s.gaps.note(err)
	// The content has pseudonyms, so only the key tells whose a bundle is.
	byName := map[string][]awsapi.Object{}
	for _, object := range folder.Objects {
		if name := uploadName().FindStringSubmatch(path.Base(object.Key)); name != nil {
			byName[name[1]] = append(byName[name[1]], object)
		}
	}
	forEach(subjects, bundlesAtOnce, func(i subject) {
		host, _, _ := strings.Cut(i.PrivateName, ".")
		// A host's name comes round again.
		own := slices.DeleteFunc(slices.Concat(byName[i.ID], byName[host]), func(o awsapi.Object) bool { return o.Modified.Before(i.Launched) })
		switch {
		case !listed:
			i.bundle.note = "The uploads could not be listed."
		case len(own) == 0:
			i.bundle.note = "It has uploaded no bundle."
		default:
			newest := slices.MaxFunc(own, func(a, b awsapi.Object) int { return cmp.Or(a.Modified.Compare(b.Modified), cmp.Compare(a.Key, b.Key)) })
			i.bundle = s.readBundle(ctx, folder, newest.Key)
		}
	})
}

func (s *survey) readBundle(ctx context.Context, folder *awsapi.Folder, key string) reading {
	const unread = "Its newest bundle could not be read."
	archive, err := folder.Get(ctx, key, maxBundle)
	if !s.gaps.note(err) {
		return reading{note: unread}
	}
	url := quotable("s3://" + s.Uploads.Bucket + "/" + key)
	verdict, err := s.diagnoseBundle(ctx, archive)
	switch {
	case err != nil:
		return reading{note: unread, gap: url + " " + quotable(err.Error())}
	case verdict.Status != report.Stuck:
		return reading{verdict: verdict, note: "Its newest bundle shows no cause."}
	case verdict.Pseudonyms != "":
		return reading{verdict: verdict, note: "The cause is in its newest bundle, whose evidence has pseudonyms: " + url + "."}
	}
	return reading{verdict: verdict, note: "The cause is in its newest bundle, " + url + "."}
}

// diagnoseBundle returns an error that reads on from the bundle's name.
func (s *survey) diagnoseBundle(ctx context.Context, archive []byte) (*report.Node, error) {
	options := s.Checks
	options.Progress = nil
	diagnoses, err := bundle.Read(ctx, bytes.NewReader(archive), options)
	if err != nil {
		return nil, err
	}
	if len(diagnoses) != 1 {
		return nil, fmt.Errorf("is a bundle of %d nodes, which watch never uploads", len(diagnoses))
	}
	return new(diagnoses[0].Report()), nil
}
