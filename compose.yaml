# Put JIDE_SECRET_KEY and POSTGRES_PASSWORD in .env, with any other setting from docs/settings.md.
x-jide: &jide
  build: .
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://jide:${POSTGRES_PASSWORD:?}@postgres/jide
    CELERY_BROKER_URL: redis://redis
    JIDE_SECRET_KEY: ${JIDE_SECRET_KEY:?}
  volumes:
    # Holds the ledger of erasures and the backups, so every service shares it.
    - home:/data
    - cache:/cache

x-service: &service
  <<: *jide
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  migrate:
    <<: *jide
    command: migrate
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *service
    command: web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 10m

  worker:
    <<: *service
    command: worker

  beat:
    <<: *service
    command: beat

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # An error's statement and detail can quote a player.
    command: postgres -c log_min_messages=fatal -c log_min_error_statement=panic -c log_error_verbosity=terse -c jit=off
    environment:
      POSTGRES_USER: jide
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, jide]
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    restart: unless-stopped

volumes:
  cache:
  home:
  postgres:
