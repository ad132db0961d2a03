# Runs two Fitledger servers, a MySQL catalog, two MySQL shards and ClickHouse.
# docs/operators/containers.md explains how to start them.
name: fitledger

x-mysql: &mysql
  image: mysql:8.4
  restart: unless-stopped
  environment:
    MYSQL_DATABASE: fitledger
    MYSQL_USER: fitledger
    MYSQL_PASSWORD: ${DATABASE_PASSWORD:?set it in deploy/.env}
    MYSQL_RANDOM_ROOT_PASSWORD: "yes"
  healthcheck:
    # Check over TCP, because that port stays closed until the image has initialised the database.
    test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
    interval: 5s
    start_period: 2m

x-server: &server
  build: ..
  restart: unless-stopped
  init: true
  stop_grace_period: 1m
  command: [serve, --config, /etc/fitledger.yaml]
  configs:
    - {source: fitledger, target: /etc/fitledger.yaml}
  environment:
    DATABASE_PASSWORD: ${DATABASE_PASSWORD:?set it in deploy/.env}
    FITLEDGER_ADMIN_TOKEN: ${FITLEDGER_ADMIN_TOKEN:?set it in deploy/.env}
    FITLEDGER_TOKEN: ${FITLEDGER_ADMIN_TOKEN:-} # the token for commands that you run inside the container
  healthcheck:
    test: [CMD, fitledger, ready]
    interval: 10s
    timeout: 10s
    start_period: 10m # an upgrade migrates the databases before the server listens
  depends_on:
    catalog: {condition: service_healthy}
    s1: {condition: service_healthy}
    s2: {condition: service_healthy}
    clickhouse: {condition: service_healthy}

services:
  server1:
    <<: *server
    hostname: server1 # a server identifies its leases by its hostname, so keep it fixed
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:50051:50051"]
    volumes: ["server1:/var/lib/fitledger"]
  server2:
    <<: *server
    hostname: server2
    ports: ["127.0.0.1:8081:8080", "127.0.0.1:50052:50051"]
    volumes: ["server2:/var/lib/fitledger"]

  catalog:
    <<: *mysql
    volumes: ["catalog:/var/lib/mysql"]
  s1:
    <<: *mysql
    volumes: ["s1:/var/lib/mysql"]
  s2:
    <<: *mysql
    volumes: ["s2:/var/lib/mysql"]
  s3:
    <<: *mysql
    profiles: [grow]
    volumes: ["s3:/var/lib/mysql"]

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    environment:
      CLICKHOUSE_DB: fitledger
      CLICKHOUSE_USER: fitledger
      CLICKHOUSE_PASSWORD: ${DATABASE_PASSWORD:?set it in deploy/.env}
    ulimits:
      nofile: 262144
    configs:
      - {source: clickhouse-logs, target: /etc/clickhouse-server/config.d/logs.xml}
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://clickhouse:8123/ping"]
      interval: 5s
      start_period: 1m
    volumes: ["clickhouse:/var/lib/clickhouse"]

configs:
  fitledger:
    file: fitledger.yaml
  clickhouse-logs:
    file: clickhouse-logs.xml

volumes:
  server1:
  server2:
  catalog:
  s1:
  s2:
  s3:
  clickhouse:
