# The few things worth waking someone for. The scrape job is taken to be named sluice.
# Every replica reports the same depth and age of a queue, so those take the maximum, never the sum.
groups:
  - name: sluice
    rules:
      - alert: SluiceDown
        expr: absent(up{job="sluice"} == 1)
        for: 2m
        labels:
          severity: page
        annotations:
          summary: No replica of Sluice answers, so no job is accepted or run.

      - alert: SluiceStoreUnreachable
        expr: sluice_store_up == 0
        for: 2m
        labels:
          severity: page
        annotations:
          summary: "{{ $labels.instance }} cannot use its store. Look at the database, and at the disk's free space."

      - alert: SluiceQueueNearlyFull
        expr: >
          sum by (queue) (max by (queue, state) (sluice_jobs{state=~"scheduled|queued|running"}))
          / max by (queue) (sluice_queue_capacity) > 0.9
        for: 10m
        labels:
          severity: page
        annotations:
          summary: "Queue {{ $labels.queue }} is over 90% full. At 100%, submits wait and are then refused."

      - alert: SluiceQueueStalled
        expr: max by (queue) (sluice_queue_oldest_waiting_seconds) > 900
        for: 5m
        labels:
          severity: page
        annotations:
          summary: "A job in queue {{ $labels.queue }} has waited over 15 minutes. Is the queue paused, or at a limit?"

      - alert: SluiceJobsFailing
        expr: >
          sum by (queue) (rate(sluice_attempts_total{outcome=~"retried|failed"}[10m]))
          / sum by (queue) (rate(sluice_attempts_total[10m])) > 0.5
          and sum by (queue) (increase(sluice_attempts_total[10m])) >= 20
        for: 15m
        labels:
          severity: page
        annotations:
          summary: "Most attempts in queue {{ $labels.queue }} fail. The dashboard shows their errors."
