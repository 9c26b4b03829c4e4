package fakeaws

import (
	"strconv"
	"strings"
	"time"
)

// Object is a file in S3.
type Object struct {
	Key, Content string
	Age          time.Duration
}

func (a *Account) listObjects(call Call) (string, refusal) {
	items, next := page(a, a.Objects, call.Form.Get("continuation-token"), func(o Object) string {
		if rest, under := strings.CutPrefix(o.Key, call.Form.Get("prefix")); !under || call.Form.Has("delimiter") && strings.Contains(rest, "/") {
			return ""
		}
		return element("Contents", leaf("Key", o.Key), leaf("LastModified", ago(o.Age)))
	})
	return element("ListBucketResult", append(items, leaf("IsTruncated", strconv.FormatBool(next != "")), leaf("NextContinuationToken", next))...), served
}

func (a *Account) getObject(call Call) (string, refusal) {
	for _, o := range a.Objects {
		if o.Key == call.Form.Get("key") {
			return o.Content, served
		}
	}
	return "", refusal{404, "NoSuchKey"}
}
