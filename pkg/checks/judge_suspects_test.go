package checks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nodediag/internal/testkit"
	"nodediag/pkg/report"
)

// suspectsOf lists the suspects as "text x2, text x1".
func suspectsOf(node report.Node) string {
	var all []string
	for _, s := range node.Suspects {
		all = append(all, fmt.Sprintf("%s x%d", s.Text, s.Count))
	}
	return strings.Join(all, ", ")
}

// says logs one line of a program, a second later. Level is klog's letter.
func says(b *testkit.Boot, program, level, text string) *testkit.Boot {
	return b.Wait(second).Klog(program, 1930, level+" x.go", text)
}

const (
	appPod      = "/var/log/pods/shop_cart-7d9f_1/cart/0.log"
	journalFull = "Failed to create new system journal: No space left on device"
)

// amidNoise adds what is louder than any fault: other daemons, an application's pod, and errors that every start has.
func amidNoise(b *testkit.Boot) scene {
	b.Repeat(20, func(b *testkit.Boot) {
		b.Noise().Klog("metrics", 702, "F main.go", "the exporter is ruined").Kubelet("E kubelet.go", "invalid capacity 0 on image filesystem")
		b.Kubelet("E pod_workers.go", `"Error syncing pod, skipping" err="the cart has no wheels" pod="shop/cart-7d9f"`)
	})
	return savedLog(b).and(appPod, strings.Repeat("2024-03-12T09:01:00Z stderr F panic: the cart has no wheels\n", 20))
}

func TestWhichLinesAreSuspects(t *testing.T) {
	plain := func(text string) scene { return savedLog(finishedLog().Say("kubelet.service", "kubelet", 1930, text)) }
	rulings{
		{"unknown words amid louder noise", amidNoise(says(finishedLog(), "kubelet", "E", bentWidget)), bentWidget + " x1"},
		{"the noise alone", amidNoise(finishedLog()), ""},
		{"a warning", savedLog(says(finishedLog(), "kubelet", "W", bentWidget)), bentWidget + " x1"},
		{"not information", savedLog(says(finishedLog(), "kubelet", "I", bentWidget)), ""},
		{"with no level, words that complain", plain("could not oil the widget"), "could not oil the widget x1"},
		{"and not others", plain("oiling the widget"), ""},
		{"a line that a rule knows", savedLog(says(finishedLog(), "kubelet", "E", swapOn)), ""},
		{"a death that a rule knows", savedLog(dies(finishedLog(), 1, "kubelet", swapOn)), ""},
		{"an error of nodeup's that none does", savedLog(begunLog().FailEarly(2, bentWidget)), "got error running nodeup (will retry in 30s): " + bentWidget + " x2"},
		{"last words", savedLog(dies(finishedLog(), 2, "kubelet", bentWidget)), bentWidget + " x2"},
		{"beside a known cause", savedLog(says(says(finishedLog(), "kubelet", "E", swapOn), "containerd", "E", bentWidget)), bentWidget + " x1"},
		{"last words that systemd confirms", savedLog(finishedLog().Crashes(2, "kubelet", "F x.go] "+bentWidget)), bentWidget + " x2"},
		{"last words of which a rule knows only the envelope", savedLog(dies(finishedLog(), 1, "kubelet", "failed to run Kubelet: odd")), "failed to run Kubelet: odd x1"},
		{"not a death by a known symptom", savedLog(dies(finishedLog(), 1, "kubelet", testkit.NoCNI)), ""},
		{"not kubelet's back-off", savedLog(backOff(finishedLog(), scheduler)), ""},
		{"not a death that says what is missing", savedLog(dies(finishedLog(), 1, "kubelet", `exec: "/go-runner": no such file or directory`)), ""},
		{"a hint that nothing backs", savedLog(finishedLog().Say("", "systemd-journald", 300, journalFull)), journalFull + " x1"},
		{"the few lines that someone picked", pasted("the widget is idle", "the widget is idle", "the widget is idle"), "the widget is idle x3"},
		{"not beside a cause", pasted("the widget is idle", swapOn), ""},
		{"not the installer's echo", savedLog(blankLog().FailTask(1, "Service/"+nodeupUnit, "error doing systemd restart")), ""},
		{"nor beside nodeup's own error", savedLog(blankLog().FailEarly(1, noAsset).FailTask(1, "Service/"+nodeupUnit, "error doing systemd restart")), ""},
		{"none on a healthy node", savedLog(joinedLog().Loop(30, second, "kubelet", bentWidget)), ""},
		{"repeats fold, whatever their numbers", savedLog(says(says(finishedLog(), "kubelet", "E", "widget 17 is bent"), "kubelet", "E", "widget 2048 is bent")), "widget 2048 is bent x2"},
		{"two programs' same words stand once", savedLog(says(says(finishedLog(), "kubelet", "E", bentWidget), "containerd", "E", bentWidget)), bentWidget + " x1"},
	}.show(t, suspectsOf)
}

