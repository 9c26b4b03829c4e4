causes:
  - id: nodeup.failing
    about: The error itself is the best lead.
    fix:
      - |
        On this node, read what comes before the error:
          sudo journalctl -u kops-configuration -n 200 --no-pager
      - If it doesn't point at your spec or image, run nodediag bundle and attach the result to a kOps issue.

  - id: nodeup.panic
    about: This is a bug in kOps, often set off by a nodeup and a config from different builds.
    fix:
      - On your workstation, check that NODEUP_URL and KOPS_BASE_URL are unset, and look for the crash in the notes of the newest patch release.
      - Run nodediag bundle on this node, and attach the result to a kOps issue.

  - id: nodeup.stalled
    about: It waits for all the tasks of a round, so one that hangs silences it. yum and dnf wait for their lock this way.
    fix:
      - |
        On this node, see which child it waits for:
          systemctl status kops-configuration
      - '@rerun'
