package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"nodediag/pkg/report"
)

// outcome is a probe's result, and what it hands to later probes.
type outcome struct {
	report.Probe
	identity     *identity
	store        *store
	tokenIssuers []string
	ready        *bool
}

type identity struct {
	instanceID, role, region string
	credentials              aws.Credentials
}

func pass(format string, args ...any) outcome {
	return outcome{Probe: report.Probe{Result: report.Pass, Detail: fmt.Sprintf(format, args...)}}
}

func fail(cause report.CauseID, format string, args ...any) outcome {
	return outcome{Probe: report.Probe{Result: report.Fail, Cause: cause, Detail: fmt.Sprintf(format, args...)}}
}

func skip(format string, args ...any) outcome {
	return outcome{Probe: report.Probe{Result: report.Skipped, Detail: fmt.Sprintf(format, args...)}}
}

func (o outcome) advisory() outcome {
	o.Advisory = o.Result == report.Fail
	return o
}

// excused turns a failure into a skip, for a node that doesn't need what failed, or not yet.
func (o outcome) excused(why string) outcome {
	if o.Result != report.Fail {
		return o
	}
	return skip("%s: %s", why, o.Detail)
}

func (o outcome) passed() bool { return o.Result == report.Pass }

// rulingOut declares what a pass has tested, in errors that mention some words (or any).
func (o outcome) rulingOut(mentioning string, causes ...report.CauseID) outcome {
	for _, cause := range causes {
		o.RulesOut = append(o.RulesOut, report.Tested{Cause: cause, Mentioning: mentioning})
	}
	return o
}

// worst joins the outcomes of a probe's parts: the first failure that matters decides, and its detail leads.
func worst(parts ...outcome) outcome { return worstFew(parts, len(parts)) }

// worstFew is worst, of no more than the gravest few parts.
func worstFew(parts []outcome, few int) outcome {
	rank := func(o outcome) int {
		switch {
		case o.Result == report.Fail && !o.Advisory:
			return 0
		case o.Result == report.Fail:
			return 1
		case o.passed():
			return 2
		}
		return 3
	}
	slices.SortStableFunc(parts, func(a, b outcome) int { return rank(a) - rank(b) })
	whole := parts[0]
	details := []string{whole.Detail}
	for _, part := range parts[1:min(len(parts), few)] {
		details, whole.RulesOut = append(details, part.Detail), append(whole.RulesOut, part.RulesOut...)
		if whole.ready == nil {
			whole.ready = part.ready
		}
	}
	if whole.Detail = strings.Join(slices.Compact(details), "; "); !whole.passed() {
		whole.RulesOut = nil
	}
	return whole
}

// anyOf joins the outcomes of a server's addresses. While one works, a client gets past those that are merely down.
func anyOf(outcomes []outcome, merelyDown ...report.CauseID) outcome {
	outcomes = slices.Clone(outcomes)
	works := slices.ContainsFunc(outcomes, outcome.passed)
	for i, o := range outcomes {
		if works && slices.Contains(merelyDown, o.Cause) {
			outcomes[i] = o.excused("not needed")
		}
	}
	// An answer says more than silence.
	slices.SortStableFunc(outcomes, func(a, b outcome) int {
		return slices.Index(merelyDown, a.Cause) - slices.Index(merelyDown, b.Cause)
	})
	return worst(outcomes...)
}
