"""The services on either side of the streams. The producer is the plain `redis-cli`."""

import functools
import json
import shutil
import subprocess

import redis

from tests.support.stack import eventually
from tests.support.tools import conda_program

REQUESTS, EVENTS = "videos.search.request", "videos.events"
STREAMS = {"REQUEST_STREAM": REQUESTS, "EVENT_STREAM": EVENTS}


@functools.cache
def _cli():
    on_path = shutil.which("redis-cli") or shutil.which("valkey-cli")
    return on_path or conda_program("valkey-server", "valkey-cli")


def produce(url, data, *, entry_id="*", field="data", stream=REQUESTS):
    """Return what redis-cli prints: the entry's id, or an error."""
    socket = url.startswith("unix://") and url.removeprefix("unix://").partition("?")[0]
    server = ["-s", socket] if socket else ["-u", url]
    done = subprocess.run(
        [_cli(), *server, "-x", "XADD", stream, entry_id, field],
        input=data if isinstance(data, bytes) else json.dumps(data).encode(),
        capture_output=True,
    )
    return (done.stdout + done.stderr).decode().strip()


class Listener:
    """Remembers every event that it has read, even if Redis does not."""

    def __init__(self, url):
        self._url, self._last = url, "0"
        self.received = []

    def read(self):
        with redis.Redis.from_url(self._url, decode_responses=True) as server:
            for _, entries in server.xread({EVENTS: self._last}):
                self._last = entries[-1][0]
                self.received += [e | {"data": json.loads(e["data"])} for _, e in entries]
        return self

    def events(self, kind=None, **fields):
        """Without repeats, in the order of their first arrival."""
        first = {}
        for event in self.received:
            first.setdefault(event["id"], event)
        return [
            event
            for event in first.values()
            if kind in (None, event["type"]) and fields.items() <= event["data"].items()
        ]

    def data(self, kind, **fields):
        return [event["data"] for event in self.read().events(kind, **fields)]

    def until_finished(self, *, ends=1, **fields):
        """The types of all the events that have these fields."""
        eventually(lambda: len(self.data("job.finished", **fields)) >= ends)
        return [event["type"] for event in self.events(**fields)]
