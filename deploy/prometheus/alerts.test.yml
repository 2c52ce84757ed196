# promtool test rules deploy/prometheus/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: one replica down and a half-full queue seen by two wake nobody
    interval: 1m
    input_series:
      - {series: 'up{job="sluice",instance="a"}', values: 1x30}
      - {series: 'up{job="sluice",instance="b"}', values: 0x30}
      - {series: 'sluice_store_up{instance="a"}', values: 1x30}
      - {series: 'sluice_jobs{instance="a",queue="q",state="queued"}', values: 50x30}
      - {series: 'sluice_jobs{instance="c",queue="q",state="queued"}', values: 50x30}
      - {series: 'sluice_jobs{instance="a",queue="q",state="succeeded"}', values: 900x30}
      - {series: 'sluice_queue_capacity{instance="a",queue="q"}', values: 100x30}
      - {series: 'sluice_queue_oldest_waiting_seconds{queue="q"}', values: 60x30}
      - {series: 'sluice_attempts_total{queue="q",outcome="succeeded"}', values: 0+90x30}
      - {series: 'sluice_attempts_total{queue="q",outcome="retried"}', values: 0+10x30}
      - {series: 'sluice_attempts_total{queue="quiet",outcome="failed"}', values: 0+1x30}
      - {series: 'sluice_jobs_unserved{type="resize"}', values: 3x5 0x25}
      - {series: 'sluice_outbox_invalid_rows{instance="a"}', values: 2x5 0x25}
      - {series: 'sluice_schedule_skipped_total{schedule="sync"}', values: 4x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: a pod that is scraped by its annotations is up
    interval: 1m
    input_series:
      - {series: 'up{job="kubernetes-pods",app_kubernetes_io_name="sluice"}', values: 1x10 0x10}
      - {series: 'up{job="kubernetes-pods",app_kubernetes_io_name="shop"}', values: 1x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 10m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="SluiceDown"}', value: 1}]

  - name: each trouble fires its alert
    interval: 1m
    input_series:
      - {series: 'up{job="sluice",instance="a"}', values: 0x30}
      - {series: 'sluice_store_up{instance="a"}', values: 0x30}
      - {series: 'sluice_jobs{queue="q",state="queued"}', values: 50x30}
      - {series: 'sluice_jobs{queue="q",state="scheduled"}', values: 45x30}
      - {series: 'sluice_queue_capacity{queue="q"}', values: 100x30}
      - {series: 'sluice_queue_oldest_waiting_seconds{queue="q"}', values: 0+60x30}
      - {series: 'sluice_attempts_total{queue="q",outcome="succeeded"}', values: 0+10x30}
      - {series: 'sluice_attempts_total{queue="q",outcome="retried"}', values: 0+90x30}
      - {series: 'sluice_jobs_unserved{type="resize"}', values: 3x30}
      - {series: 'sluice_outbox_invalid_rows{instance="a"}', values: 2x30}
      - {series: 'sluice_outbox_invalid_rows{instance="b"}', values: 2x30}
      - {series: 'sluice_schedule_skipped_total{schedule="sync"}', values: 0x10 1x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="SluiceDown"}', value: 1}
          - {labels: '{alertname="SluiceStoreUnreachable"}', value: 1}
          - {labels: '{alertname="SluiceQueueNearlyFull"}', value: 1}
          - {labels: '{alertname="SluiceQueueStalled"}', value: 1}
          - {labels: '{alertname="SluiceJobsFailing"}', value: 1}
          - {labels: '{alertname="SluiceJobsUnserved"}', value: 1}
          - {labels: '{alertname="SluiceOutboxRowsInvalid"}', value: 1}
          - {labels: '{alertname="SluiceScheduleSkipping"}', value: 1}

  - name: suspended jobs fill only their own capacity, and hide no failures
    interval: 1m
    input_series:
      - {series: 'up{job="sluice"}', values: 1x30}
      - {series: 'sluice_jobs{queue="roomy",state="queued"}', values: 0x30}
      - {series: 'sluice_jobs{queue="roomy",state="suspended"}', values: 500x30}
      - {series: 'sluice_queue_capacity{queue="roomy"}', values: 100x30}
      - {series: 'sluice_queue_suspended_capacity{queue="roomy"}', values: 1000x30}
      - {series: 'sluice_attempts_total{queue="roomy",outcome="suspended"}', values: 0+90x30}
      - {series: 'sluice_attempts_total{queue="roomy",outcome="failed"}', values: 0+1x30}
      - {series: 'sluice_jobs{queue="tight",state="queued"}', values: 0x30}
      - {series: 'sluice_jobs{queue="tight",state="suspended"}', values: 950x30}
      - {series: 'sluice_queue_capacity{queue="tight"}', values: 100x30}
      - {series: 'sluice_queue_suspended_capacity{queue="tight"}', values: 1000x30}
      - {series: 'sluice_attempts_total{queue="tight",outcome="suspended"}', values: 0+90x30}
      - {series: 'sluice_attempts_total{queue="tight",outcome="failed"}', values: 0+10x30}
    promql_expr_test:
      - expr: count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="SluiceQueueNearlyFull",queue="tight"}', value: 1}
          - {labels: '{alertname="SluiceJobsFailing",queue="tight"}', value: 1}

  - name: a nightly schedule is overdue after 26 hours, unless it is younger
    interval: 5m
    input_series:
      - {series: 'up{job="sluice"}', values: 1x360}
      - {series: 'sluice_schedule_last_success_timestamp_seconds{schedule="nightly-well"}', values: 60x287 86400x72}
      - {series: 'sluice_schedule_last_success_timestamp_seconds{schedule="nightly-stuck"}', values: 60x360}
      - {series: 'sluice_schedule_last_success_timestamp_seconds{schedule="nightly-never"}', values: 0x360}
      - {series: 'sluice_schedule_last_success_timestamp_seconds{schedule="nightly-new"}', values: _x200 0x160}
      - {series: 'sluice_schedule_last_success_timestamp_seconds{schedule="weekly"}', values: 60x360}
    promql_expr_test:
      - expr: count by (schedule) (ALERTS{alertstate="firing"})
        eval_time: 28h
        exp_samples:
          - {labels: '{schedule="nightly-stuck"}', value: 1}
          - {labels: '{schedule="nightly-never"}', value: 1}
