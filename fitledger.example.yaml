# An example configuration for many schools, with MySQL shards, an external ClickHouse and TLS.
# Start a server with `fitledger serve --config FILE`. docs/operators/configuration.md lists every key.

# Each server needs its own data directory. With external databases, the directory contains only a lock file.
data: /var/lib/fitledger

http: 0.0.0.0:8443
grpc: 0.0.0.0:50051
metrics: 127.0.0.1:9464 # Prometheus can scrape this address without a token
public_url: https://fitness.example.org:8443 # the address in links and on slips
tls:
  cert_file: /etc/fitledger/server.crt
  key_file: /etc/fitledger/server.key

# Set FITLEDGER_ADMIN_TOKEN to the same value on every server. It is the first admin token.

# Create each database empty, and Fitledger creates the tables.
# ${NAME} is replaced with the value of that environment variable.
# For PostgreSQL, write postgres://user:password@host:5432/database.
catalog: mysql://fitledger:${MYSQL_PASSWORD}@catalog.internal:3306/fitledger_catalog?tls=true

# The first start divides the data among these shards. To add a shard later, use `fitledger shard add`.
shards:
  - name: s1
    dsn: mysql://fitledger:${MYSQL_PASSWORD}@shard1.internal:3306/fitledger?tls=true
  - name: s2
    dsn: mysql://fitledger:${MYSQL_PASSWORD}@shard2.internal:3306/fitledger?tls=true

# The views are the copies that serve lists. If you omit this setting, they are stored in the shards' databases.
views:
  - name: v1
    dsn: mysql://fitledger:${MYSQL_PASSWORD}@views1.internal:3306/fitledger?tls=true

clickhouse:
  dsn: clickhouse://fitledger:${CLICKHOUSE_PASSWORD}@clickhouse.internal:9440/fitledger?secure=true

# To use several ClickHouse nodes that share one S3 bucket, set cluster instead of clickhouse.
# docs/operators/analytics-cluster.md explains how to add the nodes.
# cluster:
#   storage:
#     url: https://s3.internal/fitledger/analytics
#     access_key_id: fitledger
#     secret_access_key: ${S3_SECRET}

imports:
  workers: 4
  encoding: gb18030 # for CSV files saved on Chinese Windows

log:
  format: json
