# EnsInfer with its locked dependencies. From the repository's root:
#   docker build -f containers/Dockerfile -t ensinfer:0.2.0 .
FROM python:3.14-slim-bookworm

WORKDIR /opt/ensinfer
# Snakemake needs `immutables`, which has no wheel for this Python.
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir uv==0.14.1
COPY pyproject.toml uv.lock README.md LICENSE ./
RUN uv sync --frozen --no-dev --no-install-project --no-cache --compile-bytecode
COPY . .
RUN uv sync --frozen --no-dev --no-editable --no-cache --compile-bytecode

# Containers run as the calling user, who can write nowhere but /tmp and the mounted folder.
ENV PATH="/opt/ensinfer/.venv/bin:$PATH" HOME=/tmp NUMBA_CACHE_DIR=/tmp/numba
CMD ["ensinfer", "--help"]
