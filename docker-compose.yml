# Remit for a team, on one machine. docs/deployment.md explains it.
name: remit

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]

x-check: &check
  interval: 5s
  timeout: 5s
  retries: 12
  start_period: 60s

x-remit: &remit
  <<: *service
  build:
    context: .
    args:
      PROJECT: ${REMIT_PROJECT:-specs}
  init: true
  cap_drop: [ALL]
  env_file:
    - {path: remit.env, required: false}  # keys for models and tools, sign-in, OTEL_*
  environment:
    REMIT_DATABASE_URL: postgresql://remit@postgres/remit
    PGPASSWORD: ${REMIT_DB_PASSWORD:?set it in .env}
    REMIT_SIGNING_KEY_FILE: /var/lib/remit/signing.key
    REMIT_LOG_FORMAT: json
    REMIT_WEB_URL: ${REMIT_WEB_URL:-http://localhost:8420}
    REMIT_TEMPORAL_UI: ${REMIT_TEMPORAL_UI:-http://localhost:8233}
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_NAMESPACE: remit
  volumes:
    - signing-key:/var/lib/remit  # every process of a ledger signs with the same key
    - oauth:/project/.remit/oauth  # a refresh token that rotates can be used only once
    - tool-data:/project/data  # where the example's tools keep their files
  depends_on:
    postgres: {condition: service_healthy}
    temporal-namespace: {condition: service_completed_successfully}

services:
  postgres:
    <<: *service
    image: postgres:15.14-bookworm
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      REMIT_DB_PASSWORD: ${REMIT_DB_PASSWORD:?set it in .env}
      TEMPORAL_DB_PASSWORD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      <<: *check
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]  # by TCP, which is off until it is set up

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    entrypoint: [sh, /deploy/temporal-schema.sh]
    environment:
      SQL_PASSWORD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
    volumes: ["./deploy:/deploy:ro"]
    depends_on:
      postgres: {condition: service_healthy}

  temporal:
    <<: *service
    image: temporalio/server:1.31.0
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_DB_PASSWORD:?set it in .env}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /deploy/temporal.yaml
    volumes: ["./deploy:/deploy:ro"]
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    healthcheck:
      <<: *check
      test: [CMD, nc, -z, 127.0.0.1, "7233"]

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    entrypoint: [sh, /deploy/temporal-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: remit
    volumes: ["./deploy:/deploy:ro"]
    depends_on:
      temporal: {condition: service_healthy}

  temporal-ui:
    <<: *service
    image: temporalio/ui:2.49.1
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: remit
      TEMPORAL_DISABLE_WRITE_ACTIONS: "true"
    ports: ["127.0.0.1:8233:8080"]
    depends_on:
      temporal: {condition: service_healthy}
    healthcheck:
      <<: *check
      test: [CMD, nc, -z, 127.0.0.1, "8080"]

  worker:
    <<: *remit
    command: [worker, --metrics-port, "9464"]
    deploy: {replicas: 2}
    stop_grace_period: 11m  # a worker gives its effects 10 minutes
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:9464/metrics')"]

  web:
    <<: *remit
    command: [serve, --host, 0.0.0.0, --port, "8420"]
    ports: ["127.0.0.1:8420:8420"]
    stop_grace_period: 30s
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8420/health')"]

volumes:
  postgres:
  signing-key:
  oauth:
  tool-data:
