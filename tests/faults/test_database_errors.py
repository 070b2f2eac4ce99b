"""A database that answers with an error is no outage, and no job keeps its worker for it."""

from contextlib import closing

import pytest

from tests.faults.steps import assert_all_is_well, outcomes
from tests.support.stack import eventually
from tests.support.web import Server

pytestmark = pytest.mark.slow

DEADLOCK, DISK_FULL, TOO_LARGE, READ_ONLY, IO_ERROR = "40P01", "53100", "54000", "25006", "58030"


def refuse(stack, code, change="INSERT ON videos", *, when="true", times=10**6):
    """Have the server itself raise `code`. Returns a way to stop that."""
    action = f"RAISE 'refused' USING ERRCODE = '{code}'"
    if code is None:
        action = "PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(1)"
    stack.sql(f"""
        CREATE SEQUENCE refusals;
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF nextval('refusals') <= {times} THEN {action}; END IF; RETURN NEW; END $$;
        CREATE TRIGGER refuse BEFORE {change} FOR EACH ROW WHEN ({when})
            EXECUTE FUNCTION refuse()""")
    return lambda: stack.sql("DROP FUNCTION refuse CASCADE")


def test_a_passing_deadlock_costs_no_try_and_no_download(stack, site, clip):
    refuse(stack, DEADLOCK, times=2)
    stack.worker("crawl")
    job = stack.crawl(urls=[site.video("/a.mp4", clip)])
    assert (outcomes(job), job.counts.videos, len(site.hits())) == (["completed"], 1, 1)


@pytest.mark.parametrize(
    ("code", "error_type", "tries"),
    [
        (DEADLOCK, "database_busy", 3),
        (IO_ERROR, "database_error", 3),
        (None, "database_error", 3),
        (TOO_LARGE, "too_large", 1),
    ],
)
def test_an_error_that_stays_ends_the_job(stack, clip_file, code, error_type, tries):
    refuse(stack, code, "INSERT ON extractions")
    stack.worker("extract")
    job = stack.wait(stack.client.extract(clip_file)[0].job_id)

    (failure,) = job.failures
    assert (job.status, failure.error_type, job.tries) == ("failed", error_type, tries)
    assert "DATABASE_URL" not in failure.message
    assert_all_is_well(stack)


def test_an_oversized_row_fails_its_own_video_alone(stack, site, clip):
    refuse(stack, TOO_LARGE, when="NEW.url LIKE '%a.mp4'")
    stack.worker("crawl")
    feed = site.feed("/feed.xml", *(site.video(f"/{name}.mp4", clip) for name in "ab"))
    job = stack.crawl(urls=[feed])
    assert (job.counts.videos, [f.error_type for f in job.failures]) == (1, ["too_large"])


@pytest.mark.parametrize(
    ("code", "reason"), [(DISK_FULL, "disk is full"), (READ_ONLY, "read-only")]
)
def test_a_job_that_cannot_be_written_steps_back_at_no_cost(stack, site, clip, code, reason):
    relent = refuse(stack, code)
    stack.worker("crawl")
    job_id = stack.submit(job_type="crawl", urls=[site.video("/a.mp4", clip)])
    assert reason in eventually(lambda: stack.client.job(job_id).waiting_reason)
    relent()

    job = stack.wait(job_id)
    assert (job.counts.videos, set(outcomes(job))) == (1, {"waiting", "completed"})


def test_an_unsplit_job_frees_its_worker_while_its_stills_cannot_be_written(stack, site, clip):
    relent = refuse(stack, DISK_FULL, "INSERT ON extractions")
    stack.worker("full")
    job_id = stack.submit(split=False, urls=[site.video("/a.mp4", clip)])
    assert "disk is full" in eventually(lambda: stack.client.job(job_id).waiting_reason)
    relent()

    assert (stack.wait(job_id).counts.keyframes, len(site.hits())) == (2, 1)


def test_a_job_whose_end_cannot_be_recorded_frees_its_worker(stack, clip_file):
    refuse(stack, DEADLOCK, "UPDATE ON job_attempts", when="NEW.job_id = 'first'")
    stack.worker("extract")
    request = {"job_type": "extract", "source": {"path": str(clip_file)}}
    stack.submit(job_id="first", **request)
    assert stack.finish(**request).status == "completed"


@pytest.mark.parametrize("code", [DEADLOCK, TOO_LARGE])
def test_one_failing_chore_does_not_stop_the_others(stack, queue, clip_file, code):
    stack.sql("INSERT INTO holds VALUES ('lapsed', 1, '', 0, now())")
    refuse(stack, code, "DELETE ON holds", when="OLD.name = 'lapsed'")
    (job,) = stack.client.extract(clip_file)
    queue.flushall()
    stack.worker("extract")

    assert stack.wait(job.job_id).status == "completed"
    assert "refused" in stack.logs("chore.failed")[0]["error"]


@pytest.mark.parametrize(
    ("code", "status", "error_type"),
    [
        (DEADLOCK, 503, "database_busy"),
        (DISK_FULL, 503, "disk_full"),
        (READ_ONLY, 503, "database_read_only"),
        (TOO_LARGE, 413, "too_large"),
    ],
)
def test_the_api_its_health_and_the_command_line_name_the_cause(stack, code, status, error_type):
    relent = refuse(stack, code, "INSERT ON crawl_jobs")
    with closing(Server(stack)) as server:
        reply = server.http.post("/api/jobs", json={"queries": ["tea"]})
        assert (reply.status_code, reply.json()["error_type"]) == (status, error_type)
        assert server.http.get("/healthz").status_code == 503
        assert stack.cli("crawl", "tea", code=2).stderr.strip() == reply.json()["message"]
        relent()
        assert server.http.get("/healthz").status_code == 200
    assert stack.client.jobs().jobs == []