func TestASuspectDecidesNoStatus(t *testing.T) {
	rulings{
		{"before the join", amidNoise(finishedLog().Loop(200, 10*second, "kubelet", bentWidget)), "unknown"},
		{"while it boots", liveNode(finishedLog().Loop(5, second, "kubelet", bentWidget)), "starting"},
		{"after it", amidNoise(joinedLog().Loop(200, 10*second, "kubelet", bentWidget)), "healthy"},
	}.hold(t)
}

func TestAnErrorThatIsOverIsNoSuspect(t *testing.T) {
	const stands, scriptError = bentWidget + " x1", "could not oil the widget"
	by := func(b *testkit.Boot, program string) *testkit.Boot { return says(b, program, "E", bentWidget) }
	ready := func() *testkit.Boot { return blankLog().Ready() }
	rulings{
		{"a reboot", savedLog(by(finishedLog(), "kubelet").Reboot().Noise()), ""},
		{"Ready after it", savedLog(by(blankLog(), "kubelet").Ready()), ""},
		{"Ready before it", savedLog(by(ready(), "kubelet")), stands},
		{"Ready, and its writer goes on for 9 minutes", savedLog(by(ready(), "kubelet").Info(9*minute, "kubelet", "syncing")), stands},
		{"for 11", savedLog(by(ready(), "kubelet").Info(11*minute, "kubelet", "syncing")), ""},
		{"not Ready, and it goes on for an hour", savedLog(by(finishedLog(), "kubelet").Info(time.Hour, "kubelet", "syncing")), stands},
		{"nodeup's, and it finished", savedLog(by(begunLog(), "nodeup").Finish()), ""},
		{"it got further", savedLog(by(begunLog(), "nodeup").Round(1).Round(2)), ""},
		{"it has only begun a round, on a Ready node", savedLog(by(begunLog(), "nodeup").Round(1).Ready()), stands},
		{"the script's", savedLog(blankLog().Script(scriptError).Ready()), scriptError + " x1"},
		{"and nodeup ran", savedLog(blankLog().Script(scriptError).Round(1)), ""},
		{"and it ended", savedLog(blankLog().Script(scriptError).Script(scriptEnded)), ""},
	}.show(t, suspectsOf)
}

