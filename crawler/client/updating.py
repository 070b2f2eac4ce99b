"""Updates yt-dlp in the environment that runs this, and goes back if the new one cannot start."""

import asyncio
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches, metadata
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from crawler.client.doctor import children
from crawler.errors import InvalidInputError, PermanentError
from crawler.models.status import PackageChange, Update
from crawler.settings import Settings
from crawler.util.text import one_line, redact

# These follow the sites. Its other dependencies move only when it demands that.
_HELPERS = ("yt-dlp-ejs", "curl-cffi", "deno")
_PREFIX = Path(sys.prefix)
_IS_CHECKOUT = (_PREFIX / ".built-at").exists()

_IN_THE_IMAGE = (
    "A container would lose an update, so rebuild the image: set IMAGE_YTDLP={0} in .env, and run "
    "`docker compose build --no-cache && docker compose up --detach`. "
    "Without Compose: `docker build --no-cache --build-arg IMAGE_YTDLP={0} .`"
)
_AFTER_A_CHANGE = (
    "Restart the workers, which still run the old version. Then reopen what failed with "
    "`framecrawl retry JOB_ID`, or in every job with `framecrawl retry --error-type site_error`."
)
_NO_NEWER_RELEASE = "If a site still fails, `framecrawl update --nightly` may have the fix."
_NO_NEWER_NIGHTLY = "If a site still fails, try again tomorrow."


async def update(settings: Settings, *, nightly: bool) -> Update:
    if os.environ.get("FRAMECRAWL_IMAGE"):
        raise InvalidInputError(_IN_THE_IMAGE.format("nightly" if nightly else "release"))
    with _alone():
        before = _installed()
        work = asyncio.create_task(_update(settings, before, nightly))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:  # stopping halfway would leave it broken, or unchecked
            await asyncio.gather(work, return_exceptions=True)
            raise


async def _update(settings: Settings, before: dict[str, str], nightly: bool) -> Update:
    problem = await asyncio.to_thread(_install_newest, before.get("yt-dlp"), nightly)
    after = _installed()
    changed = [
        PackageChange(name=name, before=before.get(name), after=version)
        for name, version in sorted(after.items())
        if version != before.get(name)
    ]
    if problem:
        problem = f"Could not update yt-dlp ({problem}); check the network and the package index."
    else:
        problem = await _trouble_starting(settings, after["yt-dlp"], changed)
    if problem:
        outcome = await asyncio.to_thread(_put_back, changed)
        raise PermanentError(f"{problem} {outcome}", error_type="update_failed")
    if changed and _IS_CHECKOUT:  # tells scripts/bootstrap.py to keep these
        with (_PREFIX / ".updated").open("a") as names:
            names.writelines(f"{change.name}\n" for change in changed)
    unchanged = _NO_NEWER_NIGHTLY if nightly else _NO_NEWER_RELEASE
    advice = _AFTER_A_CHANGE if changed else unchanged
    return Update(version=after["yt-dlp"], changed=changed, advice=advice)


def _install_newest(installed: str | None, nightly: bool) -> str | None:
    needs = map(Requirement, metadata.requires("framecrawl") or [])
    wanted = str(next(need for need in needs if need.name == "yt-dlp"))  # with its extras
    if nightly:  # by itself first, so that no other package gets a pre-release
        if problem := _install("--upgrade", "--pre", "--no-deps", "yt-dlp"):
            return problem
        wanted += f",=={_installed()['yt-dlp']}"
    elif installed and Version(installed).is_prerelease:  # which would count as the newest
        wanted += f",!={Version(installed).base_version}.*"
    return _install("--upgrade", wanted, *_HELPERS)


async def _trouble_starting(
    settings: Settings, version: str, changed: list[PackageChange]
) -> str | None:
    child, *runtime = await children.downloader(settings)
    if child.status != "ok":
        # The child's own remedy is this very command.
        cause = child.detail.partition("; if yt-dlp")[0].rstrip(".")
    elif runtime[0].status != "ok" and any(change.name == "deno" for change in changed):
        cause = runtime[0].detail
    else:
        return None
    remedy = "Try again after its next release, or upgrade framecrawl"
    return f"yt-dlp {version} does not work here: {cause}. " + (
        f"{remedy}." if changed else "Reinstall framecrawl."
    )


def _put_back(changed: list[PackageChange]) -> str:
    """A package that is new stays, since nothing imports it."""
    pins = [f"{change.name}=={change.before}" for change in changed if change.before]
    if not pins:
        return "Nothing was replaced."
    if problem := _install("--no-deps", *pins):
        return f"Going back failed too ({problem}); install {' '.join(pins)} in {_PREFIX}."
    return f"Went back to {', '.join(pins)}."


def _installed() -> dict[str, str]:
    invalidate_caches()
    found = reversed(list(metadata.distributions()))  # the first on the path is the one in use
    return {canonicalize_name(each.name): each.version for each in found if each.name}


def find_uv() -> str | None:
    """The one that scripts/bootstrap.py keeps in the environment, or else the machine's."""
    return shutil.which(_PREFIX / ".uv") or shutil.which("uv")


def _install(*arguments: str) -> str | None:
    """Takes pip's arguments, and returns the installer's complaint if it fails."""
    if not _IS_CHECKOUT and find_spec("pip"):
        command = [sys.executable, "-P", "-m", "pip", "install", "--no-input"]
        command += ["--disable-pip-version-check", *arguments]
    elif uv := find_uv():
        command = [uv, "pip", "install", "--python", sys.executable, "--compile-bytecode"]
        command += [argument for argument in arguments if argument != "--upgrade"]
        if "--upgrade" in arguments:  # uv's own would move every dependency too
            command += [f"--upgrade-package={name}" for name in ("yt-dlp", *_HELPERS)]
    else:
        raise InvalidInputError(f"Updating needs uv on PATH, or pip in {_PREFIX}; install one.")
    done = subprocess.run(
        [*command, "--no-cache-dir"],  # a service account may have no cache
        cwd=_PREFIX,  # the caller's folder may configure another project's index
        env={"UV_SYSTEM_CERTS": "1", **os.environ},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        start_new_session=True,  # out of reach of Ctrl-C
    )
    # With no answer from the index, pip calls what is installed the newest, and succeeds.
    unanswered = "Retry(total=0" in done.stderr and "Successfully installed" not in done.stdout
    if done.returncode or unanswered:
        return one_line(redact(done.stderr))[-400:] or f"exit code {done.returncode}"
    return None


@contextmanager
def _alone() -> Iterator[None]:
    """Of two updates at once, one could go back to what the other had yet to check."""
    folder = Path(str(metadata.distribution("framecrawl").locate_file("")))
    if not os.access(folder, os.W_OK):
        raise InvalidInputError(f"Cannot write to {folder}; run this as the account that owns it.")
    lock = os.open(_PREFIX, os.O_RDONLY)
    try:
        with suppress(OSError):  # NFS cannot lock a folder
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InvalidInputError("Another update is running; wait for it to end.") from None
        yield
    finally:
        os.close(lock)
