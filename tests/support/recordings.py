"""Real replies of the sites, which cannot be shipped: set RECORDED_DIR to replay them."""

import gzip
import json
import os
from pathlib import Path

import pytest

from tests.support.site import Reply

CONTENT_TYPES = {".json": "application/json", ".xml": "text/xml", ".html": "text/html"}


def recordings():
    """Each file by its name, which is `site/file` without any `.gz`. Skips the test if unset."""
    if not (folder := os.environ.get("RECORDED_DIR")):
        pytest.skip("RECORDED_DIR is not set")
    files = Path(folder).glob("*/*")
    return {f"{file.parent.name}/{file.name.removesuffix('.gz')}": file for file in files}


def recorded(name, status=200):
    file = recordings()[name]
    body = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return Reply(body, status, f"{CONTENT_TYPES[Path(name).suffix]}; charset=utf-8")


def recorded_json(name):
    return json.loads(recorded(name).body)


def values_of(key, document):
    """Everything that is stored under `key`, at any depth, in the document's order."""
    if isinstance(document, dict):
        if key in document:
            return [document[key]]
        document = list(document.values())
    is_list = isinstance(document, list)
    return [value for part in document for value in values_of(key, part)] if is_list else []
