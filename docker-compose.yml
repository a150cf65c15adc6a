# Remit for a team, on one host. See docs/deployment.md.
name: remit

x-postgres: &postgres
  image: postgres:16.10
  restart: unless-stopped
  healthcheck:
    test: [CMD, pg_isready, --host, 127.0.0.1]
    interval: 5s
    retries: 30

x-remit: &remit
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - {path: "${REMIT_PROJECT:?the folder that holds remit.yaml}/.env", required: false}
  environment:
    REMIT_DATABASE_URL: postgresql://remit@ledger/remit
    PGPASSWORD: ${LEDGER_PASSWORD:?choose a password for the ledger}
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_NAMESPACE: remit
    REMIT_TEMPORAL_UI: http://127.0.0.1:8233
    REMIT_WEB_URL: ${REMIT_WEB_URL:-http://127.0.0.1:8420}
  volumes:
    - {type: bind, source: "${REMIT_PROJECT:?the folder that holds remit.yaml}", target: /project, read_only: true}
    - state:/project/.remit
    - keys:/keys
  depends_on:
    ledger: {condition: service_healthy}
    temporal-namespace: {condition: service_completed_successfully}

services:
  ledger:
    <<: *postgres
    environment:
      POSTGRES_USER: remit
      POSTGRES_PASSWORD: ${LEDGER_PASSWORD:?choose a password for the ledger}
    volumes: ["ledger:/var/lib/postgresql/data"]

  temporal-database:
    <<: *postgres
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${TEMPORAL_DB_PASSWORD:?choose a password for Temporal}
    volumes: ["temporal:/var/lib/postgresql/data"]

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    environment:
      SQL_PASSWORD: ${TEMPORAL_DB_PASSWORD:?choose a password for Temporal}
    entrypoint: [sh, -ec]
    command:
      - |
        sql() { temporal-sql-tool --plugin postgres12 --ep temporal-database -p 5432 -u temporal --db "$$@"; }
        schemas=/etc/temporal/schema/postgresql/v12
        sql temporal_visibility create
        sql temporal setup-schema -v 0.0
        sql temporal update-schema -d $$schemas/temporal/versioned
        sql temporal_visibility setup-schema -v 0.0
        sql temporal_visibility update-schema -d $$schemas/visibility/versioned
    depends_on:
      temporal-database: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: temporal-database
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_DB_PASSWORD:?choose a password for Temporal}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic.yaml
    configs:
      - {source: temporal, target: /etc/temporal/dynamic.yaml}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 5s
      retries: 30
    depends_on:
      temporal-schema: {condition: service_completed_successfully}

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    restart: on-failure:10
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -ec]
    command:
      - temporal operator namespace describe -n remit || temporal operator namespace create -n remit --retention 720h
    depends_on:
      temporal: {condition: service_healthy}

  temporal-ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: remit
      TEMPORAL_DISABLE_WRITE_ACTIONS: "true"
    ports: ["127.0.0.1:8233:8080"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
      interval: 10s
    depends_on:
      temporal: {condition: service_healthy}

  worker:
    <<: *remit
    command: [worker]
    deploy: {replicas: 2}
    stop_grace_period: 11m  # a worker gives its effects ten minutes to finish

  web:
    <<: *remit
    command: [serve, --host, 0.0.0.0, --port, "8420"]
    ports: ["127.0.0.1:8420:8420"]
    stop_grace_period: 20s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8420/health', timeout=5)"]
      interval: 10s
      start_period: 60s

configs:
  temporal:
    content: |
      system.enableActivityEagerExecution: [{value: true}]
      history.transferProcessorMaxPollRPS: [{value: 1000}]

volumes:
  ledger:
  temporal:
  keys:
  state:
