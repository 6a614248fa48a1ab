# See "In a container" in docs/server.md.
FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/vihje && /opt/vihje/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.12-slim
RUN useradd --create-home --uid 1000 vihje && install -d -o vihje /data /cache
COPY --from=build /opt/vihje /opt/vihje
ENV PATH=/opt/vihje/bin:$PATH VIHJE_CACHE=/cache/vihje HF_HOME=/cache/hub NUMBA_CACHE_DIR=/cache/numba
USER vihje
WORKDIR /data
VOLUME /data /cache
EXPOSE 5000
HEALTHCHECK --start-period=10m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 5000); c.request('GET', '/ready'); exit(c.getresponse().status != 200)"]
# A container is reached on an address other than its loopback, so this needs VIHJE_TOKEN.
ENTRYPOINT ["vihje", "serve", "--host", "0.0.0.0"]
