// Package fakeaws stands in for the parts of EC2, Auto Scaling, S3 and Systems Manager that `nodediag cluster` reads.
// It is as awkward as AWS may be: pages are tiny and can be empty, and one unknown id fails a whole call.
package fakeaws

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Where the resources are, and the one key that is accepted.
const (
	Region    = "eu-west-1"
	Number    = "918273645546"
	AccessKey = "AKIAMADEUP0FORTESTS0"
)

// Account is what is served. Actions have IAM's names, and may be patterns such as "ec2:*".
type Account struct {
	Groups    []Group
	Instances []Instance
	// Objects are in the bucket "uploads", which is in BucketRegion if that is set.
	Objects      []Object
	BucketRegion string
	// PageSize is 2 unless it is set.
	PageSize int
	Deny     []string
	// Throttle says how many of an action's first calls are refused.
	Throttle map[string]int
	// Hang lists the actions that never answer.
	Hang []string
	// Realistic gives each call AWS's usual latency, and each action EC2's usual rate limit.
	Realistic bool

	mu    sync.Mutex
	calls []Call
	// fullAt is when each action's bucket of tokens will be full again.
	fullAt map[string]time.Time
}

// Call is a request that was made.
type Call struct {
	Action string
	Form   url.Values
	Body   string
}

// Calls returns the requests so far for the actions that match a pattern.
func (a *Account) Calls(pattern string) []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(a.calls), func(c Call) bool { return !matches(c.Action, pattern) })
}

func matches(text string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, text)
		return fits
	})
}

// Start serves until the test ends, and returns the URL.
func (a *Account) Start(t testing.TB) string {
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	return server.URL
}

type refusal struct {
	status int
	code   string
}

// The refusals, by service. Auto Scaling and STS have the ones under "".
var (
	denied    = map[string]refusal{"ec2": {403, "UnauthorizedOperation"}, "s3": {403, "AccessDenied"}, "ssm": {400, "AccessDeniedException"}, "": {403, "AccessDenied"}}
	throttled = map[string]refusal{"ec2": {503, "RequestLimitExceeded"}, "s3": {503, "SlowDown"}, "ssm": {400, "ThrottlingException"}, "": {400, "Throttling"}}
	badKey    = map[string]refusal{"ec2": {401, "AuthFailure"}, "s3": {403, "InvalidAccessKeyId"}, "": {403, "InvalidClientTokenId"}}
	served    = refusal{}
)

func (r refusal) write(w http.ResponseWriter, service string) {
	form := map[string]string{
		"ec2": "<Response><Errors><Error><Code>%s</Code><Message>No.</Message></Error></Errors></Response>",
		"s3":  "<Error><Code>%s</Code><Message>No.</Message></Error>",
		"ssm": `{"__type": "com.amazonaws.ssm#%s", "message": "No."}`,
	}[service]
	w.WriteHeader(r.status)
	fmt.Fprintf(w, cmp.Or(form, "<ErrorResponse><Error><Code>%s</Code><Message>No.</Message></Error></ErrorResponse>"), r.code)
}

