every_cause: {usual_stage: config, only_nodeup_needs: true}

causes:
  - id: config.hash-mismatch
    title: The stored config is not the one that this instance's user-data was made for
    explains: [apiserver.not-listening]
    rules:
      - from: [nodeup]
        when: ['nodeup config hash mismatch']
        samples: ['nodeup config hash mismatch', 'nodeup config hash mismatch (was "a", expected "b")']
        misses: ['Hash did not match for "/var/cache/nodeup/x"']

  - id: config.version-skew
    title: nodeup and the cluster's stored config come from different kOps versions
    explains: [config.invalid, apiserver.not-listening]
    rules:
      - from: [nodeup]
        when: ['error parsing Cluster | error parsing InstanceGroup | error parsing NodeupConfig | error parsing BootConfig | no instance group defined in nodeup config | unexpected object type for Cluster']
        samples: ['error parsing Cluster "s3://b/c/cluster.spec": no kind "Cluster" is registered for version "kops.k8s.io/v1alpha2"']
        misses: ['error parsing configuration "/opt/kops/conf/kube_env.yaml": yaml: line 3']

  - id: config.invalid
    title: nodeup rejects a value in its config
    explains: [nodeup.failing, apiserver.not-listening]
    rules:
      - from: [nodeup]
        when: ['error loading configuration | error parsing configuration | ConfigBase is required | ConfigServer is required | cannot parse ConfigBase | found duplicate tasks with name | Unable to execute tasks (circular dependency) | error finding containerd version | error finding Docker version | error parsing container runtime version | unable to parse KubernetesVersion | unknown container runtime | invalid SysctlParameter | failed on file asset | parsing additional containerd config | unrecognized authentication config | invalid feature gate value | bindAddress is not valid | is not a valid region | PermanentRedirect | AuthorizationHeaderMalformed | BucketRegionError | MissingRegion | unknown networking mode | no networking mode set | error finding contained version | error parsing docker version | error parsing CPULimit | error parsing CPURequest | error parsing MemoryLimit | error parsing MemoryRequest | NonMasqueradeCIDR is not set | KubeProxy not configured | the image for the hook exec action not set | invalid file mode for | unknown machine type | instance type not handled | instance type * not found in region | unsupported cloud provider | launched with a resource-based hostname | error building containerd config | duplicate image task']
        samples: ['error building loader: invalid SysctlParameter: expected "net.core.somaxconn" to contain ''=''', 'found duplicate tasks with name "File//etc/hosts": a and b',
          'error loading Cluster "s3://b/c/cluster.spec": error fetching s3://b/c/cluster.spec: BucketRegionError: incorrect region',
          'error building loader: building *model.KubeAPIServerBuilder: Error parsing CPURequest="2 cores"',
          'error building loader: instance type not handled: c5n.large']
        misses: ['Loading configuration from /opt/kops/conf/kube_env.yaml']
      - from: [kubelet, protokube, static-pod, controller]
        when: ['not a valid AWS zone | invalid AWS region']
        samples: ['failed to run Kubelet: could not init cloud provider "aws": not a valid AWS zone (unknown region): eu-north-1a']
        misses: ['Zone not specified in configuration file; querying AWS metadata service']
