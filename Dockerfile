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
# "release" or "nightly" takes a newer yt-dlp than the lock file has.
ARG IMAGE_YTDLP=locked
RUN case "$IMAGE_YTDLP" in \
        locked) ;; \
        release) /opt/framecrawl/bin/framecrawl update ;; \
        nightly) /opt/framecrawl/bin/framecrawl update --nightly ;; \
        *) echo "IMAGE_YTDLP must be locked, release or nightly." >&2; exit 2 ;; \
    esac

FROM python:3.12-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home framecrawl \
    && install -d -m 700 -o framecrawl -g framecrawl /data
COPY --from=build /opt/framecrawl /opt/framecrawl
ENV PATH=/opt/framecrawl/bin:$PATH \
    DATA_DIR=/data \
    MODEL_DIR=/data/models \
    FRAMECRAWL_IMAGE=1 \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
CMD ["framecrawl", "--help"]