// The boot's order settles a tie, so in each row that has "second" first, one sign has put it there.
func TestWhatMakesASuspectLikelier(t *testing.T) {
	const asLogged, reversed = "first second", "second first"
	then := func(first, program, level, text string) *testkit.Boot {
		return says(says(finishedLog(), "containerd", first, "first"), program, level, text)
	}
	loud := func() *testkit.Boot { return finishedLog().Loop(5, second, "kubelet", "first: permission denied") }
	unleveled := func(b *testkit.Boot, program string) *testkit.Boot {
		return b.Wait(second).Say("", program, 7, "second could not be done")
	}
	other := func() *testkit.Boot { return says(finishedLog(), "etcd", "E", "first") }
	rulings{
		{"nothing", savedLog(then("E", "containerd", "E", "second")), asLogged},
		{"an error over a warning", savedLog(then("W", "containerd", "E", "second")), reversed},
		{"no level over a warning", savedLog(unleveled(says(finishedLog(), "containerd", "W", "first"), "containerd")), reversed},
		{"but not over an error", savedLog(unleveled(says(finishedLog(), "containerd", "E", "first"), "containerd")), asLogged},
		{"a well-known reason", savedLog(then("E", "containerd", "E", "second: permission denied")), reversed},
		{"a warning over information", savedLog(says(says(finishedLog(), "containerd", "I", "first failed: permission denied"), "containerd", "W", "second: permission denied")), reversed},
		{"repeats", savedLog(says(then("E", "containerd", "E", "second"), "containerd", "E", "second")), reversed},
		{"it is at the end of its writer's log", savedLog(says(says(finishedLog(), "containerd", "E", "first").Wait(minute), "containerd", "E", "second")), reversed},
		{"each is at the end of its own", savedLog(says(other().Wait(minute), "containerd", "E", "second")), asLogged},
		{"of no known writer, at the end of the log", savedLog(blankLog().Say("", "", 0, "error: first").Wait(minute).Say("", "", 0, "error: second")), reversed},
		{"a death over the loudest error", savedLog(says(loud(), "containerd", "F", "second")), reversed},
		{"what stops nodeup too", savedLog(loud().FailEarly(1, "second")), reversed},
		{"what a unit printed before it failed", savedLog(loud().Crashes(2, "containerd", "E x.go] second")), reversed},
		{"not once it has stayed up", savedLog(other().Crashes(2, "containerd", "E x.go] second").Info(5*minute, "containerd", "serving")), asLogged},
		{"nor what it printed earlier", savedLog(loud().Crashes(2, "containerd", "E x.go] second", "E x.go] odd")), asLogged},
		{"a container's last line, with no level", savedLog(unleveled(other(), "kube-scheduler")), reversed},
		{"not one that it went on after", savedLog(unleveled(other(), "kube-scheduler").Info(second, "kube-scheduler", "serving")), asLogged},
		{"not one with a level", savedLog(says(other(), "kube-scheduler", "E", "second")), asLogged},
		{"after nodeup, kubelet's", savedLog(then("E", "kubelet", "E", "second")), reversed},
		{"with no log of nodeup too", savedLog(says(says(blankLog(), "containerd", "E", "first"), "kubelet", "E", "second")), reversed},
		{"while nodeup runs, its own", savedLog(says(says(begunLog(), "kubelet", "E", "first"), "nodeup", "E", "second")), reversed},
		{"of the stage that the cause stops", savedLog(says(says(finishedLog(), "kubelet", "E", "first"), "kube-scheduler", "E", "second").Loop(1, second, "etcd", noQuorum)), reversed},
		{"of a program that would explain the cause", savedLog(says(says(finishedLog(), "calico-node", "E", "first"), "containerd", "E", "second").Loop(1, second, "kubelet", noAPI)), reversed},
		{"of the pod that kubelet tells of", savedLog(backOff(says(other(), "kube-scheduler", "E", "second"), "kube-scheduler")), reversed},
	}.show(t, func(node report.Node) string {
		var order []string
		for _, s := range node.Suspects {
			for _, word := range []string{"first", "second"} {
				if strings.Contains(s.Text, word) {
					order = append(order, word)
				}
			}
		}
		return strings.Join(order, " ")
	})
}

func TestAnEchoOfASuspectGoesLast(t *testing.T) {
	const inner = ` err="the spring is much too loose"`
	three := func(second string) scene {
		return savedLog(says(says(says(finishedLog(), "kubelet", "E", "winding"+inner), "kubelet", "E", second), "kubelet", "E", bentWidget))
	}
	rulings{
		{"the same inner error", three("ticking" + inner), "winding" + inner + " x1, " + bentWidget + " x1, ticking" + inner + " x1"},
		{"another", three("ticking: stuck"), "winding" + inner + " x1, ticking: stuck x1, " + bentWidget + " x1"},
	}.show(t, suspectsOf)
}

func TestTenSuspectsAreKeptTheLikeliestFirst(t *testing.T) {
	t.Parallel()
	b := finishedLog()
	for _, part := range widgetParts {
		says(b, "kubelet", "E", "the "+part+" is bent"+` err="the spring is much too loose"`)
	}
	node := savedLog(dies(b, 2, "containerd", bentWidget)).judge(t)
	if len(node.Suspects) != 10 || node.Suspects[0].Text != bentWidget {
		t.Errorf("got %s", suspectsOf(node))
	}
}

func TestASuspectSaysWhenAndWhereToLook(t *testing.T) {
	hook := func(name string) scene { return savedLog(begunLog().FailHook(name, "could not oil the widget")) }
	rulings{
		{"a unit's", savedLog(finishedLog().Loop(3, minute, "kubelet", bentWidget)), "kubelet.service 09:01 09:03; journalctl -u kubelet"},
		{"a static pod's", savedLog(says(finishedLog(), "kube-scheduler", "E", bentWidget)), "/var/log/kube-scheduler.log; !journalctl"},
		{"a hook's", hook("tune"), "journalctl -u tune.service"},
		{"a hook whose name is no word for a shell", hook("a`id`"), "journalctl -b; !-u a"},
		{"of no known writer", pasted("error: " + bentWidget), "journalctl -b"},
	}.say(t, func(node report.Node) string {
		if len(node.Suspects) == 0 {
			return "none"
		}
		s := node.Suspects[0]
		return s.Source + " " + clockOf(s.First, s.Last) + " " + s.Next
	})
}
