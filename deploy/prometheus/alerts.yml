# The few things worth waking someone for.
# Every replica reports the same depth and age of a queue, so those take the maximum, never the sum.
groups:
  - name: sluice
    rules:
      # A scrape job named sluice, or one that finds the manifests' pods by their annotations and copies their labels.
      - alert: SluiceDown
        expr: absent(up{job="sluice"} == 1 or up{app_kubernetes_io_name="sluice"} == 1)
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
          sum by (queue) (max by (queue, state) (sluice_jobs{state=~"blocked|scheduled|queued|running"}))
          / max by (queue) (sluice_queue_capacity) > 0.9
          or max by (queue) (sluice_jobs{state="suspended"}) / max by (queue) (sluice_queue_suspended_capacity) > 0.9
        for: 10m
        labels:
          severity: page
        annotations:
          summary: "Queue {{ $labels.queue }} is at over 90% of its capacity or its suspendedCapacity. At 100%, submits wait and are then refused."

      - alert: SluiceQueueStalled
        expr: max by (queue) (sluice_queue_oldest_waiting_seconds) > 900
        for: 5m
        labels:
          severity: page
        annotations:
          summary: "A job in queue {{ $labels.queue }} has waited over 15 minutes. Is the queue paused, or at a limit?"

      # A durable function suspends many times, and those attempts would hide the ones that fail.
      - alert: SluiceJobsFailing
        expr: >
          sum by (queue) (rate(sluice_attempts_total{outcome=~"retried|failed"}[10m]))
          / sum by (queue) (rate(sluice_attempts_total{outcome!="suspended"}[10m])) > 0.5
          and sum by (queue) (increase(sluice_attempts_total{outcome!="suspended"}[10m])) >= 20
        for: 15m
        labels:
          severity: page
        annotations:
          summary: "Most attempts in queue {{ $labels.queue }} fail. The dashboard shows their errors."

      - alert: SluiceJobsUnserved
        expr: max by (type) (sluice_jobs_unserved) > 0
        for: 10m
        labels:
          severity: page
        annotations:
          summary: "Jobs of type {{ $labels.type }} wait, and no worker asks for that type."

      - alert: SluiceOutboxRowsInvalid
        expr: max(sluice_outbox_invalid_rows) > 0
        for: 10m
        labels:
          severity: page
        annotations:
          summary: "Rows of the outbox are invalid, and make no job. Their column error says why."

      # Only you know how often a schedule should succeed. Copy this rule for those of another pace.
      # The time is 0 until the first success, so the last line spares a schedule that is younger than that.
      - alert: SluiceScheduleOverdue
        expr: >
          time() - max by (schedule) (sluice_schedule_last_success_timestamp_seconds{schedule=~".*(nightly|daily).*"})
          > 26 * 3600
          and on (schedule) sluice_schedule_last_success_timestamp_seconds offset 26h
        for: 10m
        labels:
          severity: page
        annotations:
          summary: "Schedule {{ $labels.schedule }} has not succeeded for over 26 hours."

      - alert: SluiceScheduleSkipping
        expr: max by (schedule) (increase(sluice_schedule_skipped_total[1h])) > 0
        labels:
          severity: ticket
        annotations:
          summary: "Schedule {{ $labels.schedule }} skipped a firing. Its page in the dashboard says why."
