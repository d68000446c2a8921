FROM python:3.11-slim-bookworm AS build
WORKDIR /source
RUN python -m venv /opt/tasktalk
ENV PATH=/opt/tasktalk/bin:$PATH
# requirements-google.txt or requirements-telegram.txt adds that extra.
ARG EXTRA=requirements.txt
COPY requirements*.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt --requirement "$EXTRA"
COPY pyproject.toml README.md ./
COPY tasktalk tasktalk
RUN pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home tasktalk \
    && install --directory --owner=tasktalk --group=tasktalk --mode=700 /data /models
COPY --from=build /opt/tasktalk /opt/tasktalk
ENV PATH=/opt/tasktalk/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TASKTALK_DATA_DIR=/data \
    XDG_CACHE_HOME=/models
USER 10001
VOLUME ["/data", "/models"]
EXPOSE 8000
# The check must not go through a proxy that is set for the model downloads.
HEALTHCHECK --start-period=60s --timeout=15s CMD ["python", "-c", \
    "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]
ENTRYPOINT ["tasktalk"]
CMD ["serve", "--host", "0.0.0.0"]
