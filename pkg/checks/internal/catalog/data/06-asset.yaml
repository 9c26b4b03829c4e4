causes:
  - id: asset.download-failed
    title: nodeup can't download a file that it installs
    about: The host can't be reached, is too slow, or doesn't have the file. Only the last mirror's error is shown.
    capture: ['(?P<url>https?://[\w./:%+-]+[\w/])']
    explains: [asset.missing, service.image-load-failed, protokube.image-missing, runtime.cri-unavailable, nodeup.failing]
    fix:
      - |
        On this node, try it by hand:
          curl -fsSIL {url}
      - For a timeout, open egress to that host; nodeup then recovers. For a 404, check spec.kubernetesVersion and spec.containerd.version. Hosts that old kOps releases use may be gone.
      - |
        To serve the files yourself, set spec.assets.fileRepository. On your workstation, preview, then add --copy:
          kops get assets --name {cluster}
    rules:
      - from: [nodeup]
        when: ['@fetch | error expanding asset file | error installing archive | no valid OpenPGP data found']
        unless: 'error downloading url | error importing image from url'
        priority: 40
        samples: ['error adding asset "00@https://dl.example/kubelet": error response from "https://dl.example/kubelet": HTTP 404',
          'failed to download image https://dl.example/p.tar.gz: error doing HTTP fetch of "https://dl.example/p.tar.gz": dial tcp: i/o timeout',
          'error installing archive "docker": exit status 2: tar: This does not look like a tar archive']
        misses: ['error downloading url "https://dl.example/kubelet": error response from "https://dl.example/kubelet": HTTP 404']
      - from: [nodeup-info]
        when: ['error downloading url | error importing image from url']
        unless: hash did not match
        hint: true
        priority: 41
        samples: ['error downloading url "https://dl.example/kubelet": error response from "https://dl.example/kubelet": HTTP 403']
        misses: ['Downloading "https://dl.example/kubelet"']

  - id: asset.hash-mismatch
    title: A downloaded file has the wrong hash
    about: The mirror or a proxy serves other bytes, or the hash in the spec belongs to another file.
    notes: [{kops: '-1.13', do: 'This nodeup doesn''t check the HTTP status, so an error page ends up here too.'}]
    capture: ['downloaded from "(?P<url>[^"]+)"']
    explains: [asset.download-failed]
    fix:
      - |
        On this node, see what is served:
          curl -fsSL {url} | sha256sum
      - 'Refresh the mirror, or correct the URL and hash in spec.containerd.packages (kops edit cluster {cluster}, on your workstation).'
      - '@apply-and-replace'
    rules:
      - from: [nodeup]
        when: ['but hash did not match']
        samples: ['error adding asset "00@https://dl.example/k": downloaded from "https://dl.example/k" but hash did not match expected "sha256:00"']
        misses: ['Hash did not match for "/var/cache/nodeup/k": actual=sha256:11 vs expected=sha256:00']

  - id: asset.missing
    title: A binary that nodeup needs is in none of its assets
    about: A custom archive has another layout, or nodeup is from another release than the config.
    explains: [apiserver.not-listening]
    fix:
      - 'On your workstation, remove the packages or URL override (kops edit cluster {cluster}), and unset NODEUP_URL and KOPS_BASE_URL.'
      - '@apply-and-replace'
    rules:
      - from: [nodeup]
        when: ['unable to locate asset | found no matching assets | unable to find any containerd binaries | unable to find any Docker binaries | error finding runc asset | found multiple matching assets | error trying to locate asset']
        unless: 'crictl | nerdctl'
        named_only: true
        samples: ['error building loader: building *model.ContainerdBuilder: unable to find any containerd binaries in assets']
        misses: ['unable to find any crictl binaries in assets']
