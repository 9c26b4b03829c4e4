causes:
  - id: config.hash-mismatch
    about: The cluster was applied after the instance was launched, or its group still uses an old {cloud_template}. Waiting or running nodeup again can't help.
    fix:
      - together: ['Only if the last change was left half done, as by a missing terraform apply, so that new instances fail too:', '@apply']
      - '@replace'
      - '@check'

  - id: config.version-skew
    about: The config has a form that this nodeup can't read. That follows an upgrade or a rollback that was applied only in part.
    notes: [{when: "missing in 'null'", for: "Object 'Kind' is missing in 'null'", do: 'A nodeup up to 1.27 gets this from a kops-controller of 1.28 or later.'}]
    fix:
      - '@controller-image'
      - |
        Settle on one version: the control plane's if it works, and otherwise the one from before the upgrade. On your workstation, with that kOps, preview, then add --yes:
          kops update cluster {cluster}
        With Terraform, run this instead (it writes the state store at once), then terraform plan and apply:
          kops update cluster {cluster} --target terraform --out .
      - {kops: '1.19-', do: 'Way back: an older kOps needs --allow-kops-downgrade. It doesn''t take add-ons back by itself, so check kops-controller''s image again. A completed Kubernetes or etcd upgrade can''t be undone.'}
      - {if: '!control-plane', do: '@restart-controller'}
      - '@replace'
      - '@check'

  - id: config.invalid
    about: The error names the field. If the spec is right, this nodeup may be too old for it.
    fix:
      - first:
          - when: useIPBasedNodeNames|resource-based hostname
            for: useIPBasedNodeNames
            all:
              - |
                Either unset spec.cloudConfig.useIPBasedNodeNames and apply, which renames new nodes, or make the subnet give IP-based hostnames. For that, on your workstation:
                  aws ec2 modify-subnet-attribute --subnet-id {subnet_id} --private-dns-hostname-type-on-launch ip-name
              - {do: '@replace', with: {force: ' --force'}}
              - '@check'
          - when: not a valid region|PermanentRedirect|AuthorizationHeaderMalformed|BucketRegionError|MissingRegion
            for: a region
            all:
              - Correct AWS_REGION or S3_REGION where you run kops. If the region is right, it is newer than this nodeup, and needs a later kOps release.
              - '@apply-and-replace'
              - '@check'
          - when: is no kOps config
            all: ['{object or The stored config} is damaged, or a proxy answers in its place. Applying writes it afresh.', '@apply', '@recover']
          - when: 'error (loading|parsing) configuration|ConfigBase'
            all: ['The node''s own kube_env.yaml is missing or damaged, and a new instance gets a new one.', '@apply', {do: '@replace', with: {force: ' --force'}}, '@check']
          - all:
              - together:
                  - first:
                      - {when: duplicate tasks|circular dependency, do: 'A file asset''s path, a package or a hook''s name clashes with another, or with one of kOps''s own. Rename or remove the one that the error names.'}
                      - {when: SysctlParameter, do: 'Write each entry of spec.sysctlParameters as name=value.'}
                      - {when: file asset, do: 'Correct the content or isBase64 of that entry in spec.fileAssets.'}
                      - {when: containerd|container runtime|docker, do: 'Correct spec.containerd, or remove the setting so that kOps''s default applies.'}
                      - {when: IPAM, do: 'This kOps can''t assign pod ranges that way on this cloud. Remove the IPv6 or IPAM setting from the networking fields, or use a release that can.'}
                      - Correct the field that the error names, or remove it so that kOps's default applies.
                  - '@edit-either'
              - '@roll-out'
