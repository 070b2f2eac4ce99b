"""The services on either side of a chaos run: what one sent, and what the other has to hear."""

import contextlib
import threading
from collections import Counter

import redis

from tests.support.messaging import REQUESTS, Listener, produce


class Neighbours:
    def __init__(self, redis_url):
        self._url = redis_url
        self._entries = []
        self._listener = Listener(redis_url)
        self._closing = threading.Event()
        self._listening = threading.Thread(target=self._listen, daemon=True)
        self._listening.start()

    def close(self):
        self._closing.set()
        self._listening.join()

    def send(self, data):
        self._entries.append(data)
        self.send_again()

    def send_again(self):
        """What Redis has lost, under the same ids. So each flush delivers every entry again."""
        with contextlib.suppress(redis.RedisError), redis.Redis.from_url(self._url) as server:
            held = [entry_id.decode() for entry_id, _ in server.xrange(REQUESTS)]
            if held and held[0] != "1-1":  # it was flushed halfway through the last round
                server.delete(REQUESTS)
                held = []
            for number, data in enumerate(self._entries[len(held) :], len(held) + 1):
                if produce(self._url, data, entry_id=f"{number}-1") != f"{number}-1":
                    return

    def _listen(self):
        while not self._closing.wait(0.1):
            with contextlib.suppress(redis.RedisError):
                self._listener.read()

    def complaints(self, jobs, *, rejections):
        """`jobs` are the roots, all of which have completed."""
        heard, broken = self._listener, []
        first = {event["id"]: event for event in heard.events()}
        broken += [
            f"{event['id']} came again with other contents"
            for event in list(heard.received)
            if first.get(event["id"], event) != event
        ]
        if (count := len(heard.events("request.rejected"))) != rejections:
            broken.append(f"{rejections} junk entries gave {count} rejections")
        for job in jobs:
            broken += [f"{job.job_id} {complaint}" for complaint in self._about(job)]
        return broken

    def _about(self, job):
        events = self._listener.events(job_id=job.job_id)

        def told(kind):
            return [event["data"] for event in events if event["type"] == kind]

        ends = told("job.finished")
        if not ends or events[-1]["data"] != ends[-1] or ends[-1]["tree_status"] != "completed":
            yield "did not end with its job.finished"
        if any(event["data"]["metadata"] != job.metadata for event in events):
            yield "has an event without its metadata"
        if not told("platform.done"):
            yield "has no platform.done"
        videos = Counter(data["video_id"] for data in told("video.downloaded"))
        if videos != Counter(video.video_id for video in job.videos):
            yield f"did not tell of each video under one id: {videos}"
        stills = {s["frame_id"] for data in told("keyframes.ready") for s in data["keyframes"]}
        if stills != {s.frame_id for owner in job.videos + job.children for s in owner.keyframes}:
            yield "did not tell of exactly its stills"
