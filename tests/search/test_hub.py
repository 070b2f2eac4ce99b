"""Fetching a model, from a hub on loopback that holds a small file."""

import hashlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import constants

from crawler.errors import PermanentError, TransientError
from crawler.vision import towers
from crawler.vision.models import HubFile, Model
from crawler.vision.preparing import prepared
from tests.support.site import Reply
from tests.support.stack import eventually

WEIGHTS = bytes(range(256)) * 8000
FILE = HubFile("weights", len(WEIGHTS), hashlib.sha256(WEIGHTS).hexdigest())
MODEL = Model("small-1", "maker/small", "a" * 40, (FILE,), 4)
PATH = f"/maker/small/resolve/{MODEL.revision}/weights"


@pytest.fixture
def prepare(site, tmp_path, monkeypatch):
    template = site.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", site.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setitem(
        towers.CONVERTERS, MODEL.name, lambda files, folder: shutil.copy(files["weights"], folder)
    )

    def run():
        return (prepared(MODEL, tmp_path / "models", run.said.append) / "weights").read_bytes()

    run.said = []
    return run


def up_to(end):
    def reply(request):
        start = int(request.headers["range"][6:-1])
        return Reply([WEIGHTS[start:end]], 206, headers={"Content-Length": len(WEIGHTS) - start})

    return reply


def test_the_size_is_announced_and_the_model_is_fetched_once(prepare, site, tmp_path):
    site.route(PATH, Reply(WEIGHTS))

    assert prepare() == prepare() == WEIGHTS
    assert "2 MB" in prepare.said[0]
    assert len(site.requests) == 1
    assert [file.name for file in (tmp_path / "models").glob("*/*")] == ["weights"]


def test_an_interrupted_download_goes_on_where_it_stopped(prepare, site):
    site.route(PATH, up_to(500_000), up_to(900_000), Reply(status=503), up_to(None))

    with pytest.raises(TransientError, match="HTTP 503"):
        prepare()

    assert prepare() == WEIGHTS
    assert site.requests[-1].headers["range"] == "bytes=900000-"


def test_two_that_start_at_once_share_one_download(prepare, site):
    site.video(PATH, WEIGHTS, gate=(gate := threading.Event()))
    with ThreadPoolExecutor() as pool:
        both = [pool.submit(prepare) for _ in range(2)]
        eventually(lambda: any("Waiting" in line for line in prepare.said))
        gate.set()

    assert [each.result() for each in both] == [WEIGHTS, WEIGHTS]
    assert len(site.requests) == 1


def test_a_damaged_download_is_not_kept(prepare, site):
    site.route(PATH, Reply(WEIGHTS[::-1]), Reply(WEIGHTS))

    with pytest.raises(TransientError, match="arrived damaged"):
        prepare()
    assert prepare() == WEIGHTS


def test_an_unreachable_hub_names_the_folder_that_does_without_it(prepare, site, tmp_path):
    site.close()
    with pytest.raises(TransientError, match=r"Cannot download maker/small.*MODEL_DIR"):
        prepare()

    (own := tmp_path / "models/maker/small").mkdir(parents=True)
    (own / "weights").write_bytes(WEIGHTS[1:])
    with pytest.raises(PermanentError, match="is damaged, or is not revision"):
        prepare()

    (own / "weights").write_bytes(WEIGHTS)
    assert prepare() == (own / "weights").read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("all_proxy", "socks://me:hunter2@127.0.0.1:9"),
        ("no_proxy", "127.0.0.1,[::1]"),
        ("SSL_CERT_FILE", "/no/such/file"),
    ],
)
def test_a_network_variable_that_cannot_be_used_is_named(name, value, prepare, monkeypatch):
    monkeypatch.setenv(name, value)

    with pytest.raises(PermanentError, match=name.upper()) as raised:
        prepare()

    assert "hunter2" not in str(raised.value)


def test_a_hub_cache_that_cannot_be_read_is_passed_over(prepare, site, tmp_path):
    (cached := tmp_path / "hub/models--maker--small").mkdir(parents=True)
    (cached / "snapshots").touch()  # fails as another user's folder does, and for root too
    site.route(PATH, Reply(WEIGHTS))

    assert prepare() == WEIGHTS


def test_a_mirrors_password_is_sent_and_never_logged(prepare, site, monkeypatch, caplog):
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace("://", "://me:hunter2@")
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    site.route(PATH, Reply(WEIGHTS))
    caplog.set_level("INFO")

    assert prepare() == WEIGHTS
    assert site.requests[0].headers["authorization"] == "Basic bWU6aHVudGVyMg=="
    assert "hunter2" not in caplog.text + "".join(prepare.said)
