import base64

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.clips import shot, write_clip

pytestmark = pytest.mark.slow

SEND = """([kind, content]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], "a.png"));
    document.dispatchEvent(kind === "drop" ? new DragEvent(kind, { dataTransfer: data })
                                           : new ClipboardEvent(kind, { clipboardData: data }));
}"""


@pytest.fixture
def stack(indexing_stack):
    return indexing_stack


def test_a_job_is_indexed_from_the_dialog_and_searched_from_the_box(page, stack, site, tmp_path):
    first, second = (shot(seed, size=(480, 270)) for seed in (1, 2))
    clip = write_clip(tmp_path / "clip.mp4", first + second).read_bytes()
    Image.fromarray(second[0]).crop((120, 30, 400, 240)).save(photo := tmp_path / "photo.png")
    for kind in ("crawl", "extract", "index"):
        stack.worker(kind)
    page.goto("/")
    page.get_by_role("button", name="New job").click()
    page.get_by_label("Queries or URLs").fill(site.video("/a.mp4", clip))
    page.get_by_label("Index the stills for search").check()
    page.get_by_role("button", name="Start job").click()
    expect(page.locator("#indexed .figure")).to_have_text("1 of 1")

    page.goto("/videos")
    page.get_by_role("searchbox", name="Search", exact=True).fill("coloured circles")
    page.keyboard.press("Enter")
    expect(page.locator(".result")).to_have_count(2)
    page.get_by_role("link", name="More like this").first.click()
    expect(page.locator(".result")).to_have_count(1)

    for way in ("choose", "drop", "paste"):
        page.goto("/frames")
        if way == "choose":
            page.get_by_label("Search by a picture").set_input_files(photo)
        else:
            page.evaluate(SEND, [way, base64.b64encode(photo.read_bytes()).decode()])
        expect(page.locator(".result.sure .box")).to_have_count(1)

    page.locator(".result.sure .moment").click()
    expect(page.locator(".strip [aria-current]")).to_have_attribute("data-from", "1.0")
