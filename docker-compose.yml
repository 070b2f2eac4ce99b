# docker compose up --detach --build --scale worker-extract=4

x-cookies: &cookies
  type: bind
  read_only: true
  bind:
    create_host_path: false # a wrong path is an error, and not a new folder

x-app: &app
  build:
    context: .
    args:
      IMAGE_YTDLP: ${IMAGE_YTDLP:-locked}
  init: true # collects the child processes of a worker, and passes signals on
  env_file:
    - path: .env
      required: false
  # These win over .env, whose paths and URLs describe the host.
  environment: &environment
    DATA_DIR: /data
    VIDEO_DIR: /data/videos
    MODEL_DIR: /data/models
    DATABASE_URL: postgresql://framecrawl@postgres:5432/framecrawl
    PGPASSWORD: ${POSTGRES_PASSWORD:-framecrawl} # outside the URL, so it needs no escaping
    REDIS_URL: redis://redis:6379/0
    REQUEST_STREAM: ${REQUEST_STREAM:-}
    EVENT_STREAM: ${EVENT_STREAM:-}
    COOKIES_FILE: ${COOKIES_FILE:+/cookies/all}
    PER_PLATFORM__YOUTUBE__COOKIES_FILE: ${PER_PLATFORM__YOUTUBE__COOKIES_FILE:+/cookies/youtube}
    PER_PLATFORM__INSTAGRAM__COOKIES_FILE: ${PER_PLATFORM__INSTAGRAM__COOKIES_FILE:+/cookies/instagram}
    PER_PLATFORM__TIKTOK__COOKIES_FILE: ${PER_PLATFORM__TIKTOK__COOKIES_FILE:+/cookies/tiktok}
    PER_PLATFORM__VIMEO__COOKIES_FILE: ${PER_PLATFORM__VIMEO__COOKIES_FILE:+/cookies/vimeo}
    PER_PLATFORM__BILIBILI__COOKIES_FILE: ${PER_PLATFORM__BILIBILI__COOKIES_FILE:+/cookies/bilibili}
  volumes:
    - data:/data
    # A mount cannot be left out, so /dev/null stands in for a file that is not set.
    - {<<: *cookies, source: "${COOKIES_FILE:-/dev/null}", target: /cookies/all}
    - {<<: *cookies, source: "${PER_PLATFORM__YOUTUBE__COOKIES_FILE:-/dev/null}", target: /cookies/youtube}
    - {<<: *cookies, source: "${PER_PLATFORM__INSTAGRAM__COOKIES_FILE:-/dev/null}", target: /cookies/instagram}
    - {<<: *cookies, source: "${PER_PLATFORM__TIKTOK__COOKIES_FILE:-/dev/null}", target: /cookies/tiktok}
    - {<<: *cookies, source: "${PER_PLATFORM__VIMEO__COOKIES_FILE:-/dev/null}", target: /cookies/vimeo}
    - {<<: *cookies, source: "${PER_PLATFORM__BILIBILI__COOKIES_FILE:-/dev/null}", target: /cookies/bilibili}

x-worker: &worker
  <<: *app
  restart: unless-stopped
  stop_grace_period: 20s # a worker drains for up to 10 s, then hands its job back
  depends_on:
    migrate:
      condition: service_completed_successfully
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, python, -m, workers.health]
    interval: 15s
    timeout: 10s
    start_period: 30s
    retries: 3

services:
  postgres:
    image: postgres:17
    command: [postgres, -c, max_connections=200, -c, jit=off]
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: framecrawl
      POSTGRES_DB: framecrawl
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-framecrawl}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's set-up server answers on the socket too early.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=framecrawl]
      interval: 3s
      timeout: 5s
      start_period: 30s
      retries: 10

  redis:
    image: valkey/valkey:8
    # Workers rebuild their wake-ups from PostgreSQL, but a request on a stream is only here.
    command: [valkey-server, --save, "", --appendonly, "yes"]
    volumes:
      - redis:/data
    restart: unless-stopped
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 3s
      timeout: 5s
      retries: 10

  migrate:
    <<: *app
    command: [framecrawl, migrate]
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  web:
    <<: *worker
    # Inside a container this is beyond loopback, so it needs an API_TOKEN of 16+ characters.
    # With none it says so and stays down, since no restart would help.
    restart: ${API_TOKEN:+unless-stopped}
    environment:
      <<: *environment
      API_TOKEN: ${API_TOKEN:-}
    command: [framecrawl, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - "127.0.0.1:8000:8000"
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:8000/healthz")
      interval: 15s
      timeout: 10s
      start_period: 30s
      retries: 3

  worker-crawl:
    <<: *worker
    command: [framecrawl, worker, crawl]
    # A fixed name makes Compose refuse --scale: sites limit the pace, not workers.
    container_name: ${COMPOSE_PROJECT_NAME}-worker-crawl

  worker-extract:
    <<: *worker
    command: [framecrawl, worker, extract]

  worker-index:
    <<: *worker
    command: [framecrawl, worker, index]

  worker-export:
    <<: *worker
    command: [framecrawl, worker, export]

  worker-full:
    <<: *worker
    command: [framecrawl, worker, full]

volumes:
  data:
  postgres:
  redis:
