"""What indexing says where the models cannot be had."""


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
