"""Overlapping crawls and both streams under random faults, and then the invariants.

A seed fixes the jobs and the draw of faults; what each one hits depends on timing.
"""

import contextlib
import random
import time
from collections import Counter
from dataclasses import dataclass, field

import psycopg

from crawler import FramecrawlError
from crawler.local.services import open_services, revive_services
from crawler.storage.layout import video_stem
from crawler.util.urls import url_id
from tests.chaos.faults import Faults
from tests.chaos.streams import Neighbours
from tests.support.clips import shot, write_clip
from tests.support.invariants import broken_invariants
from tests.support.messaging import STREAMS
from tests.support.site import Reply, Site
from tests.support.stack import Stack, eventually, processes_using

_NEW_VIDEOS_PER_JOB = 8
_SETTLE_S = 300
_DROPPED_SHARE = 0.05
# A job or a download that faults hit on every one of its tries is right to fail, with these.
_CAUSED_BY_FAULTS = {"worker_lost", "crashed", "truncated", "network_error"}


@dataclass
class Outcome:
    faults: Counter = field(default_factory=Counter)
    broken: list = field(default_factory=list)
    videos: int = 0
    interrupted: int = 0
    """Attempts that did not end their job."""
    retried: int = 0
    """Failures that had used up their tries, and were completed by `retry`."""


