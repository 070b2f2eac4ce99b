"""Gets a maker's files: from a folder, the hub's cache, or the hub itself."""

import hashlib
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import httpx
from huggingface_hub import constants, hf_hub_url, try_to_load_from_cache

from crawler.errors import PermanentError, TransientError
from crawler.util.text import one_line, redact
from crawler.util.urls import host_of
from crawler.vision.models import HubFile, Model

_SAY_EVERY_S = 2
_TIMEOUT = httpx.Timeout(constants.HF_HUB_DOWNLOAD_TIMEOUT + 20, connect=10)


def originals(
    model: Model, models_dir: Path, downloads: Path, say: Callable[[str], None]
) -> dict[str, Path]:
    """Each of the model's files by name, checked against its hash."""
    found = {file: _on_this_machine(model, file, models_dir) for file in model.files}
    if lacking := [file for file, path in found.items() if path is None]:
        say(
            f"Downloading the model {model.repository} from {host_of(constants.ENDPOINT)}: "
            f"{sum(file.size for file in lacking) / 1e6:,.0f} MB, this once."
        )
    return {
        file.name: path or _download(model, file, downloads, say) for file, path in found.items()
    }


def _on_this_machine(model: Model, file: HubFile, models_dir: Path) -> Path | None:
    for folder in (model.repository, model.repository.partition("/")[2]):
        if (given := models_dir / folder / file.name).exists():
            if _is_intact(given, file):
                return given
            raise PermanentError(
                f"{given} is damaged, or is not revision {model.revision[:7]} of "
                f"{model.repository}; replace it or delete it.",
                error_type="model_unavailable",
            )
    with suppress(OSError):  # the cache may be another user's
        cached = try_to_load_from_cache(model.repository, file.name, revision=model.revision)
        if isinstance(cached, str) and _is_intact(Path(cached), file):
            return Path(cached)
    return None


def _is_intact(path: Path, file: HubFile) -> bool:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256


def _download(model: Model, file: HubFile, folder: Path, say: Callable[[str], None]) -> Path:
    """The hub's own client would start again after an interruption, and leave its part behind."""
    path, url = folder / file.name, hf_hub_url(model.repository, file.name, revision=model.revision)
    path.touch()
    try:
        if constants.HF_HUB_OFFLINE:
            raise httpx.ConnectError("HF_HUB_OFFLINE is set")
        while (before := path.stat().st_size) < file.size:
            try:
                _continue(url, path, file.size, lambda done: say(_progress(model, done, file.size)))
                break
            except httpx.TransportError:
                if path.stat().st_size <= before:
                    raise
    except httpx.HTTPError as error:
        is_refusal = isinstance(error, httpx.HTTPStatusError)
        reason = f"HTTP {error.response.status_code}" if is_refusal else str(error)  # type: ignore[attr-defined]
        raise TransientError(
            f"Cannot download {model.repository} from {host_of(url)} "
            f"({one_line(redact(reason), 100) or 'no answer'}); check the network, or set "
            "MODEL_DIR to a copy of that folder from a machine that has the models.",
            error_type="model_unavailable",
        ) from None
    if not _is_intact(path, file):
        path.unlink()
        raise TransientError(
            f"{file.name} of {model.repository} arrived damaged; try again.",
            error_type="model_unavailable",
        )
    return path


def _continue(url: str, path: Path, size: int, report: Callable[[int], None]) -> None:
    headers = {"Range": f"bytes={path.stat().st_size}-", "Accept-Encoding": "identity"}
    # httpx logs each URL whole, so a mirror's password goes beside it.
    address = httpx.URL(url)
    login = (address.username, address.password) if address.userinfo else None
    address = address.copy_with(userinfo=b"")
    with _client() as client, client.stream("GET", address, headers=headers, auth=login) as got:
        got.raise_for_status()
        with path.open("ab" if got.status_code == 206 else "wb") as file:
            said_at = time.monotonic()
            for chunk in got.iter_bytes():
                file.write(chunk)
                if file.tell() > size:
                    return
                if time.monotonic() - said_at > _SAY_EVERY_S:
                    said_at = time.monotonic()
                    report(file.tell())


def _client() -> httpx.Client:
    try:
        return httpx.Client(follow_redirects=True, timeout=_TIMEOUT)
    except (ImportError, OSError, ValueError, httpx.InvalidURL):  # their words may quote a proxy
        raise PermanentError(
            "Cannot download the models with these network variables: HTTP_PROXY, HTTPS_PROXY "
            "and ALL_PROXY must be http(s) addresses, NO_PROXY cannot have IPv6 ranges or "
            "brackets, and SSL_CERT_FILE must hold certificates. Correct or unset them.",
            error_type="model_unavailable",
        ) from None


def _progress(model: Model, done: int, size: int) -> str:
    return f"Downloading the model {model.repository}: {done / 1e6:,.0f} of {size / 1e6:,.0f} MB."
