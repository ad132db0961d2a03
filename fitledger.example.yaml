# A province: MySQL shards and an external ClickHouse, behind TLS.
# Start it with `fitledger serve --config FILE`. docs/operators/configuration.md lists every key.

# Each server needs a directory of its own. With the databases elsewhere it holds only a lock.
data: /var/lib/fitledger

http: 0.0.0.0:8443
grpc: 0.0.0.0:50051
metrics: 127.0.0.1:9464 # for Prometheus; needs no token
tls:
  cert_file: /etc/fitledger/server.crt
  key_file: /etc/fitledger/server.key

# Give every server the same first admin token, in FITLEDGER_ADMIN_TOKEN.

# Create each database empty; Fitledger makes the tables. ${NAME} is read from the environment.
# For PostgreSQL, write postgres://user:password@host:5432/database.
catalog: mysql://fitledger:${MYSQL_PASSWORD}@catalog.internal:3306/fitledger_catalog?tls=true

# The first start deals the buckets to these shards. Later ones are added with `fitledger shard add`.
shards:
  - name: s1
    dsn: mysql://fitledger:${MYSQL_PASSWORD}@shard1.internal:3306/fitledger?tls=true
  - name: s2
    dsn: mysql://fitledger:${MYSQL_PASSWORD}@shard2.internal:3306/fitledger?tls=true

# Without this list the views live in the shards' databases.
views:
  - name: v1
    dsn: mysql://fitledger:${MYSQL_PASSWORD}@views1.internal:3306/fitledger?tls=true

clickhouse:
  dsn: clickhouse://fitledger:${CLICKHOUSE_PASSWORD}@clickhouse.internal:9440/fitledger?secure=true

# Or, in place of clickhouse, a cluster of nodes over one bucket. docs/operators/analytics-cluster.md says how to add them.
# cluster:
#   storage:
#     url: https://s3.internal/fitledger/analytics
#     access_key_id: fitledger
#     secret_access_key: ${S3_SECRET}

imports:
  workers: 4
  encoding: gb18030 # for CSV files saved by Chinese Windows

log:
  format: json
