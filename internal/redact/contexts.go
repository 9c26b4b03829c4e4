package redact

import (
	"strings"
)

const anyName = `([a-zA-Z0-9][\w.-]+)`

// contexts are the places where a name stands for what it is. An earlier one decides a name's kind.
var contexts = []struct {
	kind Kind
	pattern
}{
	{Cluster, newPattern(".internal.,kubernetes.io/cluster/,role/", `(?:\b(?:kops-controller|api)\.internal\.|kubernetes\.io/cluster/|role/(?:nodes|masters)\.)([a-z0-9][a-z0-9.-]+)`)},
	{Cluster, newPattern("/cluster,/igconfig/,/pki/,/addons/,/instancegroup/,/secrets/,/manifests/",
		`://[^/\s"]+/(?:[^\s"]*/)?([a-z0-9][a-z0-9.-]+)/(?:cluster\.spec|cluster-completed|igconfig/|pki/|addons/|instancegroup/|secrets/|manifests/)`)},
	{bucket, newPattern("s3:,s3a:,://s3,gs:,do:,hos:,scw:,swift:,azureblob:,linode:,bucket,storage.", `(?:\b(?:s3a?|gs|do|hos|scw|swift|azureblob|linode)://|[Bb]ucket "|bucket location for |GetBucketLocation on |`+
		`://s3[\w.-]*\.amazonaws\.com/|storage\.googleapis\.com/(?:(?:download/)?storage/v1/b/)?|/buckets/)([a-z0-9][a-z0-9._-]+)`)},
	{bucket, newPattern(".s3", `://([a-z0-9][a-z0-9.-]+?)\.s3[.-]`)},
	// The clouds' paths have a name after its type.
	{resource, newPattern("alias/,projects/,subscriptions/,tenants/,organizations/,groups/,managers/,templates/,networks/,rings/,zones/,/microsoft.",
		`(?i)\b(?:alias|projects|subscriptions|tenants|organizations|resourceGroups|instanceGroupManagers|instanceTemplates|subnetworks|keyRings|`+
			`(?:zones/[\w-]+/instances|global/networks)|providers/Microsoft\.\w+/\w+)/`+anyName)},
	{resource, newPattern("gce:,hcloud:,digitalocean:,openstack:,microsoftonline,://sqs.,oidc.eks.",
		`(?:\b(?:gce|hcloud|digitalocean)://|openstack://[\w-]*/|login\.microsoftonline\.com/|://sqs\.[\w.-]+/\d+/|/oidc\.eks\.[\w.-]+/id/)`+anyName)},
	{resource, newPattern("directory ,identifier ,distribution", `(?:\b(?:directory|identifier) ['"]?|\b[Dd]istribution[ /])([0-9a-f]{8}-[0-9a-f-]{27}|E[0-9A-Z]{12,13}\b)`)},
	{resource, newPattern("@", `(?:^|[\s"'<(=:])([a-zA-Z][\w.+-]+)@[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|[a-z]{2})\b(?:[^.]|\.?$|\.\s)`)},
	{owner, newPattern("ssm ,secretsmanager ", `\b(?:ssm|secretsmanager) .*--(?:names?|path|secret-id)[ =]["']?/?([\w-]+)/`)},
	{owner, newPattern("parameter,repository ", `(?:\b[Pp]arameter\w*:? ['"]?/|\b[Rr]epository (?:with name )?['"]?)([a-z][\w-]+)/`)},
	{resource, newPattern("with name ,--name", `(?:\b(?:role|user|profile|group|policy) with name ['"]?|\b(?:aws|gcloud|az|kops|eksctl) .*?--name[ =]["']?)([a-zA-Z]\w*-[\w-]+)(?:[\s"']|$)`)},
	{owner, newPattern("o=,dc=", `\b(?:O|DC|dc)=([A-Za-z][\w-]+)`)},
	{resource, newPattern("/v1/,/v2,/v3/", `/v\d(?:\.\d)?/(?:AUTH_)?([0-9a-f]{32})/`)},
	{owner, newPattern("cr.io/,pkg.dev/,quay.io/,docker.io/,://git,raw.git,.ecr.,git@", `(?:\bgit@[\w.-]+:|(?:\b(?:gcr\.io|pkg\.dev|ghcr\.io|quay\.io|docker\.io)|://git(?:hub|lab)\.com|raw\.githubusercontent\.com|\.ecr\.[\w-]+\.amazonaws\.com)/)`+
		`([a-z0-9][\w-]+)/`)},
	{Host, newPattern("://", `\b(?:https?|tcp|tls|socks5h?|ssh|s?ftp|nfs|ldaps?|rediss?|amqps?|nats|mysql|postgres(?:ql)?|mongodb)://(?:[^\s/]*@)?`+anyName+`(?:[\s"':/]|$)`)},
	{Host, newPattern("system:node:", `system:node:`+anyName)},
	{Host, newPattern("lookup ", `\blookup `+anyName+`(?::| on \S+:53)`)},
	{Host, newPattern("to resolve,t resolve,resolving,dial tcp,tcp(,unknown host,unknownhost,getaddrinfo,set-hostname", `(?i)(?:(?:not|n't|to) resolve (?:host(?:name)?|proxy|server)(?: address)?:? ['"]?|resolving '|(?:dial tcp |tcp\()|`+
		`unknown ?host(?:Exception)?:? |getaddrinfo E\w+ |set-hostname )`+anyName)},
	{Host, newPattern("connect to,connecting to,connection to", `(?i)connect(?:ing|ion)? to (?:host )?`+anyName+`(?: port |:\d| \(\d)`)},
	{Host, newPattern("not known,name resolution", anyName+`: (?:Name or service not known|Temporary failure in name resolution)`)},
	{Host, newPattern("ssh ,scp ,rsync ", `\b(?:ssh|scp|rsync) .*?[\w-]@`+anyName)},
	{Host, newPattern("mount,nfs,scp ,rsync ", `(?:^|\s)`+anyName+`:/(?:\w|\s|$)`)},
	{Host, newPattern("valid for ", `certificate is valid for ([\w.*, -]+, not [\w.-]+)`)},
	{Host, newPattern("search,domain", `(?m)^(?:search|domain)[ \t]+([a-z][\w.\t -]*)$`)},
	{Host, newPattern(".,::", `(?m)^(?:\d+\.\d+\.\d+\.\d+|[0-9a-f:]*::[0-9a-f:]*)[ \t]+([a-z][\w.\t -]*)$`)},
}

