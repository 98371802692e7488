name: ontograft

x-image: &image
  image: ontograft
  pull_policy: never  # the name is nobody's on a registry
  init: true
  restart: unless-stopped

x-dask: &dask
  <<: *image
  profiles: [dask]
  entrypoint: [dask]
  healthcheck: {disable: true}

services:
  ontograft:
    <<: *image
    build: {context: .., dockerfile: docker/Dockerfile}
    ports: ["127.0.0.1:7300:7300"]  # for you, or for a proxy with TLS on this machine
    volumes: ["data:/data"]
    environment:
      ONTOGRAFT_SERVER_URL: ${ONTOGRAFT_SERVER_URL:-}
      ONTOGRAFT_SERVER_TRUSTED_PROXY: ${ONTOGRAFT_SERVER_TRUSTED_PROXY:-}

  # Whoever reaches a scheduler can run code on it, so it publishes no port.
  scheduler:
    <<: *dask
    command: [scheduler, --no-dashboard]

  worker:
    <<: *dask
    command: [worker, "tcp://scheduler:8786", --nworkers, "${DASK_WORKERS:-2}", --nthreads, "1", --no-dashboard]
    depends_on: [scheduler]

volumes:
  data:
