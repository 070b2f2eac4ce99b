"""`framecrawl update`, in throw-away environments, against a package index on loopback.

The wheels are shells: each environment borrows the code of the one that runs these tests.
"""

import fcntl
import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from crawler.client.updating import find_uv
from tests.support.site import Reply
from tests.support.stack import BIN, clean_environment

ROOT = Path(__file__).parents[1]
BORROWED = Path(sysconfig.get_path("purelib"))
OLD, NEW, NIGHTLY, LATER = "2100.1.1", "2100.2.1", "2100.2.9.232815.dev0", "2100.3.1"
WORKING = f"""
__path__ = [{str(BORROWED / "yt_dlp")!r}]
exec(open(__path__[0] + "/__init__.py").read())
"""


class Index:
    def __init__(self, site):
        self._site, self._links = site, {}
        self.url = f"{site.url}/simple"
        self.publish("curl-cffi", "0.15.0")  # the real yt-dlp reads this number
        self.publish("deno", "1.0")
        self.release(OLD, solver="1.0")
        files = {"borrowed.pth": f"{ROOT}\n{BORROWED}\n"}
        self.publish("borrowed", "1.0", files, scripts="framecrawl = crawler.cli:main")

    def release(self, version, *, solver, code=WORKING):
        needs = {"default": f"yt-dlp-ejs=={solver}", "curl-cffi": "curl-cffi<0.18", "deno": "deno"}
        fields = "".join(
            f"Provides-Extra: {extra}\nRequires-Dist: {need}; extra == '{extra}'\n"
            for extra, need in needs.items()
        )
        self.publish("yt-dlp-ejs", solver)
        self.publish("yt-dlp", version, {"yt_dlp/__init__.py": code}, fields)

    def publish(self, name, version, files=(), fields="", scripts=""):
        stem = f"{name.replace('-', '_')}-{version}"
        about = {
            "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{fields}",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": f"[console_scripts]\n{scripts}\n",
            "RECORD": "",
        }
        files = dict(files) | {f"{stem}.dist-info/{file}": text for file, text in about.items()}
        files[f"{stem}.dist-info/RECORD"] = "".join(f"{path},,\n" for path in files)
        with zipfile.ZipFile(content := io.BytesIO(), "w") as wheel:
            for path, text in files.items():
                wheel.writestr(path, text)
        file = f"{stem}-py3-none-any.whl"
        reply = Reply(content.getvalue(), content_type="application/zip")
        url = self._site.route(f"/{file}", reply)
        links = self._links.setdefault(name, set())
        links.add(f'<a href="{url}">{file}</a>')
        self._site.route(f"/simple/{name}/", Reply(f"<!DOCTYPE html>{''.join(links)}"))


class Installation:
    def __init__(self, folder, index):
        self.folder, self.prefix = folder, folder / ".venv"
        self.command = self.prefix / "bin" / "framecrawl"
        own = {k: v for k, v in clean_environment().items() if not k.startswith(("PIP_", "UV_"))}
        self.env = own | {
            "PATH": f"{own['PATH']}:{BIN}",  # for Deno
            "DATA_DIR": str(folder / "data"),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": index.url,
            "PIP_RETRIES": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "UV_DEFAULT_INDEX": index.url,
            "UV_HTTP_RETRIES": "0",
            "UV_NO_CACHE": "1",
            "UV_NO_CONFIG": "1",
        }

    def run(self, *command, code=0, **env):
        done = subprocess.run(
            command, cwd=self.folder, env=self.env | env, capture_output=True, text=True
        )
        assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr
        return done

    def update(self, *flags, **options):
        return self.run(self.command, "update", *flags, **options)

    def versions(self):
        folders = [str(folder) for folder in self.prefix.glob("lib/*/site-packages")]
        found = {each.name: each.version for each in metadata.distributions(path=folders)}
        return [found[name] for name in ("yt-dlp", "yt-dlp-ejs", "curl-cffi")]


@pytest.fixture
def index(site):
    return Index(site)


