"""Builds `.venv` from `uv.lock` with only the standard library. Called by `environment.sh`."""

import fcntl
import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import sys
import tomllib
import urllib.request
import venv
import zipfile
from contextlib import suppress
from http.client import HTTPException
from importlib import metadata
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
UNFINISHED = VENV / ".unfinished"
BUILT_AT = VENV / ".built-at"
UPDATED = VENV / ".updated"
OLDEST_UV = (0, 11)


class BootstrapError(Exception):
    """A failure with one sentence for the user."""


def build(profile: str, fingerprint: str) -> None:
    lock = wait_for_turn()
    stamp, expected = VENV / f".synced-{profile}", os.fsencode(fingerprint)
    usable = (VENV / "pyvenv.cfg").exists() and output_of(PYTHON, "-S", "-c", "print(1)")
    if usable and stamp.exists() and stamp.read_bytes() == expected:
        return  # another command built it while we waited
    print(f"Installing framecrawl's dependencies into {VENV} (once per lock file)", file=sys.stderr)
    if not usable:
        venv.create(VENV, clear=True, symlinks=True)
    uv = find_uv()

    # --inexact keeps the test tools, and whatever else the user has added.
    command = [uv, "sync", "--quiet", "--frozen", "--inexact", "--compile-bytecode"]
    command += [
        "--python",
        str(PYTHON),
        "--all-extras",
        "--dev" if profile == "dev" else "--no-dev",
    ]
    command += [f"--no-install-package={name}" for name in updated_past_the_lock()]
    # A half-copied package looks installed, and a moved one has the old path in its scripts.
    if UNFINISHED.exists() or (BUILT_AT.exists() and BUILT_AT.read_bytes() != bytes(ROOT)):
        command.append("--reinstall")
    UNFINISHED.touch()
    for old_stamp in VENV.glob(".synced-*"):
        old_stamp.unlink()
    if subprocess.call(command, cwd=ROOT, env=uv_environment(uv), pass_fds=[lock]) != 0:
        raise BootstrapError("Could not install the dependencies; fix the error above and retry.")
    point_at_checkout_relatively()
    BUILT_AT.write_bytes(bytes(ROOT))
    UNFINISHED.unlink()
    for name in {"run", profile}:
        (VENV / f".synced-{name}").write_bytes(expected)


def updated_past_the_lock() -> list[str]:
    """What `framecrawl update` installed stays, until the lock file has something newer."""
    if not UPDATED.exists():
        return []
    folders = [str(folder) for folder in VENV.glob("lib/*/site-packages")]

    def installed(name: str) -> list[int]:
        found = metadata.distributions(name=name, path=folders)
        return max((numbers(each.version) for each in found), default=[])

    def locked(name: str) -> list[int]:
        found = (each for each in packages if each["name"] == name)
        return max((numbers(each["version"]) for each in found), default=[])

    packages = locked_packages()
    if installed("yt-dlp") < locked("yt-dlp"):  # its helpers must match it, so they go too
        UPDATED.unlink()
        return []
    return [name for name in set(UPDATED.read_text().split()) if installed(name) > locked(name)]


def numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def locked_packages() -> list[dict[str, Any]]:
    return list(tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"])


def wait_for_turn() -> int:
    """Lock the checkout's folder. uv inherits the lock, in case it outlives us."""
    lock = os.open(ROOT, os.O_RDONLY)
    with suppress(OSError):  # NFS cannot lock a folder; uv's own lock still applies
        fcntl.flock(lock, fcntl.LOCK_EX)
    return lock


def point_at_checkout_relatively() -> None:
    """Under LC_ALL=C, Python 3.11 cannot start at all if a `.pth` file is not ASCII."""
    for path_file in VENV.glob("lib/*/site-packages/*framecrawl*.pth"):
        if not path_file.read_bytes().isascii():
            path_file.unlink()  # it may be a hard link into uv's cache
            path_file.write_bytes(os.fsencode(os.path.relpath(ROOT, path_file.parent.resolve())))


def output_of(*command: str | Path) -> str:
    """What a command prints; nothing if it cannot run or fails."""
    try:
        return os.fsdecode(subprocess.check_output(command, stderr=subprocess.DEVNULL, cwd=ROOT))
    except (OSError, subprocess.CalledProcessError):
        return ""


def find_uv() -> str:
    """The machine's uv if it is recent enough, else the locked one, kept inside `.venv`."""
    private = VENV / ".uv"
    for uv in filter(None, (shutil.which("uv"), str(private))):
        with suppress(IndexError, ValueError):
            version = output_of(uv, "--version").split()[1].split(".")
            if (int(version[0]), int(version[1])) >= OLDEST_UV:
                return uv
    with zipfile.ZipFile(io.BytesIO(download(locked_uv_wheel()))) as wheel:
        program = next(name for name in wheel.namelist() if name.endswith("/scripts/uv"))
        draft = private.with_name(".uv.part")
        draft.write_bytes(wheel.read(program))
    draft.chmod(0o755)
    return str(draft.replace(private))


def locked_uv_wheel() -> dict[str, str]:
    # On Linux, the musl builds are static and run under any C library.
    system = {"linux": "musllinux", "darwin": "macosx"}.get(sys.platform, sys.platform)
    machine = platform.machine()
    for package in locked_packages():
        for wheel in package.get("wheels", []) if package["name"] == "uv" else []:
            if system in wheel["url"] and wheel["url"].endswith(f"_{machine}.whl"):
                return dict(wheel)
    raise BootstrapError(f"uv.lock has no uv for {sys.platform} {machine}; install uv and retry.")


def download(wheel: dict[str, str]) -> bytes:
    problem = ""
    for _ in range(3):
        try:
            with urllib.request.urlopen(wheel["url"], timeout=60) as response:
                content: bytes = response.read()
        except (OSError, HTTPException) as error:
            problem = str(error)
            continue
        if wheel["hash"] == f"sha256:{hashlib.sha256(content).hexdigest()}":
            return content
        problem = "it does not match its hash in uv.lock"
    raise BootstrapError(f"Could not download uv ({problem}); check the network or install uv.")


def uv_environment(uv: str) -> dict[str, str]:
    environment = os.environ | {"UV_PROJECT_ENVIRONMENT": str(VENV)}
    for name in ("VIRTUAL_ENV", "UV_PROJECT", "UV_LOCKED", "UV_NO_DEV"):
        environment.pop(name, None)
    if environment.get("LC_ALL") in ("C", "POSIX"):
        del environment["LC_ALL"]  # uv runs Python before the `.pth` file is made relative
    # Trust the machine's certificates, as pip does: some networks sign with their own.
    environment.setdefault("UV_SYSTEM_CERTS", "1")
    cache = Path(output_of(uv, "cache", "dir").removesuffix("\n") or "/")
    with suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
    if cache == Path("/") or not os.access(cache, os.W_OK):
        environment["UV_NO_CACHE"] = "1"  # a service account may have no home
    return environment


def main() -> int:
    try:
        build(*sys.argv[1:])
    except BootstrapError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        print(f"Cannot build {VENV} ({error}); use a checkout you can write to.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 3


if __name__ == "__main__":
    sys.exit(main())
