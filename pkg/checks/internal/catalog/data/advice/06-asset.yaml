causes:
  - id: asset.download-failed
    about: The host can't be reached, is too slow, or doesn't serve the file. Only the last mirror's error is shown.
    capture: ['asset \\?"\w+@(?P<asset>(?:s3|gs|azureblob)://(?P<asset_bucket>[\w.-]+)[\w./+-]*)', '(?P<asset>(?:s3|gs|azureblob)://(?P<asset_bucket>[\w.-]+)[\w./+-]*)']
    notes: ['The file is {asset}, in the asset bucket and not the state store.', {if: '!{asset}', do: 'The host is {host}.'}]
    fix:
      - first:
          - {when: 'x509:', do: '@outside-certificate'}
          - when: expanding asset|ungzipping
            do: |
              The download worked, and unpacking failed. On this node, check for free space, and install tar or gzip if one is missing:
                df -h /var/cache/nodeup; command -v tar gzip
          - when: '(s3|gs|azureblob)://(?s:.*)(denied|forbidden|not authorized|does not have|AuthorizationPermission|\b403\b)'
            for: a bucket that denies it
            all:
              - 'This node''s {cloud_identity} may not read the bucket {asset_bucket or of spec.assets.fileRepository}. The bucket''s own policy must allow it too.'
              - first:
                  - {cloud: aws, do: '@grant', with: {action: 's3:GetObject', resource: 'arn:{partition}:s3:::{asset_bucket or BUCKET}/*'}}
                  - '@grant'
              - '@retries'
          - when: '(s3|gs|azureblob)://'
            all: ['In {cloud_console}, check that {asset or the file} exists, and that the subnet has {cloud_api_path}.', '@copy-assets', '@retries']
          - all:
              - |
                On this node, try it by hand:
                  curl -fsSIL -m 30 {url}
              - first:
                  - when: 'HTTP 40[134]|HTTP 410'
                    for: 403 or 404
                    all:
                      - '{host or The host} answers, but doesn''t serve this file. If the version in the URL doesn''t exist, correct spec.kubernetesVersion or spec.containerd.version, apply, and replace the node. Hosts that old kOps releases use may be gone.'
                      - '@copy-assets'
                  - {when: 'HTTP (5\d\d|429)', do: '{host or The host} is failing or limiting the rate. Wait, or serve the files yourself with spec.assets.fileRepository.'}
                  - {when: 'downloading HTTP content', do: 'The download from {host or the host} starts and doesn''t finish; nodeup allows three minutes. Use a nearer mirror in spec.assets.fileRepository, or mend the slow link.'}
                  - {do: '@open-path', with: {path_needed: '{cloud_egress}'}}
              - '@retries'
      - '@check'

  - id: asset.hash-mismatch
    about: The mirror or a proxy serves other bytes, or the hash in the spec belongs to another file.
    notes: [{kops: '-1.13', known: true, do: 'This nodeup doesn''t check the HTTP status, so an error page ends up here too.'}]
    fix:
      - if: '!{object}'
        do: |
          On this node, see what is served:
            curl -fsSL {url} | sha256sum
      - '@copy-assets'
      - nodeup tries again by itself, so a mended mirror or proxy is enough. Never put the served file's hash into the spec unless its publisher gives the same one.
      - together: ['If the spec pairs this URL with a wrong hash, as spec.containerd.packages can, correct it, apply, and replace the node.', '@edit-cluster']
      - '@check'

  - id: asset.missing
    about: A custom archive has another layout, or nodeup is from another release than the config.
    fix:
      - together: ['Unset NODEUP_URL and KOPS_BASE_URL where you run kops, and remove any packages or URL override, such as spec.containerd.packages.', '@edit-cluster']
      - '@roll-out'
