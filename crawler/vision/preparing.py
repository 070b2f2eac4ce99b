"""Makes sure that a model is ready to run, once for each MODEL_DIR."""

import fcntl
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from crawler.errors import PermanentError
from crawler.vision.models import Model


def prepared(model: Model, models_dir: Path, say: Callable[[str], None]) -> Path:
    """The model's folder, which exists whole or not at all."""
    if (folder := models_dir / model.name).is_dir():
        return folder
    try:
        models_dir.mkdir(parents=True, exist_ok=True)
        with (models_dir / f".{model.name}.lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say(f"Waiting while another process fetches {model.repository}.")
                fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                _prepare(model, folder, say)
    except OSError as error:
        raise PermanentError(
            f"Cannot keep the model {model.repository} in {models_dir} ({error.strerror}); "
            "set MODEL_DIR to a folder with 2.5 GB free.",
            error_type="model_unavailable",
        ) from None
    return folder


def _prepare(model: Model, folder: Path, say: Callable[[str], None]) -> None:
    try:
        from crawler.vision import hub, towers  # onnx and the hub's client serve only this
    except ValueError:  # the client reads these as it is imported, and may quote a password
        raise PermanentError(
            "Cannot use the model hub's variables: HF_ENDPOINT must be an address with a valid "
            "host and port, and any password percent-encoded, and HF_HUB_DOWNLOAD_TIMEOUT and "
            "HF_HUB_ETAG_TIMEOUT must be whole seconds. Correct or unset them.",
            error_type="model_unavailable",
        ) from None

    downloads = folder.with_name(f".{model.name}.unfinished")
    shutil.rmtree(draft := downloads / "draft", ignore_errors=True)
    draft.mkdir(parents=True)
    files = hub.originals(model, folder.parent, downloads, say)
    say(f"Converting the model {model.repository}, this once.")
    towers.CONVERTERS[model.name](files, draft)
    for file in draft.iterdir():  # a power cut must not leave a finished folder of empty files
        with file.open("rb") as written:
            os.fsync(written.fileno())
    draft.rename(folder)
    shutil.rmtree(downloads)
