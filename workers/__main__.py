"""`python -m workers KIND [--supervised]`: what `framecrawl worker` runs."""

import os
import signal
import sys
import threading

from arq.worker import run_worker

import workers


def _stop_when_supervisor_leaves() -> None:
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    if "--supervised" in sys.argv:  # standard input is a pipe that closes with the supervisor
        threading.Thread(target=_stop_when_supervisor_leaves, daemon=True).start()
    try:
        run_worker(getattr(workers, f"{sys.argv[1].title()}WorkerSettings"))
    except KeyboardInterrupt:
        sys.exit(130)


main()
