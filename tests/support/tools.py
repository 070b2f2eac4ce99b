"""Programs and models that slow tests need, fetched once and kept in a cache."""

import shutil
import subprocess
import sys

import platformdirs
import pytest

from crawler import Settings
from crawler.local.services.locks import FileLock
from crawler.vision.models import MODELS
from crawler.vision.preparing import prepared


def prepared_models():
    folder = Settings(_env_file=None).model_dir
    for model in MODELS.values():
        prepared(model, folder, print)
    return folder


def conda_program(package, name):
    """Skips the test when the package cannot be had."""
    cache = platformdirs.user_cache_path("framecrawl-tests", ensure_exists=True)
    prefix, scratch = cache / package, cache / f"{package}.download"
    with FileLock(cache / f"{package}.lock") as lock:
        lock.acquire()
        if not (prefix / ".complete").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            command = [sys.executable, "-m", "crawler.local.services.conda"]
            try:
                subprocess.run(
                    [*command, package, prefix, scratch],
                    capture_output=True,
                    timeout=200,
                    check=True,
                )
            except subprocess.SubprocessError as error:
                pytest.skip(f"Cannot install {package} from conda-forge: {error.stderr or error}")
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
            (prefix / ".complete").touch()
    return prefix / "bin" / name
