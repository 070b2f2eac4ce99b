"""Copies as a user meets them: real workers, the command and the web server."""

import cv2
import psycopg
import pytest

from tests.catalog.test_copies import FILM, reuploaded
from tests.support.clips import write_clip
from tests.support.stack import eventually
from tests.support.web import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def files(tmp_path):
    return write_clip(tmp_path / "film.mp4", FILM), write_clip(
        tmp_path / "copy.mp4", reuploaded(FILM)
    )


def test_every_door_shows_the_copies_once_the_jobs_have_ended(stack, files, tmp_path):
    stack.worker("extract")
    stack.worker("extract")
    for submission in [stack.client.extract(file)[0] for file in files]:
        stack.wait(submission.job_id)
    first, second = stack.client.videos().videos
    assert first.copy_group == second.copy_group is not None

    cv2.imwrite(picture := str(tmp_path / "shot.png"), FILM[40][..., ::-1])
    found = stack.json("similar", picture)
    assert {match["video_id"] for match in found["matches"]} == {first.video_id, second.video_id}
    assert first.title in stack.cli("similar", picture).stdout
    assert "not a JPEG" in stack.cli("similar", files[0], code=2).stderr

    server = Server(stack)
    try:
        content = (tmp_path / "shot.png").read_bytes()
        assert server.http.post("/api/similar", content=content).json() == found
        assert server.http.post("/api/similar", content=b"junk").status_code == 422
        assert second.video_id in server.http.get(f"/videos/local/{first.video_id}").text
        one, another = (match["frame_id"] for match in found["matches"])
        assert another in server.http.get(f"/frames/{one}").text
    finally:
        server.close()


def test_marking_is_taken_up_after_a_worker_is_killed_in_it(stack, files, database_url):
    doomed = stack.worker("extract")
    stack.wait(stack.client.extract(files[0])[0].job_id)
    with psycopg.connect(database_url) as obstacle:
        obstacle.execute("LOCK video_copies")
        job_id = stack.client.extract(files[1])[0].job_id
        eventually(lambda: stack.sql("SELECT 1 FROM frame_copies"))
        stack.sql("SELECT FROM crawl_jobs FOR UPDATE")  # marking holds no job's row
        doomed.kill()
        doomed.wait()
    assert stack.sql("SELECT 1 FROM video_copies") == []
    stack.expire_leases()
    stack.worker("extract")

    assert stack.wait(job_id).status == "completed"
    first, second = stack.client.videos().videos
    assert first.copy_group == second.copy_group is not None
    assert stack.logs("extract.done", job_id=job_id, reused=True)
    assert stack.sql("SELECT 1 FROM unmarked_extractions") == []
