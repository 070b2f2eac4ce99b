"""What indexing says where the models cannot be had."""

import pytest


def test_an_unreachable_hub_fails_the_index_job_alone_and_nothing_else_is_contacted(
    stack, clip_file, internet
):
    stack.worker("extract")
    stack.worker("index", HF_HOME=stack.folder / "hub")

    job = stack.wait(stack.client.extract(clip_file, index=True)[0].job_id)

    (failure,) = job.failures
    assert (job.status, len(job.keyframes)) == ("completed", 2)
    assert (failure.stage, failure.error_type) == ("index", "model_unavailable")
    assert "MODEL_DIR" in failure.message
    assert {request.host for request in internet.requests} == {"huggingface.co"}
    assert " MB, this once" in stack.logs("model.progress")[0]["message"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("HF_ENDPOINT", "http://me:hunter2/x@127.0.0.1:9"), ("HF_HUB_DOWNLOAD_TIMEOUT", "30s")],
)
def test_a_hub_variable_that_cannot_be_read_is_named(name, value, stack, clip_file, internet):
    stack.worker("extract")
    stack.worker("index", **{name: value})

    job = stack.wait(stack.client.extract(clip_file, index=True)[0].job_id)

    (failure,) = job.failures
    assert failure.error_type == "model_unavailable"
    assert name in failure.message
    assert "hunter2" not in failure.message
