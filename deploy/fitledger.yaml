# The configuration of the servers in compose.yaml.
# They need no TLS, because that file publishes their ports only on the host's loopback address.
allow_plaintext: true

catalog: mysql://fitledger:${DATABASE_PASSWORD}@catalog:3306/fitledger
shards:
  - name: s1
    dsn: mysql://fitledger:${DATABASE_PASSWORD}@s1:3306/fitledger
  - name: s2
    dsn: mysql://fitledger:${DATABASE_PASSWORD}@s2:3306/fitledger
clickhouse:
  dsn: clickhouse://fitledger:${DATABASE_PASSWORD}@clickhouse:9000/fitledger
