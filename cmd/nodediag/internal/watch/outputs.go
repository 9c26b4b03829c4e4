package watch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"nodediag/cmd/nodediag/internal/atomicfile"
	"nodediag/internal/console"
	"nodediag/internal/redact"
	"nodediag/internal/rootfs"
	"nodediag/pkg/bundle"
	"nodediag/pkg/checks"
	"nodediag/pkg/journal"
	"nodediag/pkg/report"
)

// loginMessageFile is a file of its own, which pam_motd shows, so that nobody's /etc/motd is edited.
const loginMessageFile = "etc/motd.d/nodediag"

// outputs are the places that a verdict goes to.
type outputs struct {
	*Options
	diagnosis *checks.Diagnosis
	started   time.Time
	// archive is the latest bundle, kept for upload even if the disk had no room for it.
	archive []byte
}

func (o *outputs) check(err error) {
	if err != nil {
		o.Complain(err)
	}
}

func (o *outputs) save(r report.Report) {
	made, err := bundle.Make([]*checks.Diagnosis{o.diagnosis}, bundle.Options{Catalog: o.Checks.Catalog, Pseudonyms: o.Pseudonyms, Version: o.Version})
	o.archive = made.Archive
	if o.SaveMapping != nil {
		o.check(o.SaveMapping())
	}
	var asJSON, markdown bytes.Buffer
	if err = errors.Join(err, report.WriteJSON(&asJSON, r), report.WriteMarkdown(&markdown, made.Report), os.MkdirAll(o.ReportDir, 0o700)); err != nil {
		o.check(err)
		return
	}
	o.check(errors.Join(
		atomicfile.Write(filepath.Join(o.ReportDir, "report.json"), asJSON.Bytes(), 0o600),
		atomicfile.Write(filepath.Join(o.ReportDir, "report.md"), markdown.Bytes(), 0o600),
		atomicfile.Write(filepath.Join(o.ReportDir, "bundle.tar.gz"), o.archive, 0o600)))
}

func (o *outputs) hasLoginMessage() bool {
	_, err := rootfs.Root(o.Checks.Root).ReadFile(loginMessageFile)
	return err == nil
}

func (o *outputs) loginMessage(node *report.Node) {
	path, err := rootfs.Root(o.Checks.Root).Path(loginMessageFile)
	cause := node.RootCause()
	switch {
	case err != nil:
	case cause == nil:
		if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
			return
		}
	default:
		line := fmt.Sprintf("nodediag: this node is stuck: %s [%s]. See %s\n", cause.Title, cause.ID, filepath.Join(o.ReportDir, "report.md"))
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			err = atomicfile.Write(path, []byte(console.ASCII(line)), 0o644)
		}
	}
	o.check(err)
}

func (o *outputs) announce(r report.Report) {
	if r.Status == report.Healthy {
		// The all-clear is one line.
		r.Nodes[0].Summary = ""
	}
	var text strings.Builder
	o.check(report.WriteText(&text, r, report.TextOptions{Brief: true}))
	o.toConsole(text.String())
}

func (o *outputs) toConsole(text string) {
	device, err := os.OpenFile(o.Console, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		o.check(fmt.Errorf("can't write to the console: %w", err))
		return
	}
	_ = device.SetWriteDeadline(time.Now().Add(10 * time.Second)) // a regular file has no deadline, and needs none
	_, err = device.WriteString(console.Mark(text))
	o.check(errors.Join(err, device.Close()))
}

func (o *outputs) upload(ctx context.Context, node *report.Node) {
	if o.Upload == "" {
		return
	}
	name := strings.ReplaceAll(cmp.Or(node.Facts.InstanceID, node.Name), "/", "_")
	url := fmt.Sprintf("%s/%s-%s.tar.gz", strings.TrimSuffix(o.Upload, "/"), name, o.started.Format("20060102T150405Z"))
	err := o.diagnosis.Upload(ctx, url, o.archive)
	if err == nil {
		o.toConsole("the bundle is at " + url + "\n")
		return
	}
	problem := fmt.Sprintf("can't upload the bundle to %s: %v", o.Upload, err)
	if strings.Contains(problem, "AccessDenied") {
		problem = fmt.Sprintf("the upload to %s was denied (AccessDenied): this node's role needs s3:PutObject there", o.Upload)
	}
	// No log is missing, so this gap doesn't stand in the way of a healthy verdict.
	o.diagnosis.AddGap(journal.Gap{Text: redact.Shorten(problem, 300), Until: time.Unix(1, 0)})
	o.check(errors.New(problem))
	o.toConsole(problem + "\n")
}
