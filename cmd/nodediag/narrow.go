package main

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"nodediag/internal/bootref"
)

// sinceFlag is a time, or a duration back from now.
type sinceFlag struct {
	at   time.Time
	back time.Duration
}

// A time with no zone is in UTC, as the report's are.
var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

func (s *sinceFlag) Set(text string) error {
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, strings.Replace(strings.TrimSuffix(text, " UTC"), " ", "T", 1)); err == nil {
			*s = sinceFlag{at: at}
			return nil
		}
	}
	// journalctl writes "back from now" with a minus.
	text = strings.TrimPrefix(text, "-")
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		if count, err := strconv.ParseUint(days, 10, 16); err == nil {
			text = strconv.FormatUint(24*count, 10) + "h"
		}
	}
	back, err := time.ParseDuration(text)
	if err != nil || back <= 0 {
		return errors.New(`give a duration such as 10m, 2h or 1d, or a time in UTC such as "2025-03-12 09:00"`)
	}
	*s = sinceFlag{back: back}
	return nil
}

func (s *sinceFlag) String() string {
	switch {
	case s.back > 0:
		return s.back.String()
	case s.at.IsZero():
		return ""
	}
	return s.at.UTC().Format(time.RFC3339Nano)
}

func (s *sinceFlag) Type() string { return "when" }

// bootFlag names a boot as journalctl's flag does.
type bootFlag string

func (b *bootFlag) Set(text string) error {
	if _, err := bootref.Parse(text); err != nil && text != bootref.All {
		return err
	}
	*b = bootFlag(text)
	return nil
}

func (b *bootFlag) String() string { return string(*b) }
func (b *bootFlag) Type() string   { return "boot" }

// withBootValues lets --boot stand alone for the last boot, as journalctl does. pflag can't take both that and "--boot -1".
func withBootValues(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if (arg == "--boot" || arg == "-b") && (i+1 == len(args) || isFlagOrPath(args[i+1])) {
			args[i] = "--boot=0"
		}
	}
	return args
}

// isFlagOrPath is false for a mistyped boot too, which then gets its own error.
func isFlagOrPath(arg string) bool {
	if new(bootFlag).Set(arg) == nil {
		return false
	}
	_, err := os.Stat(arg)
	return err == nil || strings.HasPrefix(arg, "-")
}
