causes:
  - id: nodeup.failing
    about: The error itself is the best lead.
    fix:
      - |
        On this node, read what comes before the error:
          sudo journalctl -u kops-configuration -n 200 --no-pager
      - {when: 'ipv6-prefix', do: 'The interface has no IPv6 prefix, or this nodeup mistakes the answer. Check that the role may call ec2:AssignIpv6Addresses, and try the newest patch release of kOps.'}
      - '@report-it'
      - '@check-here'

  - id: nodeup.panic
    about: This is a bug in kOps, often set off by a nodeup and a config from different builds.
    fix:
      - Where you run kops, check that NODEUP_URL and KOPS_BASE_URL are unset and that kops is a released build. If the crash came with a new spec field or kOps release, go back to the one before.
      - '@apply-and-replace'
      - |
        If it still crashes, make a redacted archive on this node, and attach it to a kOps issue:
          sudo nodediag bundle
      - '@check'

  - id: nodeup.stalled
    about: It waits for all the tasks of a round, so one that hangs silences it. yum and dnf wait for their lock this way.
    fix:
      - |
        On this node, see which child it waits for. Don't interrupt a package install that still makes progress:
          systemctl status kops-configuration
      - '@rerun'
      - '@check-here'
