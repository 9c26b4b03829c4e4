# An AWS Systems Manager command document. docs/shipping.md shows how to run it and merge the reports.
schemaVersion: '2.2'
description: Run nodediag on kOps nodes, and print its JSON report. It leaves nothing behind.
parameters:
  UrlAmd64:
    type: String
    description: Where to download nodediag-linux-amd64. Leave it empty to run a nodediag that is installed.
    default: ''
    allowedPattern: '^(https?://[A-Za-z0-9._~:/?&=%+@-]+)?$'
  Sha256Amd64:
    type: String
    description: Its SHA-256.
    default: ''
    allowedPattern: '^([0-9a-f]{64})?$'
  UrlArm64:
    type: String
    description: Where to download nodediag-linux-arm64.
    default: ''
    allowedPattern: '^(https?://[A-Za-z0-9._~:/?&=%+@-]+)?$'
  Sha256Arm64:
    type: String
    description: Its SHA-256.
    default: ''
    allowedPattern: '^([0-9a-f]{64})?$'
mainSteps:
  - action: aws:runShellScript
    name: diagnose
    inputs:
      timeoutSeconds: 300
      runCommand:
        - |
          url='{{ UrlAmd64 }}' sum='{{ Sha256Amd64 }}'
          if [ "$(uname -m)" = aarch64 ]; then url='{{ UrlArm64 }}' sum='{{ Sha256Arm64 }}'; fi
          # user-data keeps its download in one of the last two.
          program=nodediag PATH=$PATH:/opt/nodediag:/var/lib/toolbox/nodediag
          if [ -n "$url" ]; then
            program=$(mktemp "$PWD/nodediag.XXXXXX") || exit 2
            trap 'rm -f "$program"' EXIT
            curl -fsSL --retry 3 --connect-timeout 10 -o "$program" "$url" || exit 2
            echo "$sum  $program" | sha256sum -c >/dev/null || { echo "the download has the wrong SHA-256" >&2; exit 2; }
            chmod 700 "$program"
          fi
          # Systems Manager keeps 24,000 characters of output, so the indentation goes. A verdict is no failure.
          report=$("$program" "$@" -o json)
          [ -n "$report" ] || exit 2
          printf '%s\n' "$report" | sed 's/^ *//' | tr -d '\n'
