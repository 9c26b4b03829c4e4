causes:
  - id: userdata.not-run
    title: The kOps user-data script never got as far as nodeup
    about: cloud-init didn't run it, or it stopped at a failing command.
    vague: true
    cleared_by: [nodeup-fetched]
    fix:
      - |
        On this node, see what cloud-init did:
          cloud-init status --long; sudo tail -n 50 /var/log/cloud-init-output.log
      - 'On your workstation, correct spec.additionalUserData or spec.image (kops edit ig {ig} --name {cluster}). On Flatcar, remove all additionalUserData.'
      - '@apply-and-replace'
    rules:
      - from: [userdata]
        when: ['Failed to run module scripts-user | Failed to run module scripts_user | Failed running /var/lib/cloud/instance/scripts/ | Unhandled non-multipart | Running module scripts-user * failed | Running module scripts_user * failed']
        harmless_with: nodeup-fetched
        samples: ['cc_scripts_user.py[WARNING]: Failed to run module scripts-user (scripts in /var/lib/cloud/instance/scripts)']
        misses: ['Running module scripts-user with frequency once-per-instance']

  - id: userdata.download-failed
    title: The user-data script can't download nodeup
    about: It tries every mirror, sleeps a minute and starts again, for ever. Nothing else of kOps has run.
    capture: ['(?P<url>https?://[^ ,)]*nodeup[\w-]*)']
    cleared_by: [nodeup-fetched]
    explains: [userdata.not-run, apiserver.not-listening]
    fix:
      - |
        On this node, get the reason from curl:
          curl -fsSIL {url}
      - For a timeout or an unknown host, repair the subnet's route to the internet (NAT), DNS or spec.egressProxy. The script then recovers by itself.
      - |
        For a 403 or 404, check KOPS_BASE_URL, or fill spec.assets.fileRepository. On your workstation, preview, then add --copy:
          kops get assets --name {cluster}
    rules:
      - from: [userdata]
        when: ['All downloads failed | Couldnt download release | Could not find curl or wget']
        samples: ['== All downloads failed; sleeping before retrying ==']
        misses: ['== Downloaded https://mirror.example/nodeup with hash 00 ==']
      - from: [userdata]
        when: ['== Failed to curl | == Failed to wget | == Download failed with | == Failed to download']
        priority: 40
        samples: ['== Failed to download https://mirror.example/nodeup using curl -f --compressed ==']
        misses: ['== Downloading https://mirror.example/nodeup using curl ==']
      - from: [userdata]
        when: ['curl: (6) | curl: (7) | curl: (22) | curl: (28) | curl: (35) | curl: (56) | curl: (60) | unable to resolve host address | ERROR 404 | ERROR 403']
        hint: true
        confirmed_by: script-started
        harmless_with: nodeup-fetched
        grace: 5m
        priority: 30
        samples: ['curl: (6) Could not resolve host: mirror.example']
        misses: ['bash: curl: command not found']

  - id: userdata.hash-mismatch
    title: The downloaded nodeup has the wrong hash
    about: A mirror or a proxy serves other bytes than the ones that the user-data was made for.
    cleared_by: [nodeup-fetched]
    explains: [userdata.download-failed]
    fix:
      - |
        If you use spec.assets.fileRepository or KOPS_BASE_URL, refresh it. On your workstation, preview, then add --copy:
          kops get assets --name {cluster}
      - '@apply-and-replace'
    rules:
      - from: [userdata]
        when: ['== Hash validation of | == Failed to validate hash for | corrupted * doesnt match expected']
        samples: ['== File nodeup is corrupted; hash 11 doesn''t match expected 22 ==', '== Hash validation of https://mirror.example/nodeup failed. Retrying. ==']
        misses: ['== Downloaded https://mirror.example/nodeup (SHA256 = 22) ==']
