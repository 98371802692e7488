# From the repository's root: docker build --file docker/Dockerfile --tag ontograft .
FROM python:3.11-bookworm AS build
RUN python -m venv /opt/ontograft
ENV PATH=/opt/ontograft/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY constraints.txt ./
# The default build of torch brings gigabytes of CUDA.
RUN pip install --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu --no-deps torch
COPY pyproject.toml README.md LICENSE ./
COPY kg kg
COPY learners learners
COPY consumers consumers
COPY web web
COPY ontologies ontologies
RUN pip install --constraint constraints.txt '.[all]' && python -m spacy download en_core_web_sm

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends default-jre-headless \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home ontograft \
    && install --directory --owner ontograft --group ontograft /data
COPY --from=build /opt/ontograft /opt/ontograft
ENV PATH=/opt/ontograft/bin:$PATH \
    ONTOGRAFT_WORKSPACE=/data/workspace \
    ONTOGRAFT_SERVER_HOST=0.0.0.0 \
    HF_HOME=/data/models
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 7300
HEALTHCHECK --interval=30s --timeout=20s --start-period=5m CMD ["ontograft", "health"]
ENTRYPOINT ["ontograft"]
CMD ["serve"]