class Chaos:
    def __init__(self, folder, seed, models):
        self._seed = seed
        self._random = random.Random(seed)
        self._stack = Stack(folder, LOG_LEVEL="INFO", MODEL_DIR=str(models))
        self._site = Site()
        self._clip = write_clip(folder / "clip.mp4", shot(1, 75) + shot(2, 75)).read_bytes()
        self._urls, self._wanted, self._cancelled = [], {}, []
        self._outcome = Outcome()

    def run(self, *, videos, faults):
        stack, outcome = self._stack, self._outcome
        try:
            with (
                open_services(stack.settings) as services,
                contextlib.closing(Neighbours(services.redis_url)) as self._neighbours,
            ):
                # For the workers only: the client that submits and cancels knows of no stream.
                stack.env |= STREAMS | {"REDIS_URL": services.redis_url}
                self._database_url = services.database_url
                self._trouble = Faults(stack, services.redis_url, random.Random(self._seed))
                self._work_under(self._trouble, videos, faults)
                self._settle(self._broken_now)
                self._retry_what_faults_ended()
                self._settle(self._broken_now)
                self._check_results(videos)
                self._settle(self._unheard)
                self._trouble.stop()
        finally:
            stack.close()
            self._site.close()
        with contextlib.suppress(AssertionError):
            eventually(lambda: not processes_using(stack.data_dir), 30)
        outcome.broken += [f"{p} is a stray process" for p in processes_using(stack.data_dir)]
        return outcome

    def _work_under(self, trouble, videos, faults):
        kinds, done = trouble.weighted() | {self.cancel: 2}, self._outcome.faults
        draw = random.Random(f"faults {self._seed}")
        while done.total() < faults:
            while len(self._urls) < videos * (done.total() + 1) / faults:
                self._submit(min(_NEW_VIDEOS_PER_JOB, videos - len(self._urls)))
            # A fault proves little unless it interrupts something.
            eventually(lambda: _patiently(self._is_busy_or_done), _SETTLE_S)
            time.sleep(draw.uniform(0, 1))
            (fault,) = draw.choices(list(kinds), list(kinds.values()))
            if fault():
                done[fault.__name__] += 1

    def _tend(self):
        """To the workers, Redis is the user's own server, and so is ours to start again."""
        revive_services(self._stack.settings)
        self._trouble.restart_if_it_never_came_up()
        self._neighbours.send_again()

    def _is_busy_or_done(self):
        self._tend()
        queues = self._stack.client.status().queues.values()
        return any(q.running for q in queues) or not any(q.backlog + q.waiting for q in queues)

    def cancel(self):
        job_id = list(self._wanted)[-1]
        self._cancelled.append(job_id)
        return _patiently(lambda: self._tend() or self._stack.client.cancel(job_id))

    def _submit(self, count):
        """New videos, and some of the latest again, in any order."""
        self._urls += [self._video(len(self._urls) + n) for n in range(count)]
        urls = self._urls[-2 * count :]
        self._random.shuffle(urls)
        job_id = f"chaos-{len(self._wanted)}"
        self._wanted[job_id] = len(urls)
        request = {
            "job_id": job_id,
            "urls": [self._site.feed(f"/{job_id}.xml", *urls)],
            "num_videos": len(urls),
            "split": self._random.random() < 0.75,
            "index": True,
            "metadata": {"for": job_id},
        }
        if len(self._wanted) % 2:
            _patiently(lambda: self._stack.client.submit(request))
        else:
            self._neighbours.send(request)
        self._neighbours.send(b"junk")
        self._neighbours.send({"urls": [self._site.feed("/empty.xml")], "metadata": {"by": job_id}})

    def _video(self, number):
        drops = [self._random.random() < _DROPPED_SHARE]

        def slowly():
            yield self._clip[: len(self._clip) // 2]
            time.sleep(0.5)
            if not (drops and drops.pop()):
                yield self._clip[len(self._clip) // 2 :]

        def reply(_request):
            if any(self._stack.data_dir.glob(f"videos/{video_stem('feed', url_id(url))}.*")):
                self._outcome.broken.append(f"{url} was requested although its file was whole")
            headers = {"Content-Length": len(self._clip)}
            return Reply(slowly(), content_type="video/mp4", headers=headers)

        url = self._site.route(f"/{number}.mp4", reply)
        return url

    def _settle(self, broken_now):
        """A slow machine may take its time, as long as it gets on.

        The count of complaints cannot tell, since it grows while jobs end and leave children.
        """
        seen, mended, deadline = set(), set(), time.monotonic() + _SETTLE_S
        while broken := _patiently(broken_now):
            seen.update(broken)
            if newly_mended := seen.difference(broken, mended):
                mended |= newly_mended
                deadline = time.monotonic() + _SETTLE_S
            elif time.monotonic() > deadline:
                break
            time.sleep(0.5)
        self._outcome.broken += broken

    def _broken_now(self):
        self._tend()
        made = [job.metadata for job in self._roots()]
        return broken_invariants(self._database_url, self._stack.data_dir) + [
            f"the request {metadata} made {made.count(metadata)} jobs"
            for job_id in self._wanted
            for metadata in ({"for": job_id}, {"by": job_id})
            if made.count(metadata) != 1
        ]

    def _roots(self):
        return self._stack.client.jobs(limit=None).jobs

    def _unheard(self):
        self._tend()
        jobs = [self._stack.client.job(job.job_id) for job in self._roots()]
        return self._neighbours.complaints(jobs, rejections=len(self._wanted))

    def _retry_what_faults_ended(self):
        client, outcome = self._stack.client, self._outcome
        for job_id in [job.job_id for job in _patiently(self._roots)]:
            job = _patiently(lambda job_id=job_id: client.job(job_id))
            outcome.retried += len(job.failures)
            outcome.broken += [
                f"{job_id} has a failure that no fault explains: {failure}"
                for failure in job.failures
                if failure.error_type not in _CAUSED_BY_FAULTS
            ]
            if job.tree_status == "cancelled" and job_id not in self._cancelled:
                outcome.broken.append(f"{job_id} was cancelled by nobody")
            if job.failures or job.tree_status != "completed":
                client.retry(job_id)

    def _check_results(self, videos):
        outcome = self._outcome
        for job_id, wanted in self._wanted.items():
            job = self._stack.client.job(job_id)
            got = (job.tree_status, job.counts.videos, job.counts.keyframes, job.counts.failures)
            if got != ("completed", wanted, 2 * wanted, 0):
                outcome.broken.append(f"{job_id} wanted {wanted} videos, and ended as {got}")
        with psycopg.connect(self._database_url) as db:
            outcome.videos, extractions, downloads, indexed, outcome.interrupted = db.execute(
                """
                SELECT (SELECT count(*) FROM videos), (SELECT count(*) FROM extractions),
                       (SELECT count(*) FROM crawl_items WHERE is_new),
                       (SELECT sum(stills) / 4 FROM still_vectors),  -- two stills, two models
                       (SELECT count(*) FROM job_attempts
                         WHERE outcome IN ('lost', 'handed_back', 'retrying', 'cancelled'))
                """
            ).fetchone()
        if {outcome.videos, extractions, downloads, indexed} != {videos}:
            outcome.broken.append(
                f"{videos} videos gave {outcome.videos} rows, {downloads} downloads, "
                f"{extractions} extractions and the vectors of {indexed}"
            )
        # Or the check on repeated requests would be looking in the wrong place.
        stems = [video_stem("feed", url_id(url)) for url in self._urls]
        outcome.broken += [
            f"{stem} has no file"
            for stem in stems
            if not any(self._stack.data_dir.glob(f"videos/{stem}.*"))
        ]


def _patiently(action):
    """What a user does while the database is away: try again."""
    deadline = time.monotonic() + _SETTLE_S
    while True:
        try:
            return action()
        except (FramecrawlError, psycopg.OperationalError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
