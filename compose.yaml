# See docs/deploying.md. The two secrets come from a .env file beside this one.
name: tasktalk

services:
  tasktalk:
    build:
      context: .
      args:
        EXTRA: ${EXTRA:-requirements.txt}
    command: [serve, --host, 0.0.0.0, --workers, "${WORKERS:-1}"]
    env_file: .env
    environment:
      TASKTALK_DATABASE_URL: postgresql://tasktalk@postgres/tasktalk
      TASKTALK_JWT_SECRET: ${TASKTALK_JWT_SECRET:?put one of at least 32 bytes in .env}
      # Outside the URL, where some characters would need escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?put one in .env}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
      - models:/models
    depends_on:
      postgres:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: tasktalk
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tasktalk]
      interval: 5s
      start_period: 30s
    restart: unless-stopped

volumes:
  data:
  models:
  postgres:
