causes:
  - id: userdata.not-run
    about: cloud-init didn't run it, or it stopped at a failing command.
    fix:
      - |
        On this node, see what cloud-init did:
          cloud-init status --long; sudo tail -n 50 /var/log/cloud-init-output.log
      - 'On your workstation, correct spec.additionalUserData or spec.image (kops edit ig {ig} --name {cluster}). On Flatcar, remove all additionalUserData.'
      - '@apply-and-replace'

  - id: userdata.download-failed
    about: It tries every mirror, sleeps a minute and starts again, for ever. Nothing else of kOps has run.
    capture: ['(?P<url>https?://[^ ,)]*nodeup[\w-]*)']
    fix:
      - |
        On this node, get the reason from curl:
          curl -fsSIL {url}
      - For a timeout or an unknown host, repair the subnet's route to the internet (NAT), DNS or spec.egressProxy. The script then recovers by itself.
      - |
        For a 403 or 404, check KOPS_BASE_URL, or fill spec.assets.fileRepository. On your workstation, preview, then add --copy:
          kops get assets --name {cluster}

  - id: userdata.hash-mismatch
    about: A mirror or a proxy serves other bytes than the ones that the user-data was made for.
    fix:
      - |
        If you use spec.assets.fileRepository or KOPS_BASE_URL, refresh it. On your workstation, preview, then add --copy:
          kops get assets --name {cluster}
      - '@apply-and-replace'
