"""Deleting for good. On a versioned bucket a plain delete only hides an object."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from crawler.errors import DeletionRefusedError

_AT_ONCE = 8
_UNVERSIONED = "null"
_REFUSALS = (400, 401, 403, 405, 409, 501)


class _Version(NamedTuple):
    key: str
    id: str
    is_marker: bool


def erase(s3: Any, bucket: str, key: str) -> None:
    """Delete every version of an object, or of those in a folder, or say why that cannot be."""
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


def hidden(s3: Any, bucket: str, start: str) -> set[str]:
    """The keys that a plain delete has hidden."""
    return {version.key for version in _versions(s3, bucket, start) or [] if version.is_marker}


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
            if error.response["Error"].get("Code") in ("NoSuchKey", "NoSuchVersion"):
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
