causes:
  - id: userdata.not-run
    about: cloud-init didn't run it, or it stopped at a failing command.
    fix:
      - |
        On this node, see what cloud-init did:
          cloud-init status --long; sudo tail -n 50 /var/log/cloud-init-output.log
      - together:
          - Correct spec.additionalUserData (a script of yours that never ends keeps kOps's from running; Flatcar takes none), or choose a spec.image that has cloud-init.
          - '@edit-group'
      - '@roll-out'

  - id: userdata.download-failed
    about: It tries every mirror, sleeps a minute and starts again, for ever. Nothing else of kOps has run.
    notes: [{kops: '1.37-', known: true, do: 'The script needs curl and xz in the image.'}]
    capture: ['(?P<url>https?://(?P<host>[\w.-]+)[\w./:%+-]*nodeup[\w-]*(?:\.xz)?)']
    fix:
      - first:
          - when: '(xz|curl|wget): (command )?not found|find curl or wget|Failed to decompress'
            unless: 'curl: \(\d+\)|ERROR \d{3}|unable to resolve'
            for: no xz or curl
            all:
              - first:
                  - when: xz
                    do: |
                      The download worked, but xz can't unpack it. On this node, install xz (dnf install xz on the RHEL family), and the script goes on. If it is there, the mirror's file is damaged:
                        sudo apt-get install xz-utils
                  - |
                    On this node, install curl and xz, and the script goes on:
                      sudo apt-get install curl xz-utils
              - together: ['For new nodes, choose a spec.image that has it.', '@edit-group']
              - '@apply'
          - {when: 'curl: \((60|35|51)\)|certificate', do: '@outside-certificate'}
          - when: '(s3|gs|azureblob)://'
            all:
              - 'In {cloud_console}, check that {object or nodeup} exists, and that this node''s {cloud_identity} may read it.'
              - '@copy-assets'
              - '@retries'
          - when: 'error:? 40[34]|ERROR 40[34]|not found|forbidden'
            for: 403 or 404
            all: ['{host or The server} answers, but doesn''t serve this file. Check KOPS_BASE_URL and NODEUP_URL where you run kops; after changing them, apply and replace the node.', '@copy-assets', '@retries']
          - all:
              - first:
                  - if: '{url}'
                    do: |
                      On this node, get the reason from curl:
                        curl -fsSIL -m 30 {url}
                  - |
                    On this node, see which URLs the script tries, and why each fails:
                      sudo grep -h ^NODEUP_URL -r /var/lib/cloud/instance/scripts; sudo tail -n 40 /var/log/cloud-init-output.log
              - {do: '@open-path', with: {path_needed: '{cloud_egress}'}}
              - If the URL is wrong or out of reach from this region, set spec.assets.fileRepository (or KOPS_BASE_URL) to a mirror, apply, and replace the node.
              - '@retries'
      - '@check'

  - id: userdata.hash-mismatch
    about: A mirror or a proxy serves other bytes than the ones that the user-data was made for.
    fix:
      - |
        On this node, see which URL gave which hash:
          sudo grep -iE 'corrupted|hash' /var/log/cloud-init-output.log | tail
      - '@copy-assets'
      - The script tries again every minute, so a mended mirror or proxy is enough.
      - together: ['Only if nodeup was rebuilt under KOPS_BASE_URL, so that the user-data needs its new hash:', '@apply', '@replace']
      - '@check'
