// Package compat shows that what was written against release 45af6ae works unchanged: Go programs, rule files,
// bundles and reports. cmd/nodediag/testdata/release.txtar does the same for its commands and flags.
//
// The files in testdata were written by that release, or for it. Never regenerate or edit them; add to them.
package compat