@pytest.fixture
def pip_install(tmp_path, index):
    made = Installation(tmp_path, index)
    venv.create(made.prefix, symlinks=True, with_pip=True)
    made.run(made.prefix / "bin/pip", "install", "borrowed", "yt-dlp[default,curl-cffi,deno]")
    return made


@pytest.fixture
def checkout(tmp_path, index):
    if not (uv := find_uv()):
        pytest.skip("There is no uv.")
    (root := tmp_path / "checkout").mkdir()
    shutil.copytree(ROOT / "scripts", root / "scripts")
    (root / "pyproject.toml").write_text(
        '[project]\nname = "shell"\nversion = "1"\nrequires-python = ">=3.11"\n'
        'dependencies = ["borrowed", "yt-dlp[default,curl-cffi,deno]"]\n'
    )
    made = Installation(root, index)
    made.command = root / "scripts" / "framecrawl"
    (tmp_path / "uv").symlink_to(uv)
    (tmp_path / "python3").symlink_to(Path(sys.executable).resolve())
    made.env["PATH"] = f"{tmp_path}:{made.env['PATH']}"
    made.run("uv", "lock")
    made.run(made.command, "--version")
    return made


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["pip_install", "checkout"])
def test_it_takes_a_release_or_a_nightly_and_keeps_only_what_starts(request, kind, index, site):
    installed = request.getfixturevalue(kind)
    index.release(NEW, solver="2.0")
    index.release(NIGHTLY, solver="3.0")
    for version in ("0.16.0", "0.17rc1", "0.18"):  # the last is too new for yt-dlp
        index.publish("curl-cffi", version)

    done = json.loads(installed.update("--nightly", "--json").stdout)
    assert installed.versions() == [NIGHTLY, "3.0", "0.16.0"]
    assert done["version"] == NIGHTLY
    assert {"name": "yt-dlp", "before": OLD, "after": NIGHTLY} in done["changed"]

    output = installed.update().stdout
    assert installed.versions() == [NEW, "2.0", "0.16.0"]
    assert "Restart the workers" in output
    assert "framecrawl retry" in output

    index.release(LATER, solver="4.0", code="raise ImportError('a private part has moved')")
    complaint = installed.update(code=2).stderr
    assert installed.versions() == [NEW, "2.0", "0.16.0"]
    assert "a private part has moved" in complaint
    assert f"Went back to yt-dlp=={NEW}" in complaint

    site.close()
    assert "Could not update" in installed.update(code=2).stderr
    assert installed.versions() == [NEW, "2.0", "0.16.0"]
    assert not (installed.folder / "data").exists()


@pytest.mark.slow
def test_a_checkout_stays_clean_and_keeps_its_update_until_the_lock_file_is_newer(checkout, index):
    def tracked():
        paths = (path for path in checkout.folder.rglob("*") if ".venv" not in path.parts)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    before = tracked()
    index.release(NEW, solver="2.0")
    index.publish("curl-cffi", "0.16.0")
    by_client = "import crawler\nwith crawler.Client() as client: print(client.update().version)"
    assert checkout.run(checkout.prefix / "bin/python", "-c", by_client).stdout.strip() == NEW
    assert tracked() == before

    with (checkout.folder / "uv.lock").open("a") as lock_file:
        lock_file.write("\n")
    (checkout.prefix / ".unfinished").touch()  # which has everything reinstalled
    again = checkout.update()
    assert "Installing" in again.stderr
    assert "are up to date" in again.stdout
    assert checkout.versions() == [NEW, "2.0", "0.16.0"]

    lock = os.open(checkout.prefix, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    assert "Another update is running" in checkout.update(code=2).stderr
    os.close(lock)

    assert (
        "IMAGE_YTDLP=nightly" in checkout.update("--nightly", code=2, FRAMECRAWL_IMAGE="1").stderr
    )

    index.release(LATER, solver="3.0")
    checkout.run("uv", "lock", "--upgrade-package", "yt-dlp")
    checkout.run(checkout.command, "--version")
    assert checkout.versions() == [LATER, "3.0", "0.15.0"]
