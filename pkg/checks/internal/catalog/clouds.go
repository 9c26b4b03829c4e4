package catalog

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// cloud is how advice speaks of one cloud. A term that is empty is anyCloud's.
type cloud struct {
	id, name string
	// signs match evidence that only a node in this cloud gives.
	signs string

	console, network, firewall, identity, egress, apiPath, template, disk, dns, clock, audit string
}

var anyCloud = cloud{
	console: "your cloud's console", network: "network", firewall: "firewall rules", identity: "cloud identity", egress: "a NAT route",
	apiPath: "a NAT route", template: "template", disk: "volume", dns: "the DNS service", clock: "its time servers", audit: "your cloud's audit log",
}

// AWS is last, since the others' stores can be S3-compatible.
var clouds = []cloud{{
	id: "gce", name: "GCE", signs: `\bgs://|googleapi: |metadata\.google\.internal|GCE metadata|computeMetadata|googleapis\.com/storage/v1|\.gserviceaccount\.com|(compute|oauth2)\.googleapis\.com`,
	console: "the Google Cloud console", identity: "service account", egress: "Cloud NAT",
	apiPath: "Cloud NAT or Private Google Access", template: "instance template", disk: "persistent disk", dns: "Cloud DNS",
	clock: "metadata.google.internal", audit: "Cloud Audit Logs",
}, {
	id: "azure", name: "Azure", signs: `azureblob://|management\.azure\.com|login\.microsoftonline|ManagedIdentityCredential|autorest#|blob\.core\.windows\.net|/metadata/(identity|instance)|/subscriptions/[\w-]+/resourceGroups`,
	console: "the Azure portal", network: "virtual network", firewall: "network security groups", identity: "managed identity",
	egress: "a NAT gateway", apiPath: "a NAT gateway or a service endpoint", template: "scale set model", disk: "managed disk", dns: "Azure DNS",
	audit: "the activity log",
}, {
	id: "openstack", name: "OpenStack", signs: `swift://|openstack|keystone|gophercloud|os-volume_attachments|Failed to list servers`,
	console: "the OpenStack dashboard", firewall: "security groups", identity: "OpenStack user or application credential",
	egress: "a router with an external gateway", apiPath: "a router with an external gateway", template: "user-data", disk: "Cinder volume", dns: "Designate",
}, {
	id: "hetzner", name: "Hetzner", signs: `\bhos://|hetzner|hcloud|your-objectstorage\.com`,
	console: "the Hetzner console", firewall: "firewalls", identity: "API token (HCLOUD_TOKEN)", egress: "a public address or a NAT route",
	apiPath: "a public address or a NAT route", template: "user-data",
}, {
	id: "digitalocean", name: "DigitalOcean", signs: `\bdo://|digitalocean|254/metadata/v1`,
	console: "the DigitalOcean control panel", firewall: "cloud firewalls", identity: "API token (DIGITALOCEAN_ACCESS_TOKEN)", template: "user-data",
}, {
	id: "scaleway", name: "Scaleway", signs: `\bscw://|scaleway`,
	console: "the Scaleway console", firewall: "security groups", identity: "API key (SCW_ACCESS_KEY)", template: "user-data",
}, {
	id: "aws", name: "AWS",
	signs: `\bs3://|\barn:aws|(ec2|sts|kms|autoscaling|route53)[\w.-]*\.amazonaws\.com|\bec2(imds|metadata|:| meta| instance)|operation error (EC2|KMS|STS|S3)` +
		`|from STS|UnauthorizedOperation|\bi-[0-9a-f]{17}\b|\bvol-[0-9a-f]{8}|\.(ec2|compute)\.internal\b| ip-\d+-\d+-\d+-\d+\b|\bIMDS|aws-node|ipamd|generating random seed`,
	console: "the AWS console", network: "VPC", firewall: "security groups", identity: "IAM role", egress: "a route to a NAT gateway",
	apiPath: "a route to a NAT gateway, or a VPC endpoint for that service", template: "launch template", disk: "EBS volume", dns: "Route 53",
	clock: "169.254.169.123", audit: "CloudTrail",
}}

func cloudByID(id string) cloud {
	for _, c := range clouds {
		if c.id == id {
			return c
		}
	}
	return anyCloud
}

func cloudName(id string) string { return cmp.Or(cloudByID(id).name, strings.ToUpper(id)) }

var cloudSigns = sync.OnceValue(func() (signs []*regexp.Regexp) {
	for _, c := range clouds {
		signs = append(signs, regexp.MustCompile("(?i)"+c.signs))
	}
	return signs
})

// cloudIn returns the id of the cloud that a text gives away, or "".
func cloudIn(text string) string {
	for i, signs := range cloudSigns() {
		if signs.MatchString(text) {
			return clouds[i].id
		}
	}
	return ""
}

// terms returns the cloud's words as values.
func (c cloud) terms() values {
	return values{
		"cloud_console": cmp.Or(c.console, anyCloud.console), "cloud_network": cmp.Or(c.network, anyCloud.network),
		"cloud_firewall": cmp.Or(c.firewall, anyCloud.firewall), "cloud_identity": cmp.Or(c.identity, anyCloud.identity),
		"cloud_egress": cmp.Or(c.egress, anyCloud.egress), "cloud_api_path": cmp.Or(c.apiPath, anyCloud.apiPath),
		"cloud_template": cmp.Or(c.template, anyCloud.template), "cloud_disk": cmp.Or(c.disk, anyCloud.disk),
		"cloud_dns": cmp.Or(c.dns, anyCloud.dns), "cloud_clock": cmp.Or(c.clock, anyCloud.clock), "cloud_audit": cmp.Or(c.audit, anyCloud.audit),
	}
}
