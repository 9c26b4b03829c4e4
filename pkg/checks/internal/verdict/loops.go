package verdict

import (
	"slices"

	"nodediag/pkg/checks/internal/catalog"
	"nodediag/pkg/checks/internal/timeline"
)

// addLoops makes a fault of each cause that the log shows.
func (j *judge) addLoops() {
	j.loops = placeSiteCauses(slices.DeleteFunc(slices.Clone(j.Log.Loops), j.isNoise))
	ended := map[*timeline.Loop]string{}
	// Some loops are ended by others that still turn, so the table is read again once those are known.
	for range 2 {
		for _, loop := range j.loops {
			if ended[loop] == "" {
				ended[loop] = firstThatHolds(j, endings, loop)
			}
		}
		j.turning = slices.DeleteFunc(slices.Clone(j.loops), func(l *timeline.Loop) bool { return ended[l] != "" })
	}
	for _, loop := range j.turning {
		if j.countsAsFault(loop) {
			f := j.activate(loop.Cause)
			f.loops = append(f.loops, loop)
		} else if !j.isInstaller(loop) {
			j.leads = append(j.leads, loop)
		}
	}
	for _, f := range j.faults {
		j.weigh(f)
	}
	for _, loop := range j.loops {
		if ended[loop] != "" && !j.lacksSupport(loop) && !j.isInstaller(loop) && !j.isActive(loop.Cause) {
			f := j.faultFor(loop.Cause)
			f.loops = append(f.loops, loop)
			f.because(ended[loop])
		}
	}
}

// weigh makes a fault a warning if each of its loops is only that.
func (j *judge) weigh(f *fault) {
	var reasons []string
	f.warningOnly = f.allLoops(func(l *timeline.Loop) bool {
		why := firstThatHolds(j, warnings, l)
		reasons = append(reasons, why)
		return why != ""
	})
	for _, why := range reasons {
		f.because(when(f.warningOnly, why))
	}
}

// placeSiteCauses gives each of a site's causes its place in the boot, by its latest loop.
func placeSiteCauses(loops []*timeline.Loop) []*timeline.Loop {
	placed := map[*catalog.Cause]*catalog.Cause{}
	for i, loop := range slices.Backward(loops) {
		if !loop.Cause.Site {
			continue
		}
		if placed[loop.Cause] == nil {
			placed[loop.Cause] = loop.Cause.Placed(loop.StandsFor, loop.Component)
		}
		loops[i] = new(*loop)
		loops[i].Cause = placed[loop.Cause]
	}
	return loops
}

func (j *judge) isNoise(loop *timeline.Loop) bool {
	return loop.Rule != nil && !loop.StopsNodeup() && j.hasPassed(loop.Rule.HarmlessWith.Mark)
}

// hasPassed reports whether this boot has got past a mark, even if the line that said so has rotated away.
func (j *judge) hasPassed(mark *catalog.Mark) bool {
	if mark == nil {
		return false
	}
	implier := j.Catalog.Component(mark.ImpliedBy)
	return j.Log.Mark(mark).Seen() || implier != nil && (j.Log.LastFrom(implier, "").Seen() || j.Ready == Ready)
}

// isInstaller reports whether the loop is the installer's complaint that nodeup failed, which is only an echo.
func (j *judge) isInstaller(loop *timeline.Loop) bool {
	return loop.Unit == j.nodeupUnit() && loop.Rule == nil
}

func (j *judge) lacksSupport(loop *timeline.Loop) bool {
	return loop.Rule != nil && loop.Rule.NeedsSupport && !j.hasPassed(loop.Rule.ConfirmedBy.Mark)
}

// countsAsFault reports whether a loop counts, given the others that still turn.
func (j *judge) countsAsFault(loop *timeline.Loop) bool {
	nodeup := j.known.Nodeup
	switch {
	case j.isInstaller(loop):
		return !slices.ContainsFunc(j.turning, func(l *timeline.Loop) bool { return l.Component == nodeup && !j.isInstaller(l) && !j.lacksSupport(l) })
	case j.lacksSupport(loop):
		return slices.ContainsFunc(j.turning, func(l *timeline.Loop) bool {
			explains := loop.Cause.ExplainsDirectly(l.Cause) && loop.Component != nodeup || loop.Cause.CanExplain(l.Cause) && l.Component == loop.Component
			return (l.Cause == loop.Cause || explains) && !j.lacksSupport(l)
		})
	}
	return true
}

// failing returns the program that a loop shows to fail, which is its writer unless that only tells of it.
func failing(l *timeline.Loop) (*catalog.Component, string) {
	if l.About != nil {
		return l.About, l.AboutProgram
	}
	return l.Component, l.Program
}

func sameProgramFails(a, b *timeline.Loop) bool {
	component, program := failing(a)
	otherComponent, otherProgram := failing(b)
	return component != nil && component == otherComponent && timeline.SameProgram(program, otherProgram)
}
