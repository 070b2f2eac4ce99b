"""Which sets `prune --superseded` takes, and which still stands for a moment in another set."""

import random

import pytest

from crawler.catalog.counterparts import FARTHEST_S, VideoStills
from tests.support.stock import Stock

NEWER = "UPDATE extractions SET {} WHERE recipe = 'newer'"
REASONS_TO_STAY = {
    "a collection uses it": "UPDATE collection_videos SET keyframes = '{}';"
    + NEWER.format("""options = '{"max_side": 64}'"""),
    "other ranges": NEWER.format("""options = '{"ranges": [[0, 1]]}'""")
    + "; DELETE FROM collection_videos",
    "the newer is partial": NEWER.format("partial = true"),
    "the newer is empty": NEWER.format("keyframe_count = 0"),
    "the newer is unmarked": "INSERT INTO unmarked_extractions SELECT max(id), '' FROM extractions",
    "the newer lacks a file": "UPDATE frames SET path = 'gone.jpg' WHERE path LIKE '%newer%'",
}


@pytest.fixture
def old_file(stack):
    (file,) = Stock(stack).video("a", {"group": 1})
    Stock(stack).extraction("a", {"group": 1}, recipe="newer")
    return file


@pytest.mark.slow
@pytest.mark.parametrize("reason", REASONS_TO_STAY)
def test_a_set_that_is_used_or_not_replaced_stays(stack, old_file, reason):
    stack.sql(REASONS_TO_STAY[reason])
    assert stack.client.prune(superseded=True).sets == 0
    assert old_file.exists()


def test_a_set_goes_once_it_is_old_enough_and_no_job_needs_it(stack, old_file):
    client, stock = stack.client, Stock(stack)
    stock.video("copy", {"group": 1})
    assert client.prune(superseded=True, older_than="1d").sets == 0
    old_id = stack.sql("SELECT key FROM extractions ORDER BY id")[0]["key"]
    for submit in (
        lambda: client.extract(video="web:a")[0].job_id,
        lambda: client.start_export(set_id=old_id, format="jsonl").export_id,
    ):
        job_id = submit()
        report = client.prune(superseded=True)
        assert (report.sets, report.kept_sets) == (0, 1)
        client.cancel(job_id)
    assert client.prune(superseded=True, dry_run=True).sets == 1
    assert old_file.exists()

    assert client.prune(superseded=True).keyframe_count == 1

    assert not old_file.parent.exists()
    assert [still.copy_group for still in client.frames().frames] == [1, 1]
    assert client.prune(superseded=True).sets == 0


def test_a_verdict_and_its_undoing_reach_a_nearby_frame_in_another_set(stack):
    Stock(stack).video("a", {}, {})
    Stock(stack).extraction("a", {"time_s": 0.9}, {"time_s": 1.1}, recipe="newer")
    (old,) = (s.frame_id for s in stack.client.frames().frames if s.time_s == 0.5)
    stack.client.reject(old)
    assert [s.time_s for s in stack.client.frames(rejected="only").frames] == [0.9, 0.5]
    stack.client.reject(old, undo=True)
    assert stack.client.frames(rejected="only").frames == []


@pytest.mark.parametrize("seed", range(3))
def test_counterparts_are_mutual_near_and_never_across_a_cut(seed):
    rng, pairs = random.Random(seed), 0
    for _ in range(100):
        rows = []
        for set_id in (1, 2):
            cuts = [0, *sorted(rng.uniform(0, 30) for _ in range(rng.randrange(4))), 30]
            for time_s in (rng.uniform(0, 30) for _ in range(rng.randrange(1, 12))):
                start_s, end_s = (
                    max(c for c in cuts if c <= time_s),
                    min(c for c in cuts if c > time_s),
                )
                rows.append(
                    {"extraction_id": set_id, "time_s": time_s, "start_s": start_s, "end_s": end_s}
                )
        stills = VideoStills(sorted(rows, key=lambda row: row["time_s"]))
        for own in stills.sets[1]:
            assert stills.counterpart(own["time_s"], 1) == own["time_s"]
            if (other_s := stills.counterpart(own["time_s"], 2)) is not None:
                pairs += 1
                assert abs(other_s - own["time_s"]) <= FARTHEST_S
                assert own["start_s"] <= other_s < own["end_s"]
                assert stills.counterpart(other_s, 1) == own["time_s"]
    assert pairs > 50
