# Before the first `docker compose up`:  echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
# `docker compose logs web` then shows the link that makes the first administrator.
name: likewise

x-likewise: &likewise
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://likewise@postgres:5432/likewise
    PGPASSWORD: ${POSTGRES_PASSWORD:?put a password for the database in .env, as docker-compose.yml shows}
    REDIS_URL: redis://redis:6379/0
    LIKEWISE_URL: ${LIKEWISE_URL:-http://localhost:8000}
    LIKEWISE_EMAIL_FROM: ${LIKEWISE_EMAIL_FROM:-}
    EMAIL_URL: ${EMAIL_URL:-}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-checked: &checked
  interval: 30s
  timeout: 20s
  start_period: 90s

services:
  web:
    <<: *likewise
    command: [likewise, web, --host, 0.0.0.0, --port, "8000", --processes, "2"]
    ports:
      - ${LIKEWISE_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  scheduler:
    <<: *likewise
    command: [likewise, scheduler]
    healthcheck:
      <<: *checked
      test: [CMD, likewise, scheduler, --check]

  scoring-worker:
    <<: *likewise
    command: [likewise, worker, --queue, scoring]
    # Priorities do not reach across containers; shares do. The default is 1024.
    cpu_shares: 512
    healthcheck:
      <<: *checked
      test: [CMD, likewise, worker, --queue, scoring, --check]

  slow-worker:
    <<: *likewise
    command: [likewise, worker, --queue, slow]
    cpu_shares: 128
    healthcheck:
      <<: *checked
      test: [CMD, likewise, worker, --queue, slow, --check]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: likewise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password for the database in .env, as docker-compose.yml shows}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while the database is first made, a temporary server answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, likewise]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # It carries only wake-ups, so it keeps nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
