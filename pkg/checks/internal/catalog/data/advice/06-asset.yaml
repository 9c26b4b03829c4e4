causes:
  - id: asset.download-failed
    about: The host can't be reached, is too slow, or doesn't have the file. Only the last mirror's error is shown.
    capture: ['(?P<url>https?://[\w./:%+-]+[\w/])']
    fix:
      - |
        On this node, try it by hand:
          curl -fsSIL {url}
      - For a timeout, open egress to that host; nodeup then recovers. For a 404, check spec.kubernetesVersion and spec.containerd.version. Hosts that old kOps releases use may be gone.
      - |
        To serve the files yourself, set spec.assets.fileRepository. On your workstation, preview, then add --copy:
          kops get assets --name {cluster}

  - id: asset.hash-mismatch
    about: The mirror or a proxy serves other bytes, or the hash in the spec belongs to another file.
    notes: [{kops: '-1.13', do: 'This nodeup doesn''t check the HTTP status, so an error page ends up here too.'}]
    capture: ['downloaded from "(?P<url>[^"]+)"']
    fix:
      - |
        On this node, see what is served:
          curl -fsSL {url} | sha256sum
      - 'Refresh the mirror, or correct the URL and hash in spec.containerd.packages (kops edit cluster {cluster}, on your workstation).'
      - '@apply-and-replace'

  - id: asset.missing
    about: A custom archive has another layout, or nodeup is from another release than the config.
    fix:
      - 'On your workstation, remove the packages or URL override (kops edit cluster {cluster}), and unset NODEUP_URL and KOPS_BASE_URL.'
      - '@apply-and-replace'
