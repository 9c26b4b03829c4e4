package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"nodediag/internal/kopsversion"
	"nodediag/internal/render"
	"nodediag/pkg/report"
)

// written is a fix for one situation.
type written struct {
	Situation
	cause       *Cause
	explanation string
	steps       []string
}

// everyFix writes each cause's fix for every version, role and cloud, and for evidence that takes each of its branches.
func everyFix(t *testing.T, check func(written)) {
	c := load(t)
	var nodes []report.Facts
	for _, version := range []string{"", "1.8.0", "1.18.3", "1.21.1", "1.30.1", "1.36.2", "1.37.0"} {
		for _, role := range []report.NodeRole{"", report.Worker, report.ControlPlane} {
			for _, cloud := range []string{"", "aws", "gce", "azure", "openstack"} {
				nodes = append(nodes, report.Facts{KopsVersion: version, Role: role, Cloud: cloud})
			}
		}
	}
	write := func(cause *Cause, n int, evidence ...string) {
		s := Situation{Facts: nodes[n%len(nodes)], Evidence: evidence, Registered: n%4 == 0, Component: []string{"nodeup", ""}[n/2%2]}
		explanation, steps := c.Advise(cause, s)
		check(written{s, cause, explanation, steps})
	}
	for _, cause := range c.Causes {
		for n := range nodes {
			write(cause, n, "it failed")
		}
		for n := range 8 {
			write(cause, n*13)
		}
		for i, evidence := range evidenceFor(c, cause) {
			for n := range 8 {
				write(cause, i+n*13, evidence)
			}
		}
	}
}

