package catalog

import (
	"regexp"
	"sync"
)

const storeURL = `(?:s3|gs|do|hos|scw|swift|azureblob|linode)://`

var (
	commonCaptures = lazily(
		`(?P<object>`+storeURL+`(?P<bucket>[\w.-]+)[\w./@=+-]*\w)`,
		storeURL+`[\w./-]+/(?P<cluster>[a-z0-9-]+\.[a-z0-9.-]+)/(?:cluster[.-]|config\b|igconfig/|pki/|addons/|instancegroup/|secrets/|manifests/|backups/)`,
		`(?:\b(?:kops-controller|api|etcd-[\w-]+)\.internal\.|KubernetesCluster=|kubernetes\.io/cluster/)(?P<cluster>[a-z0-9][a-z0-9.-]*\.[a-z]+)\b`,
		// A long role's name is cut, and then ends in a dash and a hash.
		`assumed-role/(?:(?P<caller_role>nodes|masters|apiservers)|[\w-]+\.[\w-]+\.sa)\.(?P<cluster>[a-z0-9.-]+\.[a-z]+)/`,
		`assumed-role/(?P<iam_role>[\w.+=,@-]+)`,
		`\barn:(?P<partition>aws[a-z-]*):`,
		`to perform: (?P<action>[\w-]+:\w+)(?: on resource: \\?"?(?P<resource>arn:[\w.:/=+@-]*\w))?`,
		`does not have (?P<action>[a-z]+\.[\w.]+) access|Required '(?P<action>[a-z]+\.[\w.]+)' permission|perform action '(?P<action>[\w./]+)'`,
		`proxyconnect tcp: dial tcp (?P<proxy>[\w.-]+:\d+)`,
		`(?:fetch of|response from|downloaded from|Get|Head|Post|Put|fetch) \\*"?(?P<url>https?://(?P<host>[\w.-]+\w)(?::\d+)?(?:/[\w./%+@-]*)?)(?:[\\"?,\s]|:\s|$)`,
		`https?://(?:[^\s/"]*@)?(?P<server>(?P<host>[\w-]+\.[\w.-]*\w)(?::\d+)?)(?:[/\\"\s]|$)`,
		`(?:lookup|resolve host:|resolving|connect to) '?(?P<host>[\w-]+\.[\w.-]*\w)`,
		`dial tcp (?P<address>[\d.]+:(?P<tcp_port>\d+))`,
		`CrashLoopBackOff.* pod=\\?"(?P<namespace>[a-z0-9-]+)/(?P<pod>[a-z0-9.-]+)`,
	)
	ownCaptures = lazily(
		`/igconfig/(?P<own_role>[a-z-]+)/(?P<ig>[\w.-]+)/|/instancegroup/(?P<ig>[\w.-]*\w)`,
		`/kops/(?:releases/download/v)?(?P<version>1\.\d+\.\d+(?:-\w+\.\d+)?)/`,
		`assumed-role/[^/ ]+/(?P<instance_id>i-[0-9a-f]{8,17})\b|\binstance (?P<instance_id>i-[0-9a-f]{8,17}) was launched`,
		`error finding instance (?P<instance_id>i-[0-9a-f]{8,17})\b|\bnode \\*"(?P<instance_id>i-[0-9a-f]{8,17})\\*" is not allowed`,
		`\bnode=\\?"(?P<node>[a-z0-9.-]+)\\?"`,
		`assumed-role/(?P<own_role>nodes|masters|apiservers)\.|Kill(?:ed)? process \d+ \((?P<own_role>etcd|etcd-manager|kube-apiserver)\)`,
	)
)

// lazily is lazyre.New for a list.
func lazily(expressions ...string) func() []*regexp.Regexp {
	return sync.OnceValue(func() (compiled []*regexp.Regexp) {
		for _, expression := range expressions {
			compiled = append(compiled, regexp.MustCompile(expression))
		}
		return compiled
	})
}
