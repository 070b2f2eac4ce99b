"""An export of stills that are in a bucket."""

import pytest

from crawler.storage.layout import Storage
from tests.catalog.test_export_lookalikes import GREEN, RED, coarse, street
from tests.support.clips import write_clip


@pytest.mark.slow
def test_stills_are_copied_from_the_bucket_and_a_lost_one_is_named(cloud, clip_file, tmp_path):
    cloud.worker("extract")
    (job,) = cloud.client.extract(clip_file, collection="c")
    cloud.wait(job.job_id)
    store = Storage(cloud.settings).frames
    kept, lost = (row["path"] for row in cloud.sql("SELECT path FROM frames"))
    store.delete(lost)

    result = cloud.client.export(tmp_path / "out", collection="c", format="csv")

    assert result.missing == [store.address(lost)]
    (image,) = (tmp_path / "out/images").iterdir()
    with store.open(kept) as still:
        assert image.read_bytes() == still.read()


@pytest.mark.slow
def test_copies_are_confirmed_on_the_stills_in_the_bucket(cloud, tmp_path):
    cloud.worker("extract")
    for n, picture in enumerate([street(RED), street(GREEN), coarse(street(RED))]):
        file = write_clip(tmp_path / f"{n}.mp4", [picture] * 25)
        cloud.wait(cloud.client.extract(file, collection="c")[0].job_id)

    result = cloud.client.export(tmp_path / "out", collection="c", format="csv")

    assert (result.keyframe_count, result.left_out) == (2, {"duplicate": 1})
