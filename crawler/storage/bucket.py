"""A store in S3-compatible storage. Its local folder holds only work in progress.

boto3 is an optional extra, and slow to import, so it is imported where it is used.
"""

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from mimetypes import guess_type
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, NamedTuple

from crawler.errors import DeletionRefusedError, StorageUnavailableError, missing_extra
from crawler.settings import Settings
from crawler.storage.store import Store
from crawler.util.text import one_line, redact

_AT_ONCE = 8
# The most that S3 takes in one request. Parts would outlive a killed upload, unseen and billed.
_IN_PARTS_FROM_BYTES = 5 * 10**9

_UNVERSIONED = "null"
_REFUSALS = (400, 401, 403, 405, 409, 501)


class BucketStore(Store):
    """What the settings leave open, boto3 finds in its usual variables, files and roles."""

    is_remote = True

    def __init__(self, url: str, scratch: Path, settings: Settings, *, setting: str) -> None:
        super().__init__(scratch, setting=setting, data_dir=settings.data_dir)
        self._url = url
        self._settings = settings
        self._bucket, _, self._prefix = f"{url}/".removeprefix("s3://").partition("/")

    def require_available(self) -> None:
        with self._reaching() as s3:
            s3.list_objects_v2(Bucket=self._bucket, Prefix=self._prefix, MaxKeys=1)

    def address(self, relative: str) -> str:
        return f"{self._url}/{relative}".removesuffix("/")

    def existing(self, paths: Sequence[str]) -> list[str]:
        there = set(self._keys(os.path.commonprefix(paths))) if paths else set()
        return [path for path in paths if self._prefix + path in there]

    def size(self, relative: str) -> int:
        with self._reaching() as s3:
            return int(s3.head_object(**self._object(relative))["ContentLength"])

    def bytes_at(self, relative: str) -> int:
        folder = f"{self._prefix}{relative}/"
        return sum(
            size for key, size in self._keys(relative).items() if f"{key}/".startswith(folder)
        )

    def open(self, relative: str, start: int = 0) -> BinaryIO:
        part = {"Range": f"bytes={start}-"} if start else {}
        with self._reaching() as s3:
            body: BinaryIO = s3.get_object(**self._object(relative), **part)["Body"]
        return body

    def fetch(self, relative: str, scratch: Path, stop: threading.Event) -> Path:
        file = scratch / PurePosixPath(relative).name
        with self._reaching() as s3:
            s3.download_file(**self._object(relative), Filename=str(file), Callback=_until(stop))
        return file

    def send(self, staged: Path, relative: str, stop: threading.Event) -> None:
        if not staged.is_dir():
            self._upload(staged, relative, stop)
            return
        with self._reaching(), ThreadPoolExecutor(_AT_ONCE) as threads:
            uploads = [
                threads.submit(self._upload, file, f"{relative}/{file.name}", stop)
                for file in staged.iterdir()
            ]
            try:
                for upload in uploads:
                    upload.result()
            finally:
                threads.shutdown(cancel_futures=True)

    def publish(self, staged: Path, relative: str) -> None:
        """An object appears whole once it is sent."""

    def copy_in(self, file: Path, relative: str, stop: threading.Event) -> None:
        self._upload(file, relative, stop)

    def delete(self, relative: str) -> None:
        with self._reaching() as s3:
            _erase(s3, self._bucket, self._prefix + relative)

    def hidden(self, start: str) -> list[str]:
        with self._reaching() as s3:
            found = _versions(s3, self._bucket, self._prefix + start) or []
        return list({v.key.removeprefix(self._prefix) for v in found if v.is_marker})

    def _upload(self, file: Path, relative: str, stop: threading.Event) -> None:
        _until(stop)(0)
        kind = {"ContentType": guess_type(relative)[0] or "application/octet-stream"}
        with self._reaching() as s3:
            from boto3.s3.transfer import TransferConfig

            s3.upload_file(
                str(file),
                **self._object(relative),
                ExtraArgs=kind,
                Callback=_until(stop),
                Config=TransferConfig(multipart_threshold=_IN_PARTS_FROM_BYTES, use_threads=False),
            )

    def _keys(self, start: str) -> dict[str, int]:
        """Each with its size."""
        with self._reaching() as s3:
            pages = s3.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=self._prefix + start
            )
            return {e["Key"]: e["Size"] for page in pages for e in page.get("Contents", [])}

    def _object(self, relative: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + relative}

    @cached_property
    def _client(self) -> Any:
        import boto3
        from botocore.config import Config

        config = Config(
            connect_timeout=3,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 3},
            # Many S3-compatible servers reject the checksums that newer clients add.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        session = boto3.Session(
            aws_access_key_id=self._settings.aws_access_key_id,
            aws_secret_access_key=self._settings.aws_secret_access_key,
            aws_session_token=_session_token() if self._settings.aws_access_key_id else None,
            region_name=self._settings.aws_region,  # boto3 itself reads only AWS_DEFAULT_REGION
        )
        return session.client("s3", endpoint_url=self._settings.aws_endpoint_url, config=config)

    @contextmanager
    def _reaching(self) -> Iterator[Any]:
        try:
            from boto3.exceptions import Boto3Error
            from botocore.exceptions import BotoCoreError, ClientError
        except ImportError:
            raise missing_extra("s3", "An s3:// STORAGE_URL") from None
        try:
            yield self._client
        except (Boto3Error, BotoCoreError, ClientError, ValueError) as error:
            code = error.response["Error"].get("Code") if isinstance(error, ClientError) else None
            if code in ("404", "NoSuchKey"):
                raise FileNotFoundError(f"{self._url} has no such file") from None
            reason = code or str(error)
            for secret in filter(None, [*self._settings.secrets, _session_token()]):
                reason = reason.replace(secret, "***")
            reason = one_line(redact(re.sub(r'\?[^\s"]*', "", reason)), 300)
            raise StorageUnavailableError(
                f"Cannot use {self._url} ({reason}); {_remedy(error, code)}."
            ) from None