func evidenceFor(c *Catalog, cause *Cause) (texts []string) {
	for _, rule := range cause.Rules {
		texts = append(texts, rule.Samples[:min(len(rule.Samples), 1)]...)
	}
	for steps := flatten(c.adviceOf(cause).Fix); len(steps) > 0; steps = steps[1:] {
		steps = append(steps, flatten(c.steps[strings.TrimPrefix(steps[0].Do, "@")])...)
		if when := steps[0].When; when != "" {
			texts = append(texts, rapid.StringMatching(strings.NewReplacer("^", "", `\b`, " ", "[^", "[").Replace(when)).Example(1))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func matches(expression string) func(string) bool { return regexp.MustCompile(expression).MatchString }

var (
	saysWhere      = matches(`(?i)\b(on|from) (your workstation|(this|each|a|the) ([\w-]+ )?node)`)
	bareVariable   = matches(`\$[A-Z_]{3,}|\$\{\w+\}`)
	shellsOwnName  = matches(`\$\{(PATH|HOST|HOSTNAME|USER|HOME|NAME|VERSION):`)
	leftOver       = matches(`(^|[^%])\{[a-z_]+( or [^}]*)?\}|^(\([^)]*\) )?@`)
	inlineCommand  = matches(`\b(kops (edit|get|update|delete|create|rolling-update|validate)|kubectl (-n|get|delete|logs)|sudo|journalctl -|aws (ec2|s3)) `)
	changesAtOnce  = matches(`^kops .*--yes|^kubectl .*rollout restart|keypairs all`)
	awsWords       = matches(`\bAWS\b|\baws |\bEC2\b|\bIAM role|\bVPC endpoint|Route 53|CloudTrail|arn:|additionalPolicies|launch template|\bEBS\b`)
	checksTheFix   = matches(`check that it worked|kops validate cluster`)
	nodeupGivesUp  = matches(`stops after ten minutes|given up|long sleep`)
	namesNoCluster = matches(`^kops `)
)

// stepRules are the rules that each step keeps. A rule returns whether the step breaks it.
var stepRules = map[string]func(step, prose string, commands []string) bool{
	"says where its commands run":         func(_, prose string, commands []string) bool { return commands != nil && !saysWhere(prose) },
	"has no command inside its prose":     func(_, prose string, _ []string) bool { return inlineCommand(prose) },
	"has no unknown value inside prose":   func(_, prose string, _ []string) bool { return strings.Contains(prose, ":?}") },
	"guards every variable":               func(step, _ string, _ []string) bool { return bareVariable(step) || shellsOwnName(step) },
	"leaves no placeholder":               func(step, _ string, _ []string) bool { return leftOver(step) },
	"previews, with a command that works": func(_, _ string, commands []string) bool { return slices.ContainsFunc(commands, changesAtOnce) },
	"names the cluster": func(_, _ string, commands []string) bool {
		return slices.ContainsFunc(commands, func(c string) bool {
			return namesNoCluster(c) && !strings.Contains(c, "CLUSTER:?") && !strings.Contains(c, ".")
		})
	},
	"rolls one group, after a warning if it doesn't drain": func(step, _ string, commands []string) bool {
		return slices.ContainsFunc(commands, func(c string) bool {
			before, _, _ := strings.Cut(step, c)
			return strings.Contains(c, "rolling-update") &&
				(strings.Count(c, "--instance-group ") != 1 || strings.Contains(c, "--cloudonly") && !strings.Contains(before, "Downtime"))
		})
	},
	"applies with a stated version, and with Terraform": func(step, prose string, commands []string) bool {
		return slices.ContainsFunc(commands, func(c string) bool { return strings.HasPrefix(c, "kops update") && !strings.Contains(c, "--phase") }) &&
			(!strings.Contains(step, "--target terraform") || !strings.Contains(prose, "with ") || strings.Contains(prose, "last applied"))
	},
	"names iam.profile beside additionalPolicies": func(step, _ string, _ []string) bool {
		return strings.Contains(step, "additionalPolicies") && !strings.Contains(step, "iam.profile")
	},
}

// kopsSince has the release that brought each command and flag that advice may use.
var kopsSince = map[string]map[string]string{
	"edit cluster": {"": "1.8"}, "edit ig": {"": "1.8"}, "get instancegroups": {"": "1.8"}, "get secrets": {"": "1.8"},
	"validate cluster": {"": "1.8"}, "create secret": {"": "1.8"},
	"update cluster":         {"": "1.8", "--target": "1.8", "--out": "1.8", "--phase": "1.8"},
	"rolling-update cluster": {"": "1.8", "--instance-group": "1.8", "--cloudonly": "1.8", "--force": "1.8"},
	"delete instance":        {"": "1.19", "--cloudonly": "1.19"}, "get instances": {"": "1.19"},
	"get assets": {"": "1.22"}, "get keypairs": {"": "1.22"}, "reconcile cluster": {"": "1.31"},
}

// lacks returns what of a kops command the version doesn't have. Where the version is unknown, the step must name the first that has it.
func lacks(version, step, command string) string {
	words := strings.Fields(command)
	if words[0] != "kops" {
		return ""
	}
	for _, word := range append([]string{""}, words...) {
		if word != "" && (!strings.HasPrefix(word, "--") || word == "--name") {
			continue
		}
		since, v := kopsSince[words[1]+" "+words[2]][word], kopsversion.Parse(version)
		if since == "" || v.Known() && !v.Within(since, "") || !v.Known() && since != "1.8" && !strings.Contains(step, "kOps "+since+" or later") ||
			word == "--phase" && v.Within("1.22", "") {
			return cmp.Or(word, command)
		}
	}
	return ""
}

func faultsOfStep(version, step string) (faults []string) {
	var prose string
	var commands []string
	for _, block := range render.Blocks(step) {
		switch block.Language {
		case render.Sentences:
			prose += block.Text + "\n"
		case render.Shell:
			commands = append(commands, block.Text)
			if missing := lacks(version, step, block.Text); missing != "" {
				faults = append(faults, fmt.Sprintf("kOps %q has %s", version, missing))
			}
		default:
			var document struct {
				Spec *struct {
					Policies map[string]string `yaml:"additionalPolicies"`
				}
			}
			if err := yaml.Unmarshal([]byte(block.Text), &document); err != nil || document.Spec == nil {
				return append(faults, "shows a spec to merge")
			}
			for _, policy := range document.Spec.Policies {
				if !json.Valid([]byte(policy)) {
					faults = append(faults, "shows a policy that is JSON")
				}
			}
		}
	}
	for rule, breaks := range stepRules {
		if breaks(step, prose, commands) {
			faults = append(faults, rule)
		}
	}
	return faults
}

func faultsOfFix(w written) (faults []string) {
	all := strings.Join(w.steps, "\n")
	plain := slices.Equal(w.Evidence, []string{"it failed"})
	for rule, broken := range map[string]bool{
		"ends in a check":                  len(w.steps) < 2 || !checksTheFix(w.steps[len(w.steps)-1]),
		"is short enough for an outage":    w.Evidence != nil && len(w.steps) > 8,
		"speaks in its own cloud's terms":  plain && w.Facts.Cloud != "" && w.Facts.Cloud != "aws" && !awsOnly(w.cause) && awsWords(w.explanation+all),
		"leaves out other versions' steps": w.Facts.KopsVersion != "" && strings.Contains("\n"+all, "\n(kOps "),
		"knows that nodeup 1.37 goes on":   w.Facts.KopsVersion == "1.37.0" && nodeupGivesUp(all),
		"drains a node that has joined":    w.Registered && strings.Contains(all, "delete instance --cloudonly"),
		"has a whole explanation":          w.explanation == "" || leftOver(w.explanation) || strings.Contains(w.explanation, ":?}"),
	} {
		if broken {
			faults = append(faults, rule)
		}
	}
	return faults
}

func awsOnly(cause *Cause) bool {
	return cause.Group() == "cluster" || cause.ID == "statestore.region-lookup-denied" || cause.ID == "bootstrap.sts-rejected"
}

func TestEveryFixIsSafeToRunAsPrinted(t *testing.T) {
	seen := map[string]bool{}
	first := func(key ...any) bool {
		was := seen[fmt.Sprint(key...)]
		seen[fmt.Sprint(key...)] = true
		return !was
	}
	everyFix(t, func(w written) {
		for _, fault := range faultsOfFix(w) {
			if first(w.cause.ID, fault) {
				t.Errorf("%s for %+v, %q: want a fix that %s:\n%s\n%s", w.cause.ID, w.Facts, w.Evidence, fault, w.explanation, strings.Join(w.steps, "\n"))
			}
		}
		for _, step := range w.steps {
			if !first(w.Facts.KopsVersion, step) {
				continue
			}
			for _, fault := range faultsOfStep(w.Facts.KopsVersion, step) {
				if first(w.cause.ID, fault) {
					t.Errorf("%s: not true of this step: %s\n%s", w.cause.ID, fault, step)
				}
			}
		}
	})
}

func TestTheRulesCatchBadSteps(t *testing.T) {
	for _, step := range []string{
		"Run:\n  df -h",
		"On your workstation, run kops edit cluster a.example.",
		"On your workstation:\n  kops edit cluster $CLUSTER",
		"On this node:\n  findmnt -T \"${PATH:?}\"",
		"On your workstation:\n  kops validate cluster",
		"On your workstation:\n  kops get assets --name a.example",
		"On your workstation:\n  kops get secrets --name a.example --all",
		"On your workstation:\n  kops delete instance i-1 --name a.example --yes",
		"Downtime. On your workstation:\n  kops rolling-update cluster a.example --cloudonly",
		"On your workstation:\n  kops rolling-update cluster a.example --cloudonly --instance-group a",
		"On your workstation, with 1.21:\n  kops update cluster a.example",
		"Add it to spec.additionalPolicies.",
		"Merge:\n  kubelet:\n    failSwapOn: false",
		"Allow {action}.",
	} {
		if faultsOfStep("1.21.1", step) == nil {
			t.Errorf("no rule catches %q", step)
		}
	}
}

// givenValues come from a step's with, or from the operator.
var givenValues = strings.Fields("force path_needed ca_file control_plane_host controller_pod revision secret_file subnet_id")

func TestAdviceNamesOnlyWhatExists(t *testing.T) {
	c, valueUse := load(t), regexp.MustCompile(`(?:^|[^%])\{([a-z_]+)(?:}| or )`)
	for _, cause := range c.Causes {
		advice := c.adviceOf(cause)
		for _, expression := range advice.Capture {
			regexp.MustCompile(expression)
		}
		for steps := flatten(slices.Concat(advice.Notes, advice.Fix)); len(steps) > 0; steps = steps[1:] {
			for _, name := range valueUse.FindAllStringSubmatch(steps[0].Do, -1) {
				if !c.KnowsValue(cause, name[1]) && !slices.Contains(givenValues, name[1]) {
					t.Errorf("%s can never have {%s}", cause.ID, name[1])
				}
			}
			name, shared := strings.CutPrefix(steps[0].Do, "@")
			if shared && c.steps[name] == nil || steps[0].Cloud != "" && cloudByID(steps[0].Cloud).id == "" {
				t.Errorf("%s: %+v names nothing", cause.ID, steps[0])
			}
			steps = append(steps, flatten(c.steps[name])...)
		}
	}
}

func TestBuiltInAdviceIsOnlyForKnownCauses(t *testing.T) {
	c := load(t)
	for _, file := range adviceFiles() {
		for _, entry := range file.causes() {
			if cause := c.Cause(entry.ID); cause == nil || builtInAdvice(cause) != entry {
				t.Errorf("the advice for %s is never given", entry.ID)
			}
		}
	}
}
