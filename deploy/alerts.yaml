# Prometheus alert rules for Fitledger. docs/operators/alerts.md says what to do when each one fires.
# Every server reports on the whole deployment, so the rules use the worst value from any server.
# The rules expect a scrape job named "fitledger".
groups:
  - name: fitledger
    rules:
      - alert: FitledgerServerDown
        expr: up{job="fitledger"} == 0 or absent(up{job="fitledger"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Prometheus cannot scrape the server {{ $labels.instance }}."
      - alert: FitledgerDatabaseDown
        expr: min by (role, name) (fitledger_database_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.role }} database {{ $labels.name }} cannot be read or written."
      - alert: FitledgerDiskLow
        expr: fitledger_disk_free_bytes < fitledger_disk_min_free_bytes
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.directory }} on {{ $labels.instance }} has only {{ $value | humanize1024 }}B free."
      - alert: FitledgerOutboxLagging
        expr: max by (shard, destination) (fitledger_outbox_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Shard {{ $labels.shard }} is {{ $value | humanizeDuration }} behind in delivering to {{ $labels.destination }}."
      - alert: FitledgerEventsParked
        expr: max by (shard) (fitledger_parked_events) > 0
        labels: {severity: warning}
        annotations:
          summary: "Shard {{ $labels.shard }} has {{ $value }} events that a destination could not accept."
      - alert: FitledgerReportsStale
        expr: max(fitledger_reports_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A report has awaited its refresh for {{ $value | humanizeDuration }}."
      - alert: FitledgerReportsWithheld
        expr: max(fitledger_reports_awaiting_rebuild) > 0 unless max(fitledger_jobs{kind="rebuild"}) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "ClickHouse lacks scorecards of {{ $value }} campaigns, and no rebuild is under way."
      - alert: FitledgerCopiesDiffer
        expr: max by (campaign) (fitledger_reconciliation_differences) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} records of campaign {{ $labels.campaign }} differ from the shards."
      - alert: FitledgerImportsWaiting
        expr: max(fitledger_jobs_oldest_age_seconds{kind="import"}) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "An import has been unfinished for {{ $value | humanizeDuration }}."
      - alert: FitledgerJobStuck
        expr: max by (kind) (fitledger_jobs_oldest_age_seconds{kind!="import"}) > 6 * 3600
        labels: {severity: warning}
        annotations:
          summary: "A {{ $labels.kind }} job has been unfinished for {{ $value | humanizeDuration }}."
      - alert: FitledgerCallsFailing
        expr: >-
          sum(rate(fitledger_rpc_calls_total{code=~"Internal|Unavailable|Unknown"}[5m]))
          / sum(rate(fitledger_rpc_calls_total[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls fail through no fault of the caller."
      - alert: FitledgerCallsSlow
        expr: >-
          histogram_quantile(0.99, sum by (method, le) (rate(
          fitledger_rpc_duration_seconds_bucket{method=~".*/(Get|List|Correct|Delete).*", method!~".*/(GetStatus|GetCluster|.*Template|.*Workbook)"}[5m]))) > 2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One call of {{ $labels.method }} in a hundred takes over {{ $value | humanizeDuration }}."
  - name: fitledger-cluster
    rules:
      - alert: FitledgerNodeNotReady
        expr: min by (node) (fitledger_cluster_node_ready) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The analytics node {{ $labels.node }} is down, or lacks some of its tables."
      - alert: FitledgerShardHasNoWriter
        expr: min by (shard) (fitledger_cluster_shard_writable) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Analytics shard {{ $labels.shard }} has no writer, so the reports of its campaigns stand still."
