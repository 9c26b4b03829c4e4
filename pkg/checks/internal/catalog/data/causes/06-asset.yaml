every_cause: {stage: assets}

causes:
  - id: asset.download-failed
    title: nodeup can't download a file that it installs
    explains: [asset.missing, service.image-load-failed, protokube.image-missing, runtime.cri-unavailable, nodeup.failing]
    rules:
      - from: [nodeup]
        when: ['@fetch | error expanding asset file | error installing archive | no valid OpenPGP data found']
        unless: 'error downloading url | error importing image from url'
        level: broad
        samples: ['error adding asset "00@https://dl.example/kubelet": error response from "https://dl.example/kubelet": HTTP 404',
          'failed to download image https://dl.example/p.tar.gz: error doing HTTP fetch of "https://dl.example/p.tar.gz": dial tcp: i/o timeout',
          'error installing archive "docker": exit status 2: tar: This does not look like a tar archive']
        misses: ['error downloading url "https://dl.example/kubelet": error response from "https://dl.example/kubelet": HTTP 404']
      - from: [nodeup-info]
        when: ['error downloading url | error importing image from url']
        unless: hash did not match
        needs_support: true
        level: broad
        samples: ['error downloading url "https://dl.example/kubelet": error response from "https://dl.example/kubelet": HTTP 403']
        misses: ['Downloading "https://dl.example/kubelet"']

  - id: asset.hash-mismatch
    title: A downloaded file has the wrong hash
    explains: [asset.download-failed]
    rules:
      - from: [nodeup]
        when: ['but hash did not match']
        samples: ['error adding asset "00@https://dl.example/k": downloaded from "https://dl.example/k" but hash did not match expected "sha256:00"']
        misses: ['Hash did not match for "/var/cache/nodeup/k": actual=sha256:11 vs expected=sha256:00']

  - id: asset.missing
    title: A binary that nodeup needs is in none of its assets
    explains: [apiserver.not-listening]
    rules:
      - from: [nodeup]
        when: ['unable to locate asset | found no matching assets | unable to find any containerd binaries | unable to find any Docker binaries | error finding runc asset | found multiple matching assets | error trying to locate asset']
        unless: 'crictl | nerdctl'
        known_component_only: true
        samples: ['error building loader: building *model.ContainerdBuilder: unable to find any containerd binaries in assets']
        misses: ['unable to find any crictl binaries in assets']
