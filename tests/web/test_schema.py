"""The OpenAPI schema against the running server. No worker runs, so no URL is ever fetched."""

import pytest

TOKEN = "correct-horse-battery"
# Some of what fits the schema is rightly refused: a made-up cursor, a request with nothing to do.
# Wrong tokens cost a second each, and test_guards.py tries every route without the right one.
CHECKS = ("--checks=all", "--exclude-checks=positive_data_acceptance,ignored_auth")


@pytest.mark.slow
def test_every_reply_is_one_that_the_schema_describes(start_server, stack, site, clip, internet):
    worker = stack.worker("full")
    job = stack.finish(urls=[site.video("/a.mp4", clip)], split=False)
    worker.terminate()
    worker.wait()
    stack.client.cancel(stack.client.extract(job_id=job.job_id)[0].job_id)
    server = start_server(API_TOKEN=TOKEN)
    (video,) = job.videos
    real_ids = {
        "job_id": job.job_id,
        "platform": video.platform,
        "video_id": video.video_id,
        "frame_id": video.keyframes[0].frame_id,
    }
    known = "".join(f'"path.{name}" = "{value}"\n' for name, value in real_ids.items())
    # A stream ends only with its job, so the events of generated jobs are not read.
    for config, options in (
        (f"[parameters]\n{known}", ["--max-examples=3", "--exclude-method=POST"]),
        ("", ["--max-examples=30", "--exclude-path-regex=/events$"]),
    ):
        (stack.folder / "schemathesis.toml").write_text(config)
        run = stack.spawn(
            *("schemathesis", "run", f"{server.url}/openapi.json", *options),
            *("--seed=1", "--phases=examples,coverage,fuzzing", "--no-shrink", "--no-color"),
            *(*CHECKS, f"--header=Authorization: Bearer {TOKEN}"),
            "--suppress-health-check=all",
        )
        report = "".join(run.communicate())
        assert run.returncode == 0, report
    assert internet.requests == []
