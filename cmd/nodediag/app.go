package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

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
	why             bool
	cluster         string
	kopsVersion     string
	role            report.NodeRole
	since           sinceFlag
	boot            bootFlag

	rules       []checks.RuleFile
	catalog     *checks.Catalog
	log         *zap.Logger
	pseudonyms  *checks.Pseudonyms
	mappingUsed bool
	progress    *progress.Line
	exitCode    int
}

func (a *app) prepare(cmd *cobra.Command, _ []string) (err error) {
	if err := a.checkFlags(cmd); err != nil {
		return err
	}
	a.log = zap.NewNop()
	if a.verbose {
		a.log = zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(os.Stderr), zap.DebugLevel))
	} else {
		a.progress = progress.New(os.Stderr)
	}
	if err := a.openMapping(); err != nil {
		return err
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
	a.log.Debug("starting", zap.String("version", versionText()), zap.Int("rule_files", len(a.rules)))
	if a.catalog, err = checks.LoadCatalog(a.rules...); err != nil {
		return err
	}
	for _, warning := range a.catalog.Warnings() {
		complain(errors.New(warning))
	}
	return nil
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
	return checks.Options{
		Catalog: a.catalog, Timeout: a.timeout, Log: a.log, Progress: a.progress,
		Cluster: a.cluster, KopsVersion: strings.TrimPrefix(a.kopsVersion, "v"), Role: a.role,
		Since: a.since.at, Last: a.since.back, Boot: string(a.boot),
	}
}
