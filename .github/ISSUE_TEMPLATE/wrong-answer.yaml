name: nodediag missed my failure, or got it wrong
description: A node that was stuck came out as unknown or healthy, had the wrong cause, or got a fix that didn't help.
body:
  - type: markdown
    attributes:
      value: |
        If nodediag's output showed a secret or a real name that it should have removed, don't post it: SECURITY.md says what to do.
  - type: textarea
    id: ticket
    attributes:
      label: The ticket's text
      description: |
        Run `sudo nodediag bundle` on the node, or `nodediag bundle PATH...` on saved logs. It writes `nodediag-TIME.md` and
        `nodediag-TIME.tar.gz`, with secrets removed and names replaced. Read both, paste the text here, and attach the archive.
    validations:
      required: true
  - type: textarea
    id: truth
    attributes:
      label: What was really wrong
      description: What made the node join in the end, and the log line that shows it. Say so if you don't know yet.
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: What `nodediag version` prints
    validations:
      required: true
