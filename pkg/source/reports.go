package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nodediag/internal/lazyre"
	"nodediag/internal/redact"
	"nodediag/pkg/report"
)

// maxReportFile holds the report of some thousands of nodes.
const maxReportFile = 64 << 20

func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// A pasted report may have a prompt or a fence above it.
const maxPreamble = 1024

var pastedReport = lazyre.New(`\n\{\s*"schema": ?\d+,\s*"status"`)

var hasOutput = lazyre.New(`"StandardOutputContent": ?"[^"]`)

// isReport tells nodediag's JSON from a log in JSON. Systems Manager's answer counts if its command printed a report, or nothing.
func isReport(head []byte) bool {
	if bytes.IndexByte(head[:min(len(head), maxPreamble)], '{') < 0 {
		return false
	}
	head, _ = io.ReadAll(decoded(bytes.NewReader(head))) // the head may end inside a character
	switch has := func(text string) bool { return bytes.Contains(head, []byte(text)) }; {
	case pastedReport().Match(head[:min(len(head), maxPreamble)]):
		return true
	case !bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) || has(`"MESSAGE"`) || bytes.HasPrefix(head, []byte(`{"log":`)):
		return false
	case has(`"StandardOutputContent"`):
		return has(`\"schema\"`) || !hasOutput().Match(head)
	default:
		return has(`"nodes"`) && (has(`"schema"`) || has(`"findings"`))
	}
}

// ParseReports reads JSON reports, one after another. Their text is as untrusted as a log's.
func ParseReports(r io.Reader) ([]report.Node, error) {
	var nodes []report.Node
	text, err := io.ReadAll(decoded(io.LimitReader(r, maxReportFile)))
	if err != nil {
		return nil, err
	}
	if at := pastedReport().FindIndex(text); at != nil && !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		text, _, _ = bytes.Cut(text[at[0]:], []byte("\n```"))
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		var document struct {
			report.Report
			// These are Systems Manager's.
			Output     *string `json:"StandardOutputContent"`
			Complaint  string  `json:"StandardErrorContent"`
			InstanceID string  `json:"InstanceId"`
		}
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			var secrets redact.Secrets
			redact.Strings(&nodes, secrets.Remove)
			return nodes, nil
		case err != nil:
			return nil, fmt.Errorf("is a damaged JSON report: %w", err)
		case document.Output != nil:
			document.Nodes, err = ParseReports(strings.NewReader(*document.Output))
			if len(document.Nodes) == 0 {
				err = cmp.Or(err, errors.New("the command printed none"))
				why := "Systems Manager brought back no report: " + cmp.Or(strings.TrimSpace(document.Complaint), err.Error())
				document.Nodes = []report.Node{{Name: document.InstanceID, Status: report.Unknown, Summary: why, Gaps: []string{why}}}
			}
		case document.Schema != report.Schema:
			return nil, fmt.Errorf("is a report of schema %d, and this nodediag reads schema %d", document.Schema, report.Schema)
		}
		for _, node := range document.Nodes {
			if !slices.Contains([]report.Status{report.Stuck, report.Unknown, report.Starting, report.Healthy}, node.Status) {
				return nil, fmt.Errorf("is a damaged JSON report: a node has the status %q", node.Status)
			}
		}
		nodes = append(nodes, document.Nodes...)
	}
}

func (l *loader) readReports(in *input) error {
	content, err := in.file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	l.folders.use(in.top)
	nodes, err := ParseReports(content)
	if err == nil && len(nodes) == 0 {
		return errors.New("is a report of no nodes")
	}
	l.reported = append(l.reported, nodes...)
	return err
}
