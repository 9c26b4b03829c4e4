# Example Prometheus rules for the file that `nodediag watch --metrics-file` keeps.
groups:
  - name: nodediag
    rules:
      - alert: KopsNodeStuck
        # The file stays after watch has ended, so only a fresh one counts.
        expr: nodediag_cause == 1 and ignoring (cause) (time() - nodediag_last_check_timestamp_seconds < 300)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} is stuck: {{ $labels.cause }}'
          description: 'Run nodediag explain {{ $labels.cause }}, or read /var/log/nodediag/report.md on the node.'
