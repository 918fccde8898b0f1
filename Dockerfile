# Any Debian or Ubuntu image with Python 3.11 or later, pip and venv.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
RUN python3 -m venv /opt/patchbench
COPY requirements.txt /src/
# pip compiles the bytecode as it installs, which a read-only root could never do later.
RUN /opt/patchbench/bin/pip install --no-cache-dir --requirement /src/requirements.txt
COPY pyproject.toml README.md LICENSE /src/
COPY patchbench /src/patchbench
RUN /opt/patchbench/bin/pip install --no-cache-dir --no-deps /src

FROM ${BASE}
# libseccomp confines; git and patch are for the agent's shell.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git libseccomp2 patch \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/patchbench /opt/patchbench
# The official images ship the standard library without its bytecode.
RUN python3 -c "import compileall, os, re; compileall.compile_dir(os.path.dirname(os.__file__), rx=re.compile('/tests?/'), quiet=2)"
# No user is named and nothing is written outside /tmp, so any uid will do.
ENV PATH=/opt/patchbench/bin:$PATH HOME=/tmp PATCHBENCH_CACHE=/tmp/patchbench-cache \
    HOST=0.0.0.0 PORT=7860 PYTHONUNBUFFERED=1
USER 1000:1000
WORKDIR /tmp
EXPOSE 7860
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT']), timeout=8); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["patchbench", "serve"]