var (
	arnPattern = newPattern("arn:", `\barn:[\w-]+:([\w-]*:[\w-]*:\w*:[\w+=,.@/:-]+)`)
	// nodeup names a download after its URL, with underscores for the punctuation.
	cacheFilePattern = newPattern("___", `(?:^|[_/ ])((?:https?|s3|gs)___[\w-]+)`)
)

// Learn adds the identifiers that text shows in a telling place.
func (p *Pseudonyms) Learn(text string) {
	if !strings.ContainsAny(text, " .:/=<") {
		return
	}
	text = innermost(text).text
	lower := strings.ToLower(text)
	for _, c := range contexts {
		for _, at := range c.find(text, lower) {
			p.addAll(c.kind, text[at.start:at.end])
		}
	}
	for _, at := range arnPattern.find(text, lower) {
		p.learnARN(text[at.start:at.end])
	}
	for _, at := range cacheFilePattern.find(text, lower) {
		p.learnCacheFile(text[at.start:at.end])
	}
	for start, end := range runs(text, isNameByte) {
		p.learnPair(text, start, end)
	}
	for start, end := range dottedNames(text) {
		if name := text[start:end]; hasAnySuffix(name, ".com", ".net", ".org", ".internal", ".corp", ".local", ".consul") {
			p.addOwnerOf(strings.ToLower(name))
		}
	}
}

func (p *Pseudonyms) addAll(kind Kind, list string) {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(" \t,*", r) }) {
		if kind == owner {
			p.addOwner(strings.ToLower(name))
		} else {
			p.Add(kind, name)
		}
	}
}

// learnARN takes "service:region:account:resource".
func (p *Pseudonyms) learnARN(arn string) {
	fields := strings.SplitN(strings.TrimRight(arn, ",.:"), ":", 4)
	if len(fields) < 4 || fields[2] == "aws" {
		return
	}
	parts := strings.FieldsFunc(fields[3], func(r rune) bool { return r == '/' || r == ':' })
	for i, part := range parts {
		last := i == len(parts)-1
		switch {
		case fields[0] == "s3":
			p.Add(bucket, part)
			return
		case i == 0 && !last: // the resource's type
		case fields[0] == "iam" && last && parts[0] != "oidc-provider", fields[0] == "sts" && i == 1:
			p.Add(Role, part)
		case !isOrdinary(part):
			p.Add(resource, part)
		}
	}
}

// learnCacheFile takes "https___assets_acme_com_path".
func (p *Pseudonyms) learnCacheFile(name string) {
	scheme, rest, _ := strings.Cut(name, "___")
	labels := strings.Split(rest, "_")
	if !strings.HasPrefix(scheme, "http") {
		p.Add(bucket, labels[0])
		return
	}
	for i := 1; i < len(labels) && i < 8; i++ {
		// Many words are top-level domains, so a later, surer ending goes first.
		next := labels[min(i+1, len(labels)-1)]
		if host := strings.Join(labels[:i+1], "."); isDomainName(host) && (i == len(labels)-1 || !sureEndings[next]) && (sureEndings[labels[i]] || !isOrdinary(labels[i])) {
			p.Learn("https://" + host + "/" + strings.Join(labels[i+1:], "/"))
			return
		}
	}
	p.Add(Host, labels[0])
}

