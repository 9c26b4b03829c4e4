causes:
  - id: nodeup.failing
    title: nodeup keeps failing, with an error that nodediag doesn't know
    about: The error itself is the best lead.
    vague: true
    grace: 1m
    explains: [protokube.image-missing, runtime.cri-unavailable, cni.not-initialized]
    fix:
      - |
        On this node, read what comes before the error:
          sudo journalctl -u kops-configuration -n 200 --no-pager
      - If it doesn't point at your spec or image, run nodediag bundle and attach the result to a kOps issue.

  - id: nodeup.panic
    title: nodeup crashed
    about: This is a bug in kOps, often set off by a nodeup and a config from different builds.
    once: true
    explains: [nodeup.failing, nodeup.stalled]
    fix:
      - On your workstation, check that NODEUP_URL and KOPS_BASE_URL are unset, and look for the crash in the notes of the newest patch release.
      - Run nodediag bundle on this node, and attach the result to a kOps issue.
    rules:
      - from: [nodeup]
        when: ['panic: | fatal error:']
        regex: '^(panic|fatal error): '
        named_only: true
        samples: ['panic: runtime error: index out of range [0] with length 0']
        misses: ['invalid value for kernel.panic: 10']
      - from: [nodeup, userdata]
        when: ['k8s.io/kops/nodeup/ | k8s.io/kops/upup/pkg/fi/nodeup', 'panic: | goroutine']
        samples: ["panic: assignment to entry in nil map\ngoroutine 1 [running]:\nk8s.io/kops/nodeup/pkg/model.(*KubeletBuilder).Build(0x0)"]
        misses: ["panic: assignment to entry in nil map\ngoroutine 1 [running]:\nk8s.io/kops/protokube/pkg/gossip.Run()"]

  - id: nodeup.stalled
    title: nodeup started and has gone quiet
    about: It waits for all the tasks of a round, so one that hangs silences it. yum and dnf wait for their lock this way.
    vague: true
    explains: [protokube.image-missing, cni.not-initialized]
    fix:
      - |
        On this node, see which child it waits for:
          systemctl status kops-configuration
      - '@rerun'
