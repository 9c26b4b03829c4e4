package verdict

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
	"nodediag/pkg/report"
)

// maxQuotedLoops keeps a node on which every package fails from quoting each.
const maxQuotedLoops = 2

// finding words a fault for this node.
func (j *judge) finding(f *fault) report.Finding {
	out := report.Finding{ID: f.cause.ID, Title: f.cause.Title, Role: f.role, Count: max(f.restarts, 1), Subject: f.subject}
	out.First, _, out.Last = f.span()
	// One round prints several lines, and fails several tasks: the largest tally is the number of rounds.
	for _, tally := range f.allTallies() {
		out.Count = max(out.Count, tally.Count)
	}
	if f.explainedBy != nil {
		out.ExplainedBy = f.explainedBy.cause.ID
	}
	loops := slices.Clone(f.loops)
	slices.SortStableFunc(loops, func(a, b *timeline.Loop) int { return cmp.Or(j.weight(b)-j.weight(a), b.Count-a.Count) })
	unit := f.subject
	var quotes []timeline.Line
	for i, loop := range loops {
		repeatsEarlier := slices.ContainsFunc(loops[:i], func(l *timeline.Loop) bool { return l.Rule == loop.Rule && l.Task == loop.Task })
		if len(quotes) < maxQuotedLoops && !repeatsEarlier {
			quotes = append(quotes, loop.Last)
		}
		unit = cmp.Or(unit, loop.Unit, loop.Last.Unit)
		out.Subject = cmp.Or(out.Subject, loop.Unit, loop.Task)
	}
	if len(loops) > 0 && loops[0].Component != nil {
		out.Subject = cmp.Or(out.Subject, loops[0].Component.Name)
		if unit == "" && len(loops[0].Component.Units) > 0 {
			unit = loops[0].Component.UnitFor(loops[0].Last.Identifier)
		}
	}
	for _, line := range slices.Concat(quotes, f.quotes, j.regionLookupFirstCall(f)) {
		evidence := report.Evidence{Source: cmp.Or(line.Unit, line.Identifier, line.Source), Text: line.Message()}
		if !slices.Contains(out.Evidence, evidence) {
			out.Evidence = append(out.Evidence, evidence)
		}
	}
	out.Evidence = append(out.Evidence, f.observed...)
	subject := j.adviceSubject(f.cause, out.Evidence, unit)
	out.Explanation, out.Fix = j.Catalog.Explanation(f.cause, subject), j.Catalog.Fix(f.cause, subject)
	return out
}

// weight puts the loop that says most first.
func (j *judge) weight(l *timeline.Loop) int {
	switch {
	case l.Rule == nil:
		return 1
	case l.Rule.Hint:
		return 0
	}
	return l.Rule.Priority
}

// regionLookupFirstCall quotes the first of the two denied calls, which nodeup logs as mere information.
func (j *judge) regionLookupFirstCall(f *fault) []timeline.Line {
	if line := j.Timeline.Mark("bucket-lookup-fell-back"); line != nil && f.cause.ID == "statestore.region-lookup-denied" {
		return []timeline.Line{*line}
	}
	return nil
}

func (j *judge) adviceSubject(cause *catalog.Cause, evidence []report.Evidence, unit string) catalog.Subject {
	subject := Subject(j.Facts, j.Name)
	subject.Values["unit"] = unit
	texts := make([]string, len(evidence))
	for i, e := range evidence {
		// A secret that was cut out of its context could no longer be told from any other word.
		texts[i] = j.Secrets.Remove(e.Text)
	}
	captured := cause.Captures(texts)
	maps.DeleteFunc(captured, func(name, value string) bool { return value == "" || subject.Values[name] != "" })
	maps.Copy(subject.Values, captured)
	return subject
}

// Subject returns the values that advice takes from a node's facts.
func Subject(facts report.Facts, name string) catalog.Subject {
	_, location, _ := strings.Cut(facts.StateStore, "://")
	bucket, _, _ := strings.Cut(location, "/")
	partition := "aws"
	switch {
	case strings.HasPrefix(facts.Region, "cn-"):
		partition = "aws-cn"
	case strings.HasPrefix(facts.Region, "us-gov-"):
		partition = "aws-us-gov"
	}
	values := map[string]string{
		"cluster": facts.Cluster, "bucket": bucket, "ig": facts.InstanceGroup, "instance_id": facts.InstanceID,
		"iam_role": facts.IAMRole, "partition": partition, "version": facts.KopsVersion,
	}
	// A host's name is its Node's only when it is the instance id or the full private name.
	if strings.HasPrefix(name, "i-") && !strings.Contains(name, ".") || strings.HasPrefix(name, "ip-") && strings.HasSuffix(name, ".internal") {
		values["node"] = name
	}
	return catalog.Subject{Facts: facts, Values: values}
}