var credential = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/([^/]+)/`)

func (a *Account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	signed := credential.FindStringSubmatch(r.Header.Get("Authorization"))
	if signed == nil {
		a.record(Call{Action: "unsigned:" + strings.ReplaceAll(r.URL.Path, "/", " ")})
		http.NotFound(w, r)
		return
	}
	key, region, service := signed[1], signed[2], signed[3]
	call := readCall(r, service)
	earlier := a.record(call)
	kind := func(of map[string]refusal) refusal { return cmp.Or(of[service], of[""]) }
	var answer string
	var outcome refusal
	switch {
	case key != AccessKey:
		outcome = kind(badKey)
	case earlier < a.Throttle[call.Action] || a.Realistic && !a.admit(call.Action):
		outcome = kind(throttled)
	case matches(call.Action, a.Deny...):
		outcome = kind(denied)
	case matches(call.Action, a.Hang...):
		<-r.Context().Done()
	case service == "s3" && region != cmp.Or(a.BucketRegion, Region):
		w.Header().Set("X-Amz-Bucket-Region", cmp.Or(a.BucketRegion, Region))
		outcome = refusal{301, "PermanentRedirect"}
	case service != "s3" && region != Region:
		answer, outcome = new(Account).answer(call)
	default:
		answer, outcome = a.answer(call)
	}
	if outcome != served {
		outcome.write(w, service)
		return
	}
	fmt.Fprint(w, answer)
}

func readCall(r *http.Request, service string) Call {
	body, _ := io.ReadAll(r.Body)
	call := Call{Body: string(body), Form: r.URL.Query()}
	switch {
	case service == "ssm":
		call.Action = "ssm:" + strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "AmazonSSM.")
	case service != "s3":
		call.Form, _ = url.ParseQuery(call.Body)
		call.Action = service + ":" + call.Form.Get("Action")
	case call.Form.Get("list-type") == "2":
		call.Action = "s3:ListBucket"
	default:
		call.Action = "s3:" + r.Method[:1] + strings.ToLower(r.Method[1:]) + "Object"
		call.Form.Set("key", strings.TrimPrefix(r.URL.Path, "/uploads/"))
	}
	return call
}

// record returns how many calls of the action came before.
func (a *Account) record(call Call) (earlier int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, c := range a.calls {
		if c.Action == call.Action {
			earlier++
		}
	}
	a.calls = append(a.calls, call)
	return earlier
}

// admit takes the time of a call, and a token if the action has one left.
func (a *Account) admit(action string) bool {
	const latency, burst, refill = 200 * time.Millisecond, 100, time.Second / 20
	defer time.Sleep(latency)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.fullAt == nil {
		a.fullAt = map[string]time.Time{}
	}
	owed := max(time.Until(a.fullAt[action]), 0) + refill
	if owed > burst*refill {
		return false
	}
	a.fullAt[action] = time.Now().Add(owed)
	return true
}

func (a *Account) answer(call Call) (string, refusal) {
	handler, known := map[string]func(Call) (string, refusal){
		"ec2:DescribeInstances": a.describeInstances, "ec2:DescribeInstanceStatus": a.describeStatus, "ec2:GetConsoleOutput": a.console,
		"autoscaling:DescribeAutoScalingGroups": a.describeGroups, "autoscaling:DescribeWarmPool": a.describeWarmPool,
		"autoscaling:DescribeScalingActivities": a.describeActivities, "s3:ListBucket": a.listObjects, "s3:GetObject": a.getObject,
		"ssm:DescribeInstanceInformation": a.describeAgents, "ssm:SendCommand": a.sendCommand, "ssm:GetCommandInvocation": a.invocation,
		"sts:GetCallerIdentity": func(Call) (string, refusal) { return result("GetCallerIdentity", leaf("Account", Number)), served },
	}[call.Action]
	if !known {
		return "", refusal{400, "InvalidAction"}
	}
	return handler(call)
}

// page renders one page of items, and returns the next one's token. An item that renders as "" is filtered out after paging.
func page[T any](a *Account, items []T, token string, render func(T) string) (rendered []string, next string) {
	start, _ := strconv.Atoi(strings.TrimPrefix(token, "+/="))
	end := min(start+cmp.Or(a.PageSize, 2), len(items))
	for _, item := range items[start:end] {
		if text := render(item); text != "" {
			rendered = append(rendered, text)
		}
	}
	if end < len(items) {
		next = "+/=" + strconv.Itoa(end)
	}
	return rendered, next
}

func element(name string, children ...string) string {
	return "<" + name + ">" + strings.Join(children, "") + "</" + name + ">"
}

// leaf is absent if its text is empty.
func leaf(name, text string) string {
	if text == "" {
		return ""
	}
	return element(name, html.EscapeString(text))
}

func result(action string, children ...string) string {
	return element(action+"Response", element(action+"Result", children...))
}

func ago(d time.Duration) string { return time.Now().Add(-d).UTC().Format("2006-01-02T15:04:05.000Z") }

func list(form url.Values, name string) (values []string) {
	for n := 1; form.Has(name + "." + strconv.Itoa(n)); n++ {
		values = append(values, form.Get(name+"."+strconv.Itoa(n)))
	}
	return values
}

func quoted(text string) string {
	data, _ := json.Marshal(text) // a string can't fail
	return string(data)
}
