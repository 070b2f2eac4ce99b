"""What can go wrong with a running `framecrawl up`. Each fault says whether it found a victim."""

import contextlib
import signal
import time

import psutil
import redis

from crawler.db.queue.leases import LEASE_S
from tests.support.stack import processes_using


class Faults:
    def __init__(self, stack, redis_url, random):
        self._stack, self._redis_url, self._random = stack, redis_url, random
        self._up = None
        self.start()

    def start(self):
        with (self._stack.folder / "up.log").open("a") as log:
            options = ("--extract-workers", 2, "--port", 0)
            self._up = self._stack.spawn("framecrawl", "up", *options, stderr=log)

    def restart_if_it_never_came_up(self):
        """`up` gives up, and says why, if the database dies just as it connects."""
        if self._up.poll() == 2:
            self.start()

    def stop(self):
        self._up.terminate()
        self._up.wait()

    def weighted(self):
        return {
            self.kill_worker: 5,
            self.stop_worker: 2,
            self.stall_worker: 1,
            self.freeze_worker_past_its_lease: 1,
            self.kill_child: 3,
            self.scale: 1,
            self.flush_redis: 2,
            self.kill_redis: 2,
            self.restart_postgres: 2,
            self.crash_postgres: 1,
            self.kill_supervisor: 1,
            self.kill_up: 1,
            self.kill_everything: 1,
        }

    def kill_worker(self):
        return _send(self._worker(), signal.SIGKILL)

    def stop_worker(self):
        return _send(self._worker(), signal.SIGTERM)

    def stall_worker(self):
        return self._freeze(self._random.uniform(0.5, 3))

    def freeze_worker_past_its_lease(self):
        return self._freeze(LEASE_S + 3)

    def kill_child(self):
        return _send(self._one_of(self._named("crawler.util.processes.zygote")), signal.SIGKILL)

    def scale(self):
        kind, count = self._random.choice(["extract", "index"]), self._random.randint(1, 3)
        return self._stack.spawn("framecrawl", "scale", kind, count)

    def flush_redis(self):
        with contextlib.suppress(redis.RedisError), redis.Redis.from_url(self._redis_url) as queue:
            return queue.flushall()
        return False

    def kill_redis(self):
        return _send(self._one_of(self._named("redis-server", "valkey-server")), signal.SIGKILL)

    def restart_postgres(self):
        return _send(self._postmaster(), signal.SIGINT)

    def crash_postgres(self):
        return _send(self._postmaster(), signal.SIGKILL)

    def kill_supervisor(self):
        return _send(self._one_of(self._named("services.supervisor")), signal.SIGKILL)

    def kill_up(self):
        self._up.kill()
        self._up.wait()
        self.start()
        return True

    def kill_everything(self):
        victims = self._processes()
        for sent in (signal.SIGSTOP, signal.SIGKILL):  # so that none sees another go
            for process in victims:
                _send(process, sent)
        return self.kill_up()

    def _freeze(self, seconds):
        if not _send(worker := self._worker(), signal.SIGSTOP):
            return False
        time.sleep(seconds)
        return _send(worker, signal.SIGCONT)

    def _worker(self):
        """A busy one, if there is one."""
        workers = self._named("--supervised")
        busy = []
        for worker in workers:
            with contextlib.suppress(psutil.Error):
                if any(zygote.children() for zygote in worker.children()):
                    busy.append(worker)
        return self._one_of(busy or workers)

    def _postmaster(self):
        with contextlib.suppress(OSError, ValueError, IndexError):
            lock = self._stack.data_dir / "services/postgres/data/postmaster.pid"
            pid = int(lock.read_text().split()[0])
            return self._one_of([process for process in self._processes() if process.pid == pid])
        return None

    def _processes(self):
        return processes_using(self._stack.data_dir)

    def _named(self, *names):
        found = []
        for process in self._processes():
            with contextlib.suppress(psutil.Error):
                if any(name in " ".join(process.cmdline()) for name in names):
                    found.append(process)
        return found

    def _one_of(self, processes):
        place = self._random.random()  # drawn either way, so that a seed keeps its sequence
        return processes[int(place * len(processes))] if processes else None


def _send(process, sent):
    with contextlib.suppress(psutil.Error):
        if process:
            process.send_signal(sent)
            return True
    return False
