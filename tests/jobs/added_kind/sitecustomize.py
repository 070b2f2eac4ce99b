"""Every process that has this folder on its PYTHONPATH knows one more kind of job."""

import os
from pathlib import Path

from crawler.errors import PermanentError
from crawler.jobs.kinds import KINDS, Kind

KINDS["audit"] = Kind(
    name="audit",
    queue="audit",
    function="sitecustomize:audit_job",
    max_jobs="extract_max_jobs",
    follows="extract",
)


async def audit_job(job):
    if Path(os.environ["DATA_DIR"], "fail").exists():  # noqa: ASYNC240
        raise PermanentError("It did not pass.", error_type="audit_failed")
