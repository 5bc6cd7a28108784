# One image for every service. Build it from the project's root:
#   docker build -f deploy/Dockerfile -t touchline .
FROM python:3.12-slim AS build
WORKDIR /source
COPY pyproject.toml requirements.lock README.md LICENSE ./
COPY shared shared
COPY services services
RUN python -m venv /opt/touchline \
 && /opt/touchline/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.12-slim
# XGBoost needs OpenMP.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends libgomp1 \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home --home-dir /var/lib/touchline touchline
COPY --from=build /opt/touchline /opt/touchline
ENV PATH=/opt/touchline/bin:$PATH \
    TOUCHLINE_HOME=/var/lib/touchline \
    NUMBA_CACHE_DIR=/var/lib/touchline/compiled \
    OMP_NUM_THREADS=1 \
    OPENBLAS_NUM_THREADS=1
USER 10001
WORKDIR /var/lib/touchline
ENTRYPOINT ["touchline"]
CMD ["--help"]
