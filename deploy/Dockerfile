# From the repository's root: docker build -f deploy/Dockerfile -t woundgauge:0.1.0 .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY services services
COPY verification verification
COPY requirements_trace requirements_trace
COPY labels labels
RUN python -m venv /opt/woundgauge \
    && /opt/woundgauge/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/woundgauge /opt/woundgauge
RUN useradd --uid 10001 --no-create-home woundgauge && install -d -o 10001 /models
USER 10001
# On 0.0.0.0 the server starts only with TLS and credentials, or behind a stated proxy.
ENV PATH=/opt/woundgauge/bin:$PATH \
    WOUNDGAUGE_HOST=0.0.0.0 \
    WOUNDGAUGE_METRICS=9464
EXPOSE 50051 9464
HEALTHCHECK --interval=10s CMD ["python", "-c", "import os, ssl, urllib.request as web; web.urlopen(('https' if os.getenv('WOUNDGAUGE_TLS_CERT') else 'http') + '://127.0.0.1:' + os.environ['WOUNDGAUGE_METRICS'] + '/readyz', context=ssl._create_unverified_context())"]
ENTRYPOINT ["woundgauge"]
CMD ["serve"]
