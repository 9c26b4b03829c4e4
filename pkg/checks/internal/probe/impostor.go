package probe

import (
	"errors"
	"net/http"
	"strings"

	"nodediag/pkg/report"
)

// errImpostor is a reply that claims success, but isn't of the service's form.
var errImpostor = errors.New("not the service's answer: a proxy or a firewall may be answering in its place")

func isWebPage(body []byte) bool { return strings.HasPrefix(http.DetectContentType(body), "text/html") }

// impostor is the failure of a call that something else answered in the service's place, such as a proxy's block page.
func (s *session) impostor(otherwise report.CauseID, call string) outcome {
	if s.Config.Environment.ProxyURL() != "" {
		otherwise = "cloud.proxy-failed"
	}
	return fail(otherwise, "%s got status 200, but %v", call, errImpostor)
}
