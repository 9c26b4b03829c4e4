package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"

	"nodediag/cmd/nodediag/internal/atomicfile"
	"nodediag/cmd/nodediag/internal/progress"
	"nodediag/internal/rootfs"
	"nodediag/pkg/checks"
	"nodediag/pkg/report"
)

// app holds the flags that every command has, and what is made from them.
type app struct {
	output          string
	rulePaths       []string
	inlineRules     []string
	timeout         time.Duration
	verbose         bool
	keepIdentifiers bool
	mapping         string

	rules      []checks.RuleFile
	catalog    *checks.Catalog
	log        *zap.Logger
	pseudonyms *checks.Pseudonyms
	progress   *progress.Line
	exitCode   int
}

func (a *app) addCommonFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&a.output, "output", "o", "text", "`form` of the report: text, json or markdown")
	flags.StringArrayVar(&a.rulePaths, "rules", nil, "add the rules in this YAML `file` (may be repeated)")
	flags.DurationVar(&a.timeout, "timeout", checks.DefaultTimeout, "time limit for all probes together")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "write nodediag's own log to standard error")
	flags.BoolVar(&a.keepIdentifiers, "keep-identifiers", false, "keep real names and addresses in Markdown and bundles")
	flags.StringVar(&a.mapping, "mapping", "", "save which pseudonym stands for what in this `file`, for your eyes only")
	// This is how `nodediag ssh` passes rules on without writing a file on the host.
	flags.StringArrayVar(&a.inlineRules, "rules-base64", nil, "")
	flags.Lookup("rules-base64").Hidden = true
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return a.prepare() }
}

func (a *app) prepare() (err error) {
	switch {
	case !slices.Contains([]string{"text", "json", "markdown"}, a.output):
		return fmt.Errorf("unknown output form %q: use text, json or markdown", a.output)
	case a.timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case a.mapping != "" && a.keepIdentifiers:
		return errors.New("--mapping has nothing to save with --keep-identifiers")
	}
	a.log = zap.NewNop()
	if a.verbose {
		a.log = zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(os.Stderr), zap.DebugLevel))
	} else {
		a.progress = progress.New(os.Stderr)
	}
	if !a.keepIdentifiers {
		a.pseudonyms = checks.NewPseudonyms()
	}
	for _, path := range a.rulePaths {
		data, err := readRules(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, rootfs.Reason(err))
		}
		a.rules = append(a.rules, checks.RuleFile{Name: path, Data: data})
	}
	for _, text := range a.inlineRules {
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return fmt.Errorf("--rules-base64: %w", err)
		}
		a.rules = append(a.rules, checks.RuleFile{Name: "rules", Data: data})
	}
	a.catalog, err = checks.LoadCatalog(a.rules...)
	return err
}

func readRules(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, rootfs.MaxConfigSize+1))
	if len(data) > rootfs.MaxConfigSize {
		return nil, fmt.Errorf("is over %d MiB, so it is no rule file", rootfs.MaxConfigSize>>20)
	}
	return data, err
}

func (a *app) options() checks.Options {
	return checks.Options{Catalog: a.catalog, Timeout: a.timeout, Log: a.log, Progress: a.progress}
}

// print writes the report, and sets the exit code by it.
func (a *app) print(r report.Report) (err error) {
	a.progress.Done()
	a.exitCode = r.Status.ExitCode()
	var out bytes.Buffer
	switch a.output {
	case "json":
		err = report.WriteJSON(&out, r)
	case "markdown":
		if a.pseudonyms != nil {
			a.pseudonyms.Apply(&r)
		}
		err = errors.Join(report.WriteMarkdown(&out, r), a.saveMapping())
	default:
		color := term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		err = report.WriteText(&out, r, report.TextOptions{Color: color})
	}
	if a.mapping != "" && a.output != "markdown" {
		complain(errors.New("--mapping was not written: only Markdown and bundles have pseudonyms"))
	}
	return errors.Join(err, toStdout(out.Bytes()))
}

func toStdout(data []byte) error {
	if _, err := os.Stdout.Write(data); err != nil {
		return fmt.Errorf("can't write to standard output: %w", rootfs.Reason(err))
	}
	return nil
}

func (a *app) saveMapping() error {
	if a.mapping == "" {
		return nil
	}
	data, err := json.MarshalIndent(a.pseudonyms.Key(), "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(a.mapping, append(data, '\n'), 0o600)
}
