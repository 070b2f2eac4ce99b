"""A kind of job is one row and one function, and a recipe ignores defaults."""

import json
from pathlib import Path

import pytest

from crawler import KeyframeOptions
from tests.support.site import Reply
from tests.support.stack import eventually
from tests.support.web import Server


@pytest.mark.slow
def test_an_added_kind_runs_and_shows_in_status_lineage_and_metrics(stack, site, clip):
    stack.env["PYTHONPATH"] = str(Path(__file__).with_name("added_kind"))
    stack.worker("crawl")
    stack.worker("extract")
    server = Server(stack, "serve", "--port", 0)
    stack.submit(
        job_id="root", urls=[site.video("/a.mp4", clip)], webhook=site.route("/hook", Reply())
    )

    def audit():
        tree = stack.json("lineage", "root")
        return tree, [job for child in tree["children"] for job in child["children"]]

    eventually(lambda: stack.sql("SELECT 1 FROM crawl_jobs WHERE job_type = 'audit'"))
    tree, (job,) = audit()
    assert (tree["status"], tree["tree_status"]) == ("completed", "running")
    assert (tree["counts"]["children"], job["job_type"], job["status"]) == (1, "audit", "pending")
    assert job["job_id"] in stack.cli("lineage", job["job_id"]).stdout
    assert job["job_id"] in server.http.get("/jobs/root").text
    assert stack.json("status")["queues"]["audit"]["backlog"] == 1
    assert 'crawler_queue_backlog{queue="audit"} 1' in server.http.get("/metrics").text
    assert stack.client.prune(jobs=True, older_than="0").jobs == 0
    assert site.hits("/hook") == []

    assert stack.json("cancel", "root")["tree_status"] == "cancelled"
    (stack.data_dir / "fail").touch()
    stack.worker("audit")
    stack.cli("retry", "root")
    (failure,) = stack.wait("root").failures
    assert (failure.stage, failure.error_type) == ("audit", "audit_failed")

    (stack.data_dir / "fail").unlink()
    stack.cli("retry", "--error-type", "audit_failed")
    assert stack.wait("root").tree_status == "completed"
    assert [job["status"] for job in audit()[1]] == ["completed"]
    server.close()
    stack.sql("DELETE FROM outbox")
    assert stack.client.prune(jobs=True, older_than="0").jobs == 3
    assert stack.sql("SELECT 1 FROM tallies WHERE job_id <> ''") == []


def test_a_new_option_at_its_default_changes_no_recipe():
    class Later(KeyframeOptions):
        deblur: bool = False

    assert json.dumps(Later(every_s=2).recipe) == json.dumps(KeyframeOptions(every_s=2).recipe)
    assert Later(deblur=True).recipe != KeyframeOptions().recipe
