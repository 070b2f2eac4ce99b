"""Where other servers differ from the one that the tests run. These replies are mocked."""

import os

import pytest

from crawler import ServiceUnavailableError, Settings
from crawler.storage.layout import Storage
from tests.support.site import Reply

NOTHING_LISTED = Reply("<ListBucketResult/>")


def refusal(code, status, message=""):
    return Reply(f"<Error><Code>{code}</Code><Message>{message}</Message></Error>", status)


@pytest.fixture
def store_with(site, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def make(env_file=""):
        (tmp_path / ".env").write_text(env_file)
        keys = {"aws_access_key_id": "an-id", "aws_secret_access_key": "a-secret"}
        places = {"data_dir": tmp_path, "storage_url": "s3://library", "aws_endpoint_url": site.url}
        return Storage(Settings(_env_file=tmp_path / ".env", **keys, **places)).videos

    return make


def test_requests_are_signed_for_the_region_that_is_set(store_with, site):
    site.route("/library", NOTHING_LISTED)

    store_with("AWS_REGION=eu-north-1").require_available()

    assert "/eu-north-1/s3/" in str(site.requests[0].headers)


def test_a_wrong_region_names_the_setting(store_with, site):
    site.route("/library", refusal("AuthorizationHeaderMalformed", 400, "the region is wrong"))

    with pytest.raises(ServiceUnavailableError, match="set AWS_REGION"):
        store_with().require_available()


@pytest.mark.parametrize("missing", [refusal("NoSuchKey", 404), Reply("", 404)])
def test_deleting_goes_on_when_a_missing_key_is_an_error(store_with, site, missing):
    """As on Google Cloud Storage, where a folder's own name is such a key."""
    inside = "<ListBucketResult><Contents><Key>videos/a/b</Key></Contents></ListBucketResult>"
    site.route("/library", refusal("NotImplemented", 501), Reply(inside))
    site.route("/library/videos/a", missing)
    site.route("/library/videos/a/b", Reply("", 204))

    store_with().delete("a")

    assert [request.method for request in site.hits("/a/b")] == ["DELETE"]
