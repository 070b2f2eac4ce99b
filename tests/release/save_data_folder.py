"""Saves a small data folder made by this version: `python -m tests.release.save_data_folder`."""

import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from crawler import Settings
from crawler.local.services import open_services
from tests.release.data_folder import PLACEHOLDER, SAVED, SITE, contents
from tests.support.clips import shot, write_clip
from tests.support.peertube import serve_peertube
from tests.support.site import AUTHORITY, Reply, Site
from tests.support.stack import Stack, eventually
from tests.support.tools import prepared_models

LICENCE = '<media:license href="https://creativecommons.org/licenses/by/4.0/"/>'
TRANSCRIPT = "WEBVTT\n\n00:00.700 --> 00:01.100\nSteam the milk\n"
# What only one version of pg_dump writes, or only psql reads.
UNPORTABLE = re.compile(r"(?m)^(\\(un)?restrict .*|SET transaction_timeout .*|-- Dumped .*)\n")


def film(path, *scenes, crf=24):
    path.parent.mkdir(exist_ok=True)
    frames = [frame for scene in scenes for frame in shot(scene, 15)]
    return write_clip(path, frames, codec_options={"crf": str(crf)})


def use(stack, site):
    """Leave a trace of everything that a user can do."""
    client = stack.client

    def publish(name, *scenes, **options):
        content = film(stack.folder / "site" / name, *scenes, **options).read_bytes()
        return site.video(f"{SITE}/{name}", content)

    workers = [stack.worker(kind) for kind in ("crawl", "extract", "index", "full")]
    entry = {"date": datetime.now(UTC), "extra": LICENCE}
    feed = site.feed(
        f"{SITE}/feed.rss",
        entry | {"url": publish("first.mp4", 1, 2, 3), "title": "Café 'première'"},
        entry | {"url": publish("copy.mp4", 1, 2, 3, crf=28)},
        entry | {"url": f"https://{SITE}/gone.mp4"},
    )
    hook = site.route("/hook", Reply())
    stack.finish(job_id="split", urls=[feed], collection="coffee", webhook=hook)
    eventually(lambda: client.job("split").webhooks[0].status == "delivered")
    stack.finish(job_id="whole", urls=[publish("whole.mp4", 4)], split=False)
    stack.finish(job_id="failed", urls=[f"https://{SITE}/missing.mp4"])

    found = film(stack.folder / "site" / "found.mp4", 5).read_bytes()
    serve_peertube(site, found, [{"name": "espresso", "licence": {"id": 1}}], host=SITE)
    stack.crawl(job_id="crawl-only", platforms=["peertube"], queries=["espresso"])
    own = film(stack.folder / "own" / "holiday.mp4", 6)
    stack.finish(job_id="own-file", job_type="extract", source={"path": str(own)})

    transcript = site.route(f"{SITE}/talk.vtt", Reply(TRANSCRIPT))
    talk = entry | {"url": publish("talk.mp4", 8, 9, 10)}
    talk["extra"] += f'<podcast:transcript xmlns:podcast="p" url="{transcript}" language="en"/>'
    labelled = {"collection": "talks", "subtitles": "en", "metadata": {"order": 7}}
    stack.finish(job_id="spoken", urls=[site.feed(f"{SITE}/talks.rss", talk)], **labelled)
    row = {"url": publish("row.mp4", 11, 12), "start_s": 0.7, "end_s": 1.2, "extra": {"label": "x"}}
    stack.finish(job_id="listed", urls=[row], **labelled)
    first, second, _ = client.frames(job_id="spoken").frames
    client.reject(first.frame_id)
    client.tag("keep", second.frame_id)
    renewal = {"collection": "talks", "keyframes": {"quality": 70}, "new_job_id": "renewed"}
    client.extract(**renewal, match={"image": Path(second.path).read_bytes()})
    assert stack.wait("renewed").tree_status == "completed"

    stack.finish(job_id="forgotten", urls=[unwanted := publish("unwanted.mp4", 7)])
    client.forget(unwanted)
    client.forget(creator="peertube:nobody")
    stack.wait(client.add_watch("weekly", {"urls": [feed]}, every="1w").last_job.job_id)
    client.pause_watch("weekly")
    client.export(stack.folder / "export", collection="coffee", format="jsonl", splits="50/50")

    for worker in workers:
        worker.terminate()
        worker.wait()
    client.cancel(stack.submit(job_id="cancelled", urls=[feed]))
    stack.submit(job_id="pending", urls=[f"https://{SITE}/later.mp4"])


def dump(stack):
    (programs,) = stack.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'")
    options = ["--column-inserts", "--no-owner", "--no-privileges", "--encoding=UTF8"]
    command = [Path(programs["setting"], "pg_dump"), *options, stack.env["DATABASE_URL"]]
    sql = UNPORTABLE.sub("", subprocess.check_output(command, encoding="utf-8"))
    return re.sub(r"\n*--\n-- .*\n--\n+", "\n\n", sql).strip() + "\n"


def save(stack, site, target):
    stack.sql("UPDATE job_attempts SET worker = 'worker'")
    stack.sql("DELETE FROM workers")
    listing = json.dumps(contents(stack.client), indent=1, ensure_ascii=False) + "\n"
    texts = {"database.sql": dump(stack), "contents.json": listing}
    private = [tempfile.gettempdir() + "/", sys.prefix, f"{Path.home()}/"]
    for name, text in texts.items():
        text = text.replace(str(stack.folder), PLACEHOLDER).replace(site.url, f"https://{SITE}")
        texts[name] = text = text.replace("127.0.0.1", SITE)
        named = re.search(rf"\b{re.escape(socket.gethostname())}\b", text)
        if named or any(trace in text for trace in private):
            sys.exit(f"{name} would hold a path or the name of this machine; nothing was saved.")

    shutil.rmtree(target, ignore_errors=True)
    for part in ("data/videos", "data/frames", "own"):
        hidden = shutil.ignore_patterns(".*")
        shutil.copytree(stack.folder / part, target / "files" / part, ignore=hidden)
    for name, text in texts.items():
        (target / name).write_text(text, encoding="utf-8")


def main():
    target = SAVED / version("framecrawl")
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory())).resolve()
        embedded = Settings(None, data_dir=folder / "servers", database_url=None, redis_url=None)
        services = held.enter_context(open_services(embedded))
        site = held.enter_context(closing(Site()))
        AUTHORITY.cert_pem.write_to_path(bundle := folder / "authority.pem")
        trust = ("SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE")
        stack = Stack(
            folder,
            DATABASE_URL=services.database_url,
            REDIS_URL=services.redis_url,
            PEERTUBE_URL=f"https://{SITE}",
            MODEL_DIR=str(prepared_models()),
            https_proxy=site.url,
            **dict.fromkeys(trust, str(bundle)),
        )
        held.callback(stack.close)
        stack.client.migrate()
        use(stack, site)
        save(stack, site, target)
    print(f"Saved {target}")


if __name__ == "__main__":
    main()
