FROM python:3.12-slim AS build
RUN pip install --no-cache-dir "uv==0.13.15"
ENV UV_PROJECT_ENVIRONMENT=/opt/framecrawl \
    UV_COMPILE_BYTECODE=1 \
    UV_NO_CACHE=1 \
    UV_PYTHON_DOWNLOADS=never
WORKDIR /src

# Dependencies first, so that a change to the code reuses this layer.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --all-extras --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --all-extras --no-dev --no-editable

FROM python:3.12-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home framecrawl \
    && install -d -m 700 -o framecrawl -g framecrawl /data
COPY --from=build /opt/framecrawl /opt/framecrawl
ENV PATH=/opt/framecrawl/bin:$PATH \
    DATA_DIR=/data \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
CMD ["framecrawl", "--help"]
