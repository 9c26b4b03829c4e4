causes:
  - id: unit.crash-loop
    about: Its last words before an exit are the best lead.
    fix:
      - |
        On this node, read the lines before an exit:
          sudo journalctl -u {unit} -n 100 --no-pager
      - If they don't point at your spec or image, run nodediag bundle and attach the result to a kOps issue.

  - id: pod.crash-loop
    about: The evidence is the best lead.
    fix:
      - On this node, read the log that the evidence names.
