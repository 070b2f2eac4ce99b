import base64
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.clips import shot, write_clip

pytestmark = pytest.mark.slow

WORDS = "an abstract pattern of colourful circles"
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


def test_a_search_is_curated_into_a_zip_that_datasets_loads(page, stack, tmp_path, load_dataset):
    circles = [shot(seed, size=(480, 270)) for seed in (1, 2, 3)]
    clip = write_clip(tmp_path / "clip.mp4", [frame for each in circles for frame in each])
    for kind in ("extract", "index", "export"):
        stack.worker(kind)
    stack.finish(job_type="extract", source={"path": str(clip)}, index=True)
    page.goto("/frames")
    page.get_by_role("searchbox", name="Search", exact=True).fill(WORDS)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search?*")
    expect(page.locator(".result.sure")).to_have_count(3)

    unwanted, *kept = (r.get_attribute("data-still") for r in page.locator(".result").all())
    page.get_by_role("checkbox").first.click()
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("[data-rejected]")).to_have_attribute("data-still", unwanted)
    page.get_by_role("link", name="Open as a gallery").click()
    expect(page.locator("#totals")).to_have_text("2 stills from 1 video")
    page.get_by_role("button", name="Export").click()
    page.get_by_role("button", name="Start export").click()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download").click()

    with zipfile.ZipFile(saving.value.path()) as archive:
        archive.extractall(tmp_path / "set")
    rows = load_dataset("imagefolder", data_dir=str(tmp_path / "set"), split="train")
    assert sorted(rows["frame_id"]) == sorted(kept)
    assert {row["image"].size for row in rows} == {(480, 270)}
    expect(page.locator("#contents")).to_contain_text(f"about {WORDS}")
