"""`prune` and `forget` in a bucket."""

from datetime import timedelta

import pytest

from crawler.storage.layout import Storage


@pytest.mark.slow
def test_objects_are_measured_deleted_and_fetched_again(cloud, site, clip):
    cloud.worker("crawl")
    cloud.worker("extract")
    storage, url = Storage(cloud.settings), site.video("/a.mp4", clip)
    crawl = cloud.finish(urls=[url])

    assert cloud.client.prune(videos=True, older_than=timedelta(0)).video_bytes == len(clip)
    assert storage.videos.bytes_at("web") == 0
    (child,) = cloud.client.extract(job_id=crawl.job_id, keyframes={"max_side": 80})
    assert cloud.wait(child.job_id).counts.keyframes == 2

    stills = sum(storage.frames.size(row["path"]) for row in cloud.sql("SELECT path FROM frames"))
    assert cloud.client.forget(url).size_bytes == len(clip) + stills
    assert [store.bytes_at("web") for store in storage.stores.values()] == [0, 0]


@pytest.mark.slow
def test_a_superseded_set_leaves_the_bucket(cloud, clip_file):
    cloud.worker("extract")
    cloud.wait(cloud.client.extract(clip_file, collection="c")[0].job_id)
    cloud.wait(cloud.client.extract(collection="c", keyframes={"max_side": 80})[0].job_id)
    store = Storage(cloud.settings).frames
    before = store.bytes_at("local")

    freed = cloud.client.prune(superseded=True).set_bytes

    kept = sum(store.size(row["path"]) for row in cloud.sql("SELECT path FROM frames"))
    assert 0 < kept == store.bytes_at("local") == before - freed < before
