# docs/cluster.md says how to write .env, with the passwords, and then:
#   docker compose up -d --scale worker=4

x-press: &press
  build: .
  init: true
  environment: &servers
    SUDOKU_PRESS_DB: postgresql://press@postgres:5432/press
    SUDOKU_PRESS_BROKER: redis://redis:6379/0
    SUDOKU_PRESS_SHARED: /home/press/shared
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  volumes: ["shared:/home/press/shared"]

services:
  redis:
    image: redis:7-alpine
    # Nothing is kept on disk: SQL sends again whatever Redis loses.
    command: [redis-server, --save, "", --appendonly, "no"]
    ports: ["127.0.0.1:${REDIS_PORT:-16379}:6379"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    shm_size: 1gb  # Parallel queries and VACUUM outgrow Docker's default of 64 MB.
    environment:
      POSTGRES_USER: press
      POSTGRES_DB: press
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    ports: ["127.0.0.1:${POSTGRES_PORT:-15432}:5432"]
    healthcheck:
      # By TCP, because the image's first start serves on its socket alone for a moment.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=press]
      interval: 2s
      retries: 30
    restart: unless-stopped

  migrate:
    <<: *press
    command: [sudoku-press, db, upgrade]
    depends_on:
      postgres: {condition: service_healthy}

  worker:
    <<: *press
    command: [sudoku-press, worker, --concurrency, "1"]
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
    stop_grace_period: 30s
    restart: unless-stopped

  web:
    <<: *press
    # It must listen beyond the container's own loopback, so it does not start without a token.
    # Other containers, such as Prometheus, reach it by the name of the service.
    command: [sudoku-press, serve, --host, 0.0.0.0, --allow-host, web, --books, books]
    environment:
      <<: *servers
      SUDOKU_PRESS_TOKEN: ${SUDOKU_PRESS_TOKEN:-}
    ports: ["127.0.0.1:${DESK_PORT:-8000}:8000"]
    volumes: ["books:/home/press/books", "shared:/home/press/shared"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
    restart: unless-stopped

volumes:
  postgres:
  books:
  shared:
