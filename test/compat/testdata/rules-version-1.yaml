# Every key that release 45af6ae knew, in its spelling.
version: 1
components:
  - name: guard
    units: [guard-agent]
    identifiers: [guardd]
    files: [guard-audit]
    sources: [guard_loop.go]
    exit_sources: [guard_exit.go]
    in_container: true
    down_explains: [cni.not-initialized]
  - name: stamp
    carriers: [site-scripts]
    aside: true
machine:
  wrappers: [site-run]
  own_units: [site-tuning]
  descriptions:
    - {starts: site guard, unit: guard-agent.service}
  system_namespaces: [site-system]
terms:
  lapsed: ['licence expired', 'licence * revoked']
steps:
  call-the-vendor: ['Call the vendor.']
marks:
  - {name: guard-armed, from: [guard], when: ['guard is armed'], unless: partly, regex: 'armed$', named_only: true}
  - {name: guard-strict, from: [guard], when: ['strict mode']}
  - {name: guard-offline, from: [guard], when: ['offline mode']}
  - {name: guard-synced, from: [guard], when: ['policy synced']}
facts:
  - {name: region, from: [guard], when: ['guarding region'], capture: 'region (\S+)'}
  - {name: cloud, value: gce, from: [guard], when: ['guarding region']}
causes:
  - id: site.licence
    title: The guard's licence has lapsed
    about: It blocks the network without one.
    capture: ['seat (?P<seat>\d+)']
    notes: ['The seat is {seat}.']
    explains: [site.guard-unwell, 'cni.*']
    cleared_by: [guard-armed]
    fix:
      - 'Renew seat {seat}.'
      - '@call-the-vendor'
      - {do: Mend it the new way., kops: 1.28-}
      - {do: Mend it the old way., kops: -1.27}
      - {do: Mend the worker., role: worker}
      - {do: Mend the control plane., role: control-plane}
      - {do: Mend it on GCE., cloud: gce}
      - {do: Mend it on AWS., cloud: aws}
    rules:
      - from: [guard, addon, stamp]
        when: ['@lapsed', 'seat']
        unless: trial
        regex: 'seat \d+'
        samples: ['licence expired for seat 7']
        misses: ['trial licence expired for seat 7']
      - from: [guard]
        when: ['policy is stale']
        grace: 30m
        cleared_by: [guard-synced]
      - from: [guard]
        when: ['vendor is unreachable']
        hint: true
        confirmed_by: guard-strict
        harmless_with: guard-offline
      - {from: [kubelet], when: ['admission refused by guard'], any_pod: true}
      - {from: [kubelet], when: ['quota refused by guard']}
      - {from: [guard], when: ['not entitled'], named_only: true}
  - id: site.guard-unwell
    title: The guard is unwell
    vague: true
    grace: 4m
    fix: [Read its log.]
    rules:
      - {from: [guard], when: ['guard is unwell']}
  - id: site.tampered
    title: The guard found tampering
    once: true
    fix: [Replace the node.]
    rules:
      - {from: [boot], when: ['tampering found']}
  - id: site.vault-sealed
    title: The control plane's vault is sealed
    control_plane: true
    fix: [Unseal it.]
    rules:
      - {from: [guard], when: ['vault is sealed']}
  - id: site.no-vault
    title: The vault doesn't answer
    remote: true
    fix: [Look at the control plane.]
    rules:
      - {from: [guard], when: ['vault does not answer']}
  - id: site.scratch-full
    title: The scratch volume is full
    fix: [Empty it.]
    rules:
      # The built-in rules for these lines had the priorities 90, 70, 50 and 30, and a site's rule wins a tie.
      - {from: [nodeup], when: ['/scratch/high'], priority: 90}
      - {from: [nodeup], when: ['/scratch/cert'], priority: 70}
      - {from: [nodeup], when: ['/scratch/plain']}
      - {from: [nodeup], when: ['/scratch/low'], priority: 30}
  - id: package.locked
    fix: [Stop the patch robot.]
    rules:
      - {from: [nodeup], when: ['patch robot is busy']}
