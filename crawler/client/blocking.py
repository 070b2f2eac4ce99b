"""The blocking client: `AsyncClient`, on an event loop of its own."""

import asyncio
import functools
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractContextManager
from typing import Any, Concatenate, ParamSpec, TypeVar

from crawler.client.asynchronous import AsyncClient
from crawler.models.status import Progress
from crawler.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]],
) -> "Callable[Concatenate[Client, P], T]":
    @functools.wraps(method)
    def call(client: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return client._run(method(client._client, *args, **kwargs))

    return call


class Client(AbstractContextManager["Client"]):
    """The methods of `AsyncClient`, blocking. It is safe in threads and inside a running loop."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._client = AsyncClient(settings)
        self.settings = self._client.settings
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if not self._loop.is_closed():
            self._run(self._client.close())
            self._run(self._loop.shutdown_asyncgens())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    migrate = _blocking(AsyncClient.migrate)
    submit = _blocking(AsyncClient.submit)
    submit_all = _blocking(AsyncClient.submit_all)
    submit_each = _blocking(AsyncClient.submit_each)
    preview = _blocking(AsyncClient.preview)
    extract = _blocking(AsyncClient.extract)
    job = _blocking(AsyncClient.job)
    lineage = _blocking(AsyncClient.lineage)
    jobs = _blocking(AsyncClient.jobs)
    collections = _blocking(AsyncClient.collections)
    videos = _blocking(AsyncClient.videos)
    video = _blocking(AsyncClient.video)
    frames = _blocking(AsyncClient.frames)
    frame = _blocking(AsyncClient.frame)
    curate = _blocking(AsyncClient.curate)
    reject = _blocking(AsyncClient.reject)
    tag = _blocking(AsyncClient.tag)
    index = _blocking(AsyncClient.index)
    search = _blocking(AsyncClient.search)
    similar = _blocking(AsyncClient.similar)
    export = _blocking(AsyncClient.export)
    start_export = _blocking(AsyncClient.start_export)
    export_job = _blocking(AsyncClient.export_job)
    digest = _blocking(AsyncClient.digest)
    progress = _blocking(AsyncClient.progress)
    wait = _blocking(AsyncClient.wait)
    status = _blocking(AsyncClient.status)
    doctor = _blocking(AsyncClient.doctor)
    update = _blocking(AsyncClient.update)
    cancel = _blocking(AsyncClient.cancel)
    retry = _blocking(AsyncClient.retry)
    retry_all = _blocking(AsyncClient.retry_all)
    prune = _blocking(AsyncClient.prune)
    forget = _blocking(AsyncClient.forget)
    blocks = _blocking(AsyncClient.blocks)
    lift_block = _blocking(AsyncClient.lift_block)
    backup = _blocking(AsyncClient.backup)
    restore = _blocking(AsyncClient.restore)
    add_watch = _blocking(AsyncClient.add_watch)
    watches = _blocking(AsyncClient.watches)
    run_watch = _blocking(AsyncClient.run_watch)
    pause_watch = _blocking(AsyncClient.pause_watch)
    resume_watch = _blocking(AsyncClient.resume_watch)
    remove_watch = _blocking(AsyncClient.remove_watch)

    def follow(self, job_id: str) -> Iterator[Progress]:
        """Yield a job's progress whenever it changes, until its whole tree has finished."""
        updates = self._client.follow(job_id)

        async def next_update() -> Progress | None:
            return await anext(updates, None)

        while update := self._run(next_update()):
            yield update

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C
