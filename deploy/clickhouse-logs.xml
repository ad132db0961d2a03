<!-- ClickHouse keeps most of its system logs for ever unless they have a TTL. -->
<clickhouse>
  <asynchronous_metric_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></asynchronous_metric_log>
  <error_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></error_log>
  <metric_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></metric_log>
  <part_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></part_log>
  <processors_profile_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></processors_profile_log>
  <query_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></query_log>
  <query_metric_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></query_metric_log>
  <query_thread_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></query_thread_log>
  <query_views_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></query_views_log>
  <text_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></text_log>
  <trace_log><ttl>event_date + INTERVAL 7 DAY DELETE</ttl></trace_log>
  <!-- This log has its own engine, which rules out the ttl setting. Fitledger sends no traces. -->
  <opentelemetry_span_log remove="remove"/>
</clickhouse>
