"""Saved data folders: where they are kept, how one is restored, and all that it holds."""

import json
import shutil
from pathlib import Path

import psycopg
from pydantic_core import to_jsonable_python

SAVED = Path(__file__).with_name("data")
PLACEHOLDER = "/saved-folder"  # stands for the folder that holds `data` and the user's own files
SITE = "videos.example.org"


def restore(saved, folder, database_url):
    """Return what the client read from this data on the day that it was saved."""

    def text_of(name):
        return (saved / name).read_text(encoding="utf-8").replace(PLACEHOLDER, str(folder))

    shutil.copytree(saved / "files", folder, dirs_exist_ok=True)
    with psycopg.connect(database_url, autocommit=True) as connection:
        connection.execute(text_of("database.sql").encode())
    return json.loads(text_of("contents.json"))


def contents(client):
    jobs = client.jobs(children=True, limit=None).jobs
    videos = client.videos().videos
    everything = {
        "jobs": {job.job_id: client.job(job.job_id, whole=True) for job in jobs},
        "videos": {
            f"{v.platform}:{v.video_id}": client.video(v.platform, v.video_id) for v in videos
        },
        "frames": {frame.frame_id: frame for frame in client.frames(rejected="show").frames},
        "collections": client.collections(),
        "watches": client.watches(),
        "blocks": client.blocks(),
    }
    return to_jsonable_python(everything)