def _session_token() -> str | None:
    return os.environ.get("AWS_SESSION_TOKEN", "").strip() or None


def _remedy(error: Exception, code: str | None) -> str:
    from botocore.exceptions import NoCredentialsError, PartialCredentialsError

    if code == "NoSuchBucket":
        return "create the bucket, or correct STORAGE_URL"
    if re.search(r"(?i)\bregion|PermanentRedirect|LocationConstraint", str(error)):
        return "set AWS_REGION to the bucket's region"
    if isinstance(error, NoCredentialsError | PartialCredentialsError) or re.search(
        r"AccessDenied|AccessKey|Signature|Token|Forbidden", str(error)
    ):
        return (
            "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and that they may list, read, "
            "write and delete there"
        )
    return "check that the server is running, and that AWS_ENDPOINT_URL is right"


def _until(stop: threading.Event) -> Callable[[int], None]:
    """A progress callback that breaks off its transfer."""

    def check(_bytes: int) -> None:
        if stop.is_set():
            raise CancelledError

    return check


class _Version(NamedTuple):
    key: str
    id: str
    is_marker: bool


def _erase(s3: Any, bucket: str, key: str) -> None:
    """Delete every version of an object, or of those in a folder, or say why that cannot be.

    On a versioned bucket a plain delete only hides an object.
    """
    if (found := _versions_at(s3, bucket, key)) is None:
        _erase_unlisted(s3, bucket, key)
        return
    # Where versioning was never on, an account need not have the right to delete versions.
    if found and all(v.id == _UNVERSIONED and not v.is_marker for v in found):
        _delete(s3, bucket, ({"Key": v.key} for v in found))
        found = _versions_at(s3, bucket, key) or []
    for markers in (False, True):  # markers last, or a failure would bring an old version back
        chosen = (v for v in found if v.is_marker == markers)
        _delete(s3, bucket, ({"Key": v.key, "VersionId": v.id} for v in chosen))
    if found and _versions_at(s3, bucket, key):
        raise _kept(bucket, key, "a version is still listed", "check the bucket's retention rules")


def _erase_unlisted(s3: Any, bucket: str, key: str) -> None:
    """The reply to a plain delete tells whether the bucket has versions, even for a missing key."""
    (reply,) = _delete(s3, bucket, [{"Key": key}])
    pages = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=f"{key}/")
    inside = [{"Key": entry["Key"]} for page in pages for entry in page.get("Contents", [])]
    if any(each.get("DeleteMarker") for each in [reply, *_delete(s3, bucket, inside)]):
        raise _kept(
            bucket,
            key,
            "the bucket keeps versions, and refuses to list them",
            "allow the account s3:ListBucketVersions and s3:DeleteObjectVersion",
        )


def _versions_at(s3: Any, bucket: str, key: str) -> list[_Version] | None:
    if (found := _versions(s3, bucket, key)) is None:
        return None
    return [version for version in found if f"{version.key}/".startswith(f"{key}/")]


def _versions(s3: Any, bucket: str, start: str) -> list[_Version] | None:
    """None if the server does not list versions, or not for this account."""
    pages = s3.get_paginator("list_object_versions").paginate(Bucket=bucket, Prefix=start)
    try:
        return [
            _Version(entry["Key"], entry.get("VersionId") or _UNVERSIONED, kind != "Versions")
            for page in pages
            for kind in ("Versions", "DeleteMarkers")
            for entry in page.get(kind, [])
        ]
    except s3.exceptions.ClientError as error:
        if _is_refusal(error):
            return None
        raise


def _delete(s3: Any, bucket: str, objects: Iterable[dict[str, str]]) -> list[Any]:
    def delete(which: dict[str, str]) -> Any:
        try:
            return s3.delete_object(Bucket=bucket, **which)
        except s3.exceptions.ClientError as error:
            # S3 calls deleting a missing key a success, but Google Cloud Storage does not.
            if error.response["Error"].get("Code") in ("404", "NoSuchKey", "NoSuchVersion"):
                return {}
            if not _is_refusal(error):
                raise
            right = "s3:DeleteObjectVersion" if "VersionId" in which else "s3:DeleteObject"
            remedy = f"allow the account {right}, or lift the object's lock"
            raise _kept(bucket, which["Key"], error.response["Error"].get("Code"), remedy) from None

    # One by one, since not every S3 server takes the checksum of a bulk delete.
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        return list(threads.map(delete, objects))


def _is_refusal(error: Any) -> bool:
    """Of this one request. Bad credentials are no such thing."""
    code = error.response["Error"].get("Code", "")
    status = error.response["ResponseMetadata"].get("HTTPStatusCode")
    return status in _REFUSALS and not any(word in code for word in ("Key", "Signature", "Token"))


def _kept(bucket: str, key: str, reason: str, remedy: str) -> DeletionRefusedError:
    return DeletionRefusedError(
        f"Cannot erase s3://{bucket}/{key} ({reason}); {remedy}, and run this again."
    )
