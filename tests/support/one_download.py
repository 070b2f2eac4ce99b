"""One download in this process, for tests that also use the `listed` fixture."""

import contextlib

from crawler import Settings
from crawler.download.session import WebSession
from crawler.download.transfer import Transfer, download_options
from crawler.platforms.registry import Registry


def download(name, video, folder, resolution=720):
    """Return the video with all that its download has told about it."""
    settings = Settings(_env_file=None, data_dir=folder)
    session = WebSession(
        settings, name, lambda host: None, **download_options(settings, resolution)
    )
    with contextlib.chdir(folder):
        saved = Transfer(session, lambda video: None).run(Registry(settings).get(name), video)
    saved.file.unlink()
    return saved.video