var sureEndings = setOf(`com net org io dev app cloud internal local corp lan uk amazonaws`)

// fieldKinds gives the kind of a field's or a flag's value by the last words of its name, which "name" or "id" may follow.
var fieldKinds = map[string]Kind{
	"cluster": Cluster, "bucket": bucket,
	"host": Host, "hostname": Host, "server": Host, "servername": Host, "node": Host, "nodename": Host, "domain": Host, "fqdn": Host,
	"endpoint": Host, "proxy": Host, "registry": Host, "machine": Host, "instance": Host, "vm": Host, "realm": Host, "cn": Host,
	"project": resource, "subscription": resource, "tenant": resource, "account": resource, "org": resource, "organization": resource,
	"resource group": resource, "client": resource, "object id": resource, "principal": resource, "zone id": resource, "vault": resource,
	"role name": Role, "table name": resource, "queue name": resource, "stream name": resource, "log group": resource, "scaling group": resource,
	"instance profile": Role,
	"user name":        resource, "username": resource, "user id": resource, "application id": resource,
}

func kindOfField(words []string) Kind {
	for len(words) > 0 {
		last := words[len(words)-1]
		if kind := fieldKinds[strings.Join(words[max(0, len(words)-2):], " ")]; kind != "" {
			return kind
		}
		if last != "name" && last != "id" && last != "override" {
			return fieldKinds[last]
		}
		words = words[:len(words)-1]
	}
	return ""
}

// learnPair learns the value after a name such as "--bucket", "<BucketName>" or "host".
func (p *Pseudonyms) learnPair(text string, nameStart, nameEnd int) {
	name := text[nameStart:nameEnd]
	if len(name) > 40 || name[len(name)-1] == '.' || byteAt(text, nameStart-1) == '/' {
		return
	}
	if startsWithPort(text[nameEnd:]) && strings.Contains(name, "-") && !strings.Contains(name, ".") && isName(Host, name, true) {
		p.Add(Host, name)
	}
	words := wordsOf(name)
	if before := text[max(0, nameStart-20):nameStart]; hasAnySuffix(strings.ToLower(name), "id", "name", "group", "profile") && len(words) == 1 &&
		strings.HasSuffix(before, " ") && isLetter(byteAt(text, nameStart-2)) && byteAt(text, nameEnd) != '=' {
		words = append(wordsOf(before), words...) // "object id", in prose
	}
	kind := kindOfField(words)
	if kind == "" {
		return
	}
	pair := pairAt(text, nameStart, nameEnd)
	end := min(pair.end, skip(text, pair.start, isNameByte))
	value := strings.TrimRight(text[pair.start:end], ".")
	// What follows may show it to be the start of something else: a URL, a path, another pair, a call.
	if rest := text[end:]; hasAnyPrefix(rest, "=", "(", "/", "@", "[") || hasAnyPrefix(rest, ":") && len(rest) > 1 && !isDigit(rest[1]) && !isSpace(rest[1]) {
		return
	}
	inProse := pair.link == adjacent || pair.link == labelled && !pair.opensLine
	if isName(kind, value, inProse && !pair.quoted) && (!inProse || !strings.Contains(name, "-") && !isOrdinary(value)) {
		p.Add(kind, value)
	}
}

// isName reports whether a value may be somebody's name for a thing, and not a word, a version, a file or a part of Kubernetes.
func isName(kind Kind, value string, bare bool) bool {
	switch {
	case len(value) < minName || !isAlphanumeric(value[0]) || value[0] == 'v' && isDigit(value[1]) || isErrorCode(value):
		return false
	case isDigit(value[0]) && len(value) < 32 && (kind != resource || bare):
		return false
	case hasAnyPrefix(value, "kube-", "kops-", "etcd-", "calico-", "cilium-", "aws-", "coredns-", "systemd-") && kind != Cluster && kind != bucket:
		return false
	case kind != Cluster && kind != bucket && isOrdinary(value):
		return false
	case hasAnySuffix(value, ".go", ".yaml", ".json", ".service", ".sock", ".log", ".conf", ".crt", ".key", ".pem", ".sh", ".toml", ".spec"):
		return false
	case strings.Contains(value, ".") && hasAnySuffix(value, "nano", "micro", "small", "medium", "large", "metal"): // an instance type
		return false
	}
	return !bare || strings.ContainsAny(value, "-.") && !has(value, isUpper) || has(value, isDigit) && len(value) >= 5 && !hasAnyPrefix(value, "IPv", "ipv", "x509", "HTTP", "http")
}

// startsWithPort tells ":8080" from the rest of a time or of an image's tag.
func startsWithPort(text string) bool {
	end := skip(text, min(1, len(text)), isDigit)
	return byteAt(text, 0) == ':' && end > 2 && end <= 6 && !isNameByte(byteAt(text, end)) && !isDigit(byteAt(text, end+1))
}
