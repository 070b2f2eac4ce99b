"""Makes a decoder child signal itself once it has written the stills of a chosen video.

Python imports this at start-up in every process that has this folder on its path. A trap is a
file in `DECODER_TRAPS`: its name is part of the video's, and it holds the signal's number.
One whose name starts with `verify` catches one check of a stored file instead, and is then gone.
"""

import os
import resource
import sys
from pathlib import Path


def _arm_extract():
    if (tasks := sys.modules.get("crawler.media.tasks")) is None:
        return
    extract = tasks.TASKS["extract"]

    def trapped(order, link):
        result = extract(order, link)
        for trap in Path(os.environ["DECODER_TRAPS"]).iterdir():
            if trap.name in Path(order["file"]).name:
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                os.kill(os.getpid(), int(trap.read_text()))
        return result

    tasks.TASKS["extract"] = trapped


def _arm_verify():
    if (tasks := sys.modules.get("crawler.download.tasks")) is None:
        return
    verify = tasks.TASKS["verify"]

    def trapped(file, link):
        for trap in Path(os.environ["DECODER_TRAPS"]).glob("verify*"):
            signum = int(trap.read_text())
            trap.unlink()
            os.kill(os.getpid(), signum)
        return verify(file, link)

    tasks.TASKS["verify"] = trapped


os.register_at_fork(after_in_child=_arm_extract)
os.register_at_fork(after_in_child=_arm_verify)
