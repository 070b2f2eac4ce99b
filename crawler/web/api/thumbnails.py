"""Makes a small copy of a still."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from crawler.catalog.stored_files import StoredFile
from crawler.errors import NotFoundError

_SIDE = 480
_QUALITY = 82
# Threads of their own, so that a gallery never holds up uploads and files.
_threads = ThreadPoolExecutor(4, thread_name_prefix="thumbnails")


async def thumbnail_of(file: StoredFile, longest_side: int) -> bytes:
    return await asyncio.get_running_loop().run_in_executor(_threads, _shrunk, file, longest_side)


def _shrunk(file: StoredFile, longest_side: int) -> bytes:
    import cv2  # slow to import, so the server starts without it
    import numpy as np

    # A JPEG decodes several times faster at a fraction of its size.
    modes = {4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}
    mode = next((m for by, m in modes.items() if longest_side >= by * _SIDE), cv2.IMREAD_COLOR)
    with closing(file.open_at(0)) as stream:
        encoded = np.frombuffer(stream.read(), np.uint8)
    if not encoded.size or (image := cv2.imdecode(encoded, mode)) is None:
        raise NotFoundError("The file of this still is damaged; extract its video again.")
    height, width = image.shape[:2]
    if (scale := _SIDE / max(width, height)) < 1:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
