"""Takes the docs' pictures of the web UI, on the demo's clips.

Needs Chromium on PATH. The search models are downloaded if they are not there yet.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Locator, Page, expect, sync_playwright

IMAGES = Path(__file__).parent.parent / "docs" / "images"
QUERY = "mountain peaks"
WIDTH = 1200
PATIENCE_MS = 180_000


@contextmanager
def demo() -> Iterator[str]:
    command = [sys.executable, "-m", "crawler", "demo", "--serve", "--index", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        env = {"PATH": os.environ["PATH"], "HOME": str(Path.home()), "DATA_DIR": folder}
        env |= {name: value for name, value in os.environ.items() if name.startswith("HF_")}
        with subprocess.Popen(
            command,
            env=env,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                for line in process.stdout:
                    if address := re.search(r"API: (http://\S+)", line):
                        yield address[1]
                        return
                raise SystemExit("The demo did not start; run `framecrawl demo` to see why.")
            finally:
                process.terminate()
                process.communicate()


def save(page: Page, name: str, *, down_to: Locator) -> None:
    box = down_to.bounding_box()
    page.set_viewport_size({"width": WIDTH, "height": round(box["y"] + box["height"]) + 19})
    page.screenshot(path=IMAGES / name)
    print(f"{IMAGES / name}: {(IMAGES / name).stat().st_size // 1000} kB")


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        raise SystemExit("Install Chromium, so that `chromium` is on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with demo() as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": WIDTH, "height": 800}, color_scheme="dark"
        )
        page.goto(address)
        page.locator("#jobs .title").click(timeout=PATIENCE_MS)
        expect(page.locator("#status")).to_have_text("Completed")
        page.reload(wait_until="networkidle")
        save(page, "job.png", down_to=page.locator("#timeline"))
        page.goto(f"{address}/search?{urlencode({'q': QUERY})}", wait_until="networkidle")
        save(page, "search.png", down_to=page.locator(".result").first)


if __name__ == "__main__":
    main()
