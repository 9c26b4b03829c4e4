every_cause: {stage: user-data}

causes:
  - id: userdata.not-run
    title: The kOps user-data script never got as far as nodeup
    found_by: silent-script
    symptom_only: true
    cleared_by: [nodeup-fetched]
    rules:
      - from: [userdata]
        when: ['Failed to run module scripts-user | Failed to run module scripts_user | Failed running /var/lib/cloud/instance/scripts/ | Unhandled non-multipart | Running module scripts-user * failed | Running module scripts_user * failed']
        harmless_with: nodeup-fetched
        samples: ['cc_scripts_user.py[WARNING]: Failed to run module scripts-user (scripts in /var/lib/cloud/instance/scripts)']
        misses: ['Running module scripts-user with frequency once-per-instance']

  - id: userdata.download-failed
    title: The user-data script can't download nodeup
    proves_node: true
    cleared_by: [nodeup-fetched]
    explains: [userdata.not-run, apiserver.not-listening]
    rules:
      - from: [userdata]
        when: ['All downloads failed | Couldnt download release | Could not find curl or wget']
        samples: ['== All downloads failed; sleeping before retrying ==']
        misses: ['== Downloaded https://mirror.example/nodeup with hash 00 ==']
      - from: [userdata]
        when: ['== Failed to curl | == Failed to wget | == Download failed with | == Failed to download']
        level: broad
        samples: ['== Failed to download https://mirror.example/nodeup using curl -f --compressed ==']
        misses: ['== Downloading https://mirror.example/nodeup using curl ==']
      - from: [userdata]
        when: ['curl: (6) | curl: (7) | curl: (22) | curl: (28) | curl: (35) | curl: (56) | curl: (60) | unable to resolve host address | ERROR 404: Not Found | ERROR 403: Forbidden']
        needs_support: true
        confirmed_by: script-started
        harmless_with: nodeup-fetched
        grace: 5m
        level: symptom
        samples: ['curl: (6) Could not resolve host: mirror.example']
        misses: ['bash: curl: command not found']
      - from: [userdata]
        when: ['xz: command not found | xz: not found | == Failed to decompress']
        samples: ['part-001: line 57: xz: command not found']
        misses: ['== Downloading https://dl.example/nodeup.xz ==']

  - id: userdata.hash-mismatch
    title: The downloaded nodeup has the wrong hash
    cleared_by: [nodeup-fetched]
    explains: [userdata.download-failed]
    rules:
      - from: [userdata]
        when: ['== Hash validation of | == Failed to validate hash for | == Failed to validate decompressed hash | corrupted * doesnt match expected']
        samples: ['== File nodeup is corrupted; hash 11 doesn''t match expected 22 ==', '== Hash validation of https://mirror.example/nodeup failed. Retrying. ==']
        misses: ['== Downloaded https://mirror.example/nodeup (SHA256 = 22) ==']
