"""What has to be true whenever all work has ended, whatever happened on the way."""

import os
from pathlib import Path

import psycopg

_NO_ROWS = {
    "has not ended": "SELECT job_id FROM crawl_jobs WHERE finished_at IS NULL",
    "has an attempt that never ended": "SELECT job_id FROM job_attempts WHERE ended_at IS NULL",
    "completed with no stills": """
        SELECT job_id FROM crawl_jobs
         WHERE job_type = 'extract' AND status = 'completed' AND extraction_id IS NULL
           AND video_ref IS NOT NULL""",
    "completed with work left": """
        SELECT job_id FROM crawl_jobs j WHERE status = 'completed' AND (
            EXISTS (SELECT FROM crawl_sources WHERE job_id = j.job_id AND status = 'open')
            OR job_type = 'full' AND EXISTS (
                SELECT FROM crawl_items WHERE job_id = j.job_id AND state = 'done'
                   AND extraction_id IS NULL AND error_type IS NULL))""",
    "does not have exactly one child for a video": """
        SELECT j.job_id FROM crawl_jobs j JOIN crawl_items i USING (job_id)
         WHERE (j.job_type, j.requested_type, i.state) = ('crawl', 'full', 'done') AND 1 <> (
               SELECT count(*) FROM crawl_jobs c
                WHERE c.parent_job_id = j.job_id AND c.video_ref = i.video_ref
                  AND c.plan -> 'keyframes' = j.plan -> 'keyframes')""",
    "is the child of a crawl that lacks its video": """
        SELECT job_id FROM crawl_jobs c WHERE parent_job_id IS NOT NULL AND job_type = 'extract'
           AND NOT EXISTS (SELECT FROM crawl_items
                            WHERE job_id = c.parent_job_id AND video_ref = c.video_ref)""",
    "does not have exactly one index job": """
        SELECT job_id FROM crawl_jobs j
         WHERE (job_type, status, plan ->> 'index') = ('extract', 'completed', 'true')
           AND 1 <> (SELECT count(*) FROM crawl_jobs WHERE parent_job_id = j.job_id)""",
    "completed without a vector of each model for each still": """
        SELECT job_id FROM crawl_jobs j JOIN extractions e ON e.video_ref = j.video_ref
         WHERE (job_type, status) = ('index', 'completed')
           AND e.id = (plan ->> 'extraction_id')::bigint AND 2 * keyframe_count IS DISTINCT FROM (
               SELECT sum(stills) FROM still_vectors WHERE extraction_id = e.id)""",
    "has the wrong number of frames": """
        SELECT folder FROM extractions e
         WHERE keyframe_count <> (SELECT count(*) FROM frames WHERE extraction_id = e.id)""",
    "is still held": "SELECT name FROM holds",
    "never arrived": "SELECT path FROM pending_files",
}


def broken_invariants(database_url, data_dir):
    """One line for each. The reconciler may need a few sweeps to empty the list."""
    with psycopg.connect(database_url, autocommit=True) as db:
        broken = [
            f"{name} {complaint}"
            for complaint, statement in _NO_ROWS.items()
            for (name,) in db.execute(statement)
        ]
        for store in ("videos", "frames"):
            folder = Path(data_dir, store)
            rows = {p for (p,) in db.execute(f"SELECT path FROM {store} WHERE path IS NOT NULL")}
            # Unlike `rglob`, this puts up with a folder that vanishes meanwhile.
            found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
            files = {str(p.relative_to(folder)) for p in found}
            files |= {str(p.relative_to(folder)) for p in folder.glob(".staging/*")}
            broken += [f"{store}/{path} has a row but no file" for path in sorted(rows - files)]
            broken += [f"{store}/{path} is a stray file" for path in sorted(files - rows)]
    return broken
