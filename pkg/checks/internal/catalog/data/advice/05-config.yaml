causes:
  - id: config.hash-mismatch
    about: The cluster was applied after the instance was launched, or its group still uses an old launch template. Waiting or running nodeup again can't help.
    fix:
      - '@apply'
      - In your cloud's console, check that the group launches from the newest template. With Terraform, that takes terraform apply.
      - '@replace'

  - id: config.version-skew
    about: The config has a form that this nodeup can't read. That follows an upgrade or a rollback that was applied only in part.
    notes: [{kops: '-1.27', do: '"Object ''Kind'' is missing in ''null''" is what a nodeup up to 1.27 gets from a kops-controller of 1.28 or later.'}]
    fix:
      - 'On your workstation, see which version last applied: it is in kops-version.txt, beside the cluster''s config in the state store.'
      - '@apply'
      - '@roll'

  - id: config.invalid
    about: The error names the field. If the spec is right, this nodeup may be too old for it.
    fix:
      - 'On your workstation, correct the field (kops edit cluster {cluster}, or kops edit ig {ig} --name {cluster}). For a duplicate task, rename the file asset, package or hook. For a region, check AWS_REGION and S3_REGION.'
      - '@apply-and-replace'
