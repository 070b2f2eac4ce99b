"""`forget` and `prune` leave no version in a versioned bucket, or say why they could not."""

import secrets

import pytest

from crawler import ServiceUnavailableError
from crawler.storage.layout import Storage

pytestmark = pytest.mark.slow
PRUNE = ("prune", "--videos", "--older-than", "0")
DENIED = {"Error": {"Code": "AccessDenied"}, "ResponseMetadata": {"HTTPStatusCode": 403}}


class Versioned:
    def __init__(self, s3, **options):
        self.s3, self.name = s3, f"versioned-{secrets.token_hex(4)}"
        s3.create_bucket(Bucket=self.name, **options)
        self.set_versioning("Enabled")

    def set_versioning(self, status):
        self.s3.put_bucket_versioning(Bucket=self.name, VersioningConfiguration={"Status": status})

    def keys(self, start=""):
        """Once for each version and delete marker."""
        page = self.s3.list_object_versions(Bucket=self.name, Prefix=start)
        return [entry["Key"] for entry in page.get("Versions", []) + page.get("DeleteMarkers", [])]

    def hold(self, key, status):
        self.s3.put_object_legal_hold(Bucket=self.name, Key=key, LegalHold={"Status": status})


@pytest.fixture
def filled(s3_server, bucket, stack_with, site, clip):
    def fill(**options):
        versioned = Versioned(s3_server.client, **options)
        stack = stack_with(**bucket.environment | {"STORAGE_URL": f"s3://{versioned.name}"})
        stack.worker("full")
        stack.finish(urls=[url := site.video("/a.mp4", clip)], split=False)
        return stack, versioned, url

    return fill


@pytest.mark.parametrize("versioning", ["Enabled", "Suspended"])
def test_every_version_goes_and_no_other_object(filled, versioning):
    stack, versioned, url = filled()
    keys = versioned.keys()
    versioned.set_versioning(versioning)
    neighbour = versioned.keys("videos/")[0] + ".txt"
    for key in (*keys, neighbour):
        versioned.s3.put_object(Bucket=versioned.name, Key=key, Body=b"again")

    assert stack.json(*PRUNE)["videos"] == 1
    assert versioned.keys("videos/") == [neighbour]
    stack.cli("forget", url)
    assert versioned.keys() == [neighbour]


@pytest.mark.parametrize("earlier", ["prune", "forget"])
def test_forget_erases_what_a_plain_delete_once_hid(filled, earlier):
    stack, versioned, url = filled()
    hidden = versioned.keys("videos/" if earlier == "prune" else "")
    stack.cli(*PRUNE if earlier == "prune" else ("forget", url))
    for key in hidden:  # as the first release left them
        versioned.s3.put_object(Bucket=versioned.name, Key=key, Body=b"old")
        versioned.s3.delete_object(Bucket=versioned.name, Key=key)

    stack.cli("forget", url)
    assert versioned.keys() == []


@pytest.mark.parametrize("command", ["forget", "prune"])
def test_a_locked_version_is_named_and_a_rerun_erases_it(filled, command):
    stack, versioned, url = filled(ObjectLockEnabledForBucket=True)
    arguments = PRUNE if command == "prune" else ("forget", url)
    (video,) = versioned.keys("videos/")
    versioned.hold(video, "ON")
    for _ in range(2):
        complaint = stack.cli(*arguments, code=2).stderr
        assert video in complaint
        assert "lock" in complaint
    assert bool(versioned.keys("frames/")) == (command == "prune")

    versioned.hold(video, "OFF")
    stack.cli(*arguments)
    assert versioned.keys("videos/") == []


@pytest.mark.parametrize("is_versioned", [True, False])
def test_an_account_that_may_not_list_versions_fails_only_if_there_are_any(
    filled, cloud, site, clip, is_versioned
):
    if is_versioned:
        stack, _, url = filled()
    else:
        (stack := cloud).worker("full")
        stack.finish(urls=[url := site.video("/a.mp4", clip)], split=False)

    def deny(**_):
        raise s3.exceptions.ClientError(DENIED, "ListObjectVersions")

    for store in stack.client._client._storage.stores.values():
        s3 = store._client
        s3.meta.events.register("before-call.s3.ListObjectVersions", deny)
    if is_versioned:
        with pytest.raises(ServiceUnavailableError, match="s3:ListBucketVersions"):
            stack.client.forget(url)
    else:
        stack.client.forget(url)
        assert [s.bytes_at("web") for s in Storage(stack.settings).stores.values()] == [0, 0]
