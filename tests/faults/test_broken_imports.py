"""A child that cannot load says why, to its job and to `doctor`."""

from contextlib import closing

import pytest

from crawler.errors import TransientError
from crawler.util.processes.pool import ProcessPool

WORKING = "TASKS = {'echo': lambda value, link: value}\ndef warm_up(): pass\n"


@pytest.fixture
def pool(tmp_path):
    environment = {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    with closing(ProcessPool("some_tasks", environment)) as made:
        yield made


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import a_lost_package", "ModuleNotFoundError: No module named 'a_lost_package'"),
        ("def warm_up(): raise SystemExit('too old')", "SystemExit: too old"),
        ("import os; os.kill(os.getpid(), 9)", "crashed .SIGKILL"),
    ],
)
async def test_a_call_gets_the_childs_own_error_and_the_next_sees_a_repair(
    pool, tmp_path, source, cause
):
    (tmp_path / "some_tasks.py").write_text(source)
    with pytest.raises(TransientError, match=cause):
        await pool.call("echo", 1, timeout_s=60, warm_further=True)

    (tmp_path / "some_tasks.py").write_text(WORKING)
    assert await pool.call("echo", 1, timeout_s=60) == 1


@pytest.mark.slow
def test_doctor_and_a_job_name_the_import_that_fails(stack, site, clip, tmp_path):
    (broken := tmp_path / "broken").mkdir()
    for package in ("yt_dlp", "cv2"):
        (broken / f"{package}.py").write_text(f"raise ImportError('{package} is damaged')")

    report = stack.json("doctor", code=1, PYTHONPATH=broken)
    stack.worker("crawl", PYTHONPATH=broken)
    job = stack.crawl(urls=[site.video("/a.mp4", clip)])

    failed = {c["name"]: c["detail"] for c in report["checks"] if c["status"] == "failed"}
    assert failed.keys() == {"decoder", "downloader"}
    assert "cv2 is damaged" in failed["decoder"]
    for message in (failed["downloader"], job.model_dump_json()):
        assert "ImportError: yt_dlp is damaged" in message
        assert "framecrawl update" in message
