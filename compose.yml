# Two replicas on PostgreSQL. Put a TLS proxy in front of ports 3001 and 3002. See docs/operating.md.
x-replica: &replica
  build: .
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    database:
      condition: service_healthy
  environment:
    EMBLEM_DATABASE_URL: postgresql://emblem:${POSTGRES_PASSWORD:?}@database/emblem
    EMBLEM_APP_ID: ${EMBLEM_APP_ID:?}
    EMBLEM_PRIVATE_KEY: ${EMBLEM_PRIVATE_KEY:?}
    EMBLEM_WEBHOOK_SECRET: ${EMBLEM_WEBHOOK_SECRET:?}
    EMBLEM_CLIENT_ID: ${EMBLEM_CLIENT_ID:-}
    EMBLEM_CLIENT_SECRET: ${EMBLEM_CLIENT_SECRET:-}
    EMBLEM_GITHUB_URL: ${EMBLEM_GITHUB_URL:-}
    EMBLEM_PUBLIC_URL: ${EMBLEM_PUBLIC_URL:-}

services:
  # Each replica needs a volume of its own, for its mirrors, its models and its identity.
  replica-1:
    <<: *replica
    ports: ["127.0.0.1:3001:3000"]
    volumes: ["replica-1:/data"]
  replica-2:
    <<: *replica
    ports: ["127.0.0.1:3002:3000"]
    volumes: ["replica-2:/data"]
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: emblem
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=emblem"]
      interval: 5s
      retries: 12

volumes:
  replica-1:
  replica-2:
  database:
