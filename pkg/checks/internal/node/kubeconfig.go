package node

import "encoding/base64"

// Kubeconfig is kubelet's way to the API server.
type Kubeconfig struct {
	Server string
	// CA, Certificate and Key are PEM.
	CA, Certificate, Key []byte
}

// KubeconfigPath is where kubelet's kubeconfig is.
const KubeconfigPath = "var/lib/kubelet/kubeconfig"

func (c *Config) loadKubeconfig() {
	var file struct {
		Clusters []struct {
			Cluster struct {
				Server string `yaml:"server"`
				CA     string `yaml:"certificate-authority-data"`
			} `yaml:"cluster"`
		} `yaml:"clusters"`
		Users []struct {
			User struct {
				Certificate string `yaml:"client-certificate-data"`
				Key         string `yaml:"client-key-data"`
			} `yaml:"user"`
		} `yaml:"users"`
	}
	c.decode("kubelet's kubeconfig", c.read(KubeconfigPath), &file)
	decode := func(text string) []byte {
		data, _ := base64.StdEncoding.DecodeString(text) // what doesn't decode doesn't parse later either
		return data
	}
	if len(file.Clusters) > 0 {
		c.Kubeconfig.Server, c.Kubeconfig.CA = file.Clusters[0].Cluster.Server, decode(file.Clusters[0].Cluster.CA)
	}
	if len(file.Users) > 0 {
		c.Kubeconfig.Certificate, c.Kubeconfig.Key = decode(file.Users[0].User.Certificate), decode(file.Users[0].User.Key)
	}
}
