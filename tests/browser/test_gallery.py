import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from scripts.bench import history
from tests.support.clips import flat, scene, shot, write_clip
from tests.support.pages import expect_status, take
from tests.support.stock import Stock

pytestmark = pytest.mark.slow


@pytest.fixture
def stack(emptied):
    return emptied


@pytest.fixture
def server(shared, stack):
    return shared[1]


@pytest.fixture
def stock(stack):
    return Stock(stack)


def ids_of(stack, **filters):
    return [frame.frame_id for frame in stack.client.frames(**filters).frames]


def shown(page, selector=".tile"):
    return page.locator(selector).evaluate_all("tiles => tiles.map((tile) => tile.dataset.still)")


def press(page, key, outcome):
    page.keyboard.press(key)
    expect(page.locator("#message")).to_have_text(outcome)


def test_stills_are_selected_by_click_shift_click_and_keyboard(page, stack, stock):
    stock.video("a", *[{"picture": scene(n, (64, 36))} for n in range(10)])
    ids, tiles = ids_of(stack), page.locator(".tile")
    page.goto("/frames")

    def selected():
        return [ids.index(still) for still in shown(page, ".tile:has(:checked)")]

    tiles.nth(1).get_by_role("checkbox").click()
    tiles.nth(3).click(modifiers=["Shift"])
    tiles.nth(2).click()
    assert selected() == [1, 3]
    expect(page.get_by_text("2 selected")).to_be_visible()

    for key in ("Escape", "ArrowDown", "Space", "Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    assert selected() == [6, 7, 8]
    page.keyboard.press("Control+a")
    assert selected() == list(range(10))
    page.get_by_role("button", name="Select none").click()
    tiles.first.click()
    page.wait_for_url(f"**/frames/{ids[0]}?*")


def test_one_key_rejects_or_tags_and_another_undoes_it(page, stack, stock):
    stock.video("a", {}, {}, {}, {})
    ids, tag = ids_of(stack), '<b>"keep"</b>'
    page.goto("/frames")
    expect(page.locator("#totals")).to_have_text("4 stills from 1 video")

    page.keyboard.press("ArrowRight")
    press(page, "x", "Rejected 1 still.")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    press(page, "x", "Rejected 2 stills.")
    assert shown(page, "[data-rejected]") == ids_of(stack, rejected="only") == ids[:3]
    expect(page.locator("#totals")).to_have_text("1 still from 1 video")
    press(page, "z", "Undone for 2 stills.")
    assert shown(page, "[data-rejected]") == ids_of(stack, rejected="only") == ids[:1]

    page.keyboard.press("t")
    page.keyboard.type(tag)
    press(page, "Enter", f"Put “{tag}” on 1 still.")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("t")
    expect(page.locator(".flag.tags:visible")).to_have_text([tag, tag])
    press(page, "Control+z", "Undone for 1 still.")
    assert ids_of(stack, tags=[tag]) == [ids[2]]

    page.get_by_text("Refine").click()
    page.get_by_label("Tagged").fill(tag)
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".tile")).to_have_count(1)
    page.get_by_label("Tagged").fill("")
    page.get_by_label("Rejected stills").select_option("only")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".flag.rejected:visible")).to_have_count(1)
    page.locator(".tile").click()
    page.wait_for_url(f"**/frames/{ids[0]}?*")
    press(page, "x", "Restored 1 still.")
    assert ids_of(stack) == ids


def test_refine_thins_the_gallery_as_the_api_does(page, stack, stock):
    pictures = [scene(1), scene(1), scene(2), scene(3), flat((0, 0, 0))[0]]
    stock.video("a", *[{"picture": picture} for picture in pictures])
    page.goto("/frames")
    page.get_by_text("Refine").click()
    filters = {}

    for name, value, count in (("distinct", True, 4), ("clean", True, 3), ("max_per_video", 2, 2)):
        control, filters = page.locator(f".refine [name={name}]"), filters | {name: value}
        control.check() if value is True else control.fill(str(value))
        page.get_by_role("button", name="Filter").click()
        expect(page.locator("#totals")).to_have_text(f"{count} stills from 1 video")
        assert shown(page) == ids_of(stack, **filters)


def test_an_export_has_the_gallerys_filters_and_its_page_offers_the_zip(page, stack, stock):
    stock.video("a", {}, {"sharpness": 1}, {})
    earlier = ids_of(stack, min_sharpness=5)
    stock.extraction("a", {}, recipe="later")
    page.goto(f"/frames?min_sharpness=5&set_id={earlier[0].partition('-')[0]}")
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 stills from 1 video")
    page.get_by_label("Format").select_option("jsonl")
    page.get_by_role("button", name="Start export").click()
    expect_status(page, "Pending")
    expect(page.get_by_role("link", name="Download")).to_have_count(0)

    stack.worker("export")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download").click()

    with zipfile.ZipFile(saving.value.path()) as archive:
        rows = map(json.loads, archive.read("frames.jsonl").splitlines())
    assert [row["frame_id"] for row in rows] == earlier
    expect(page.locator("#figures .figure").first).to_have_text("2 of 2")
    expect(page.locator("#contents")).to_contain_text("too soft 1")
    page.goto("/?type=export")
    expect(page.locator("#jobs .badge")).to_have_text("Export")


def test_copies_are_marked_and_follow_a_verdict(page, stack, stock):
    stock.video("a", {"group": 1, "picture": scene(1)}, {})
    stock.video("b", {"group": 1, "picture": scene(1)}, {})
    copies = ids_of(stack)[::2]
    page.goto("/frames")
    assert shown(page, ".tile:has(.copy)") == copies

    page.keyboard.press("ArrowRight")
    press(page, "x", "Rejected 1 still.")

    assert shown(page, "[data-rejected]") == copies


@pytest.mark.parametrize(
    ("path", "item", "count"), [("/frames", ".tile", 240), ("/videos", ".held", 160)]
)
def test_back_returns_to_the_same_place(page, stack, stock, path, item, count):
    history.fill(stack.env["DATABASE_URL"], jobs=1000, frames=2000)
    (picture,) = stock.video("with a file")
    page.route("**/api/frames/**", lambda route: route.fulfill(path=picture))
    items = page.locator(item)
    page.goto(path)
    for pages in (2, 3, 4):
        page.get_by_role("link", name="Show more").click()
        expect(items).to_have_count(count // 4 * pages)
    opened = items.nth(count - 20)
    opened.evaluate("item => item.scrollIntoView({ block: 'center' })")
    place, its_id = opened.bounding_box(), opened.get_attribute("id")
    opened.click()
    page.wait_for_url(f"**{path}/**")

    page.go_back()

    expect(items).to_have_count(count)
    expect(opened).to_have_id(its_id)
    assert opened.bounding_box() == pytest.approx(place, abs=1)
    page.get_by_role("link", name="Show more").click()
    expect(items).to_have_count(count // 4 * 5)


def test_steps_follow_the_gallerys_order_and_one_back_returns(page, stack, stock):
    stock.video("a", {"sharpness": 40}, {"sharpness": 20})
    stock.video("b", {"sharpness": 35}, collection="other")
    stock.video("c", {"sharpness": 30})
    middle, sharpest, softest = ids_of(stack, collection="c")
    page.goto("/frames?collection=c")
    page.get_by_label("Order").select_option("sharpest")
    page.wait_for_url("**sort=sharpest")
    gallery = page.url
    assert shown(page) == [sharpest, middle, softest]

    page.locator(".tile").first.click()
    page.wait_for_url(f"**/frames/{sharpest}?*")
    for key, still in (("Right", middle), ("Right", softest), ("Left", middle)):
        page.keyboard.press(f"Arrow{key}")
        page.wait_for_url(f"**/frames/{still}?*")

    assert page.locator(".crumbs a").evaluate("link => link.href") == gallery
    page.go_back()
    expect(page).to_have_url(gallery)


def test_a_videos_stills_stay_named_and_linked_through_filter(page, stock):
    stock.video("a", {}, {}, title="Heron")
    stock.video("b", {}, title="Otter")
    page.goto("/videos/web/a")
    page.get_by_role("link", name="View stills").click()
    page.get_by_label("Collection").select_option("c")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**collection=c**")

    expect(page.locator(".tile")).to_have_count(2)
    named = page.get_by_role("link", name="Heron", exact=True)
    expect(named).to_have_attribute("href", "/videos/web/a")
    page.get_by_role("link", name="Remove the filter").click()
    expect(page.locator(".tile")).to_have_count(3)


def test_any_job_can_be_chosen_however_old(page, stack):
    history.fill(stack.env["DATABASE_URL"], jobs=1000, frames=0)
    page.goto("/videos")
    jobs = page.get_by_role("combobox", name="Job")
    expect(jobs).not_to_contain_text(history.SMALL)

    jobs.select_option(label="Find an older job…")
    newest = page.locator(".found button").first.inner_text()
    page.get_by_role("button", name="Older").click()
    expect(page.locator(".found")).not_to_contain_text(newest, use_inner_text=True)
    page.get_by_label("Part of its title or id").fill("TOPIC 2")
    page.get_by_role("button", name=history.SMALL).click()

    expect(page.locator(".held")).to_have_count(history.SMALL_CHILDREN)
    expect(jobs.locator(":checked")).to_have_text(f"topic 2 · {history.SMALL}")


def test_one_set_shows_and_the_others_by_choice_each_with_its_job(page, stack, clip_file):
    stack.worker("extract")
    request = {"job_type": "extract", "source": {"path": str(clip_file)}}
    plain, dense = (stack.finish(**request, keyframes=k) for k in ({}, {"every_s": 0.3}))
    earlier, latest = ([still.frame_id for still in job.keyframes] for job in (plain, dense))
    page.goto("/frames")
    assert shown(page) == latest
    page.get_by_text("Refine").click()
    page.get_by_label("Sets of stills").select_option("all")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**sets=all")
    assert shown(page) == latest + earlier == ids_of(stack)

    assert stack.client.frame(earlier[0]).copy_group
    page.goto(f"/frames/{earlier[0]}")
    expect(page.locator(".flag.copy, h2:text-is('Copies')")).to_have_count(0)
    expect(page.locator(".sets")).to_contain_text(plain.job_id)
    page.get_by_role("link", name="Show in video").click()
    expect(page.locator(".strip button")).to_have_count(len(earlier))
    page.get_by_role("link", name="View stills").click()
    expect(page.locator(".tile")).to_have_count(len(earlier))
    expect(page.locator(".sets li")).to_contain_text(
        [f"every_s 0.3 by {dense.job_id}", f"default options by {plain.job_id}"]
    )
    page.get_by_role("link", name=f"{len(latest)} stills").click()
    expect(page.locator(".tile")).to_have_count(len(latest))


def expect_stand_in(page, frame_id):
    expect(page.locator("video")).to_be_hidden()
    picture = page.get_by_alt_text("The chosen still")
    expect(picture).to_have_attribute("src", f"/api/frames/{frame_id}/file")
    expect(picture).to_be_visible()
    link = page.get_by_role("link", name="Open this still")
    expect(link).to_have_attribute("href", f"/frames/{frame_id}")


@pytest.mark.parametrize("codec", ["mpeg4", "libx265"])
def test_a_video_of_which_only_the_sound_plays_shows_the_asked_still(
    page, stack, stock, tmp_path, codec
):
    file = write_clip(tmp_path / "a.mp4", shot(1) + shot(2), codec=codec, audio_s=2)
    hold(stack, stock, file)
    asked = ids_of(stack)[1]
    page.goto(f"/frames/{asked}")
    page.get_by_role("link", name="Show in video").click()

    expect(page.get_by_text("This browser cannot play this video")).to_be_visible()
    expect_stand_in(page, asked)
    assert page.locator("video").evaluate("video => video.paused && !video.error")


def hold(stack, stock, file, **facts):
    kept = stack.data_dir / "videos" / "web" / file.name
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.write_bytes(file.read_bytes())
    return kept, stock.video("a", {}, {}, path=f"web/{file.name}", **facts)


@pytest.mark.parametrize("kind", ["ts", "avi", "pruned"])
def test_a_click_on_the_strip_of_an_unplayable_video_shows_that_still(
    page, stack, stock, tmp_path, kind
):
    if kind == "pruned":
        stock.video("a", {}, {})
    else:
        hold(stack, stock, write_clip(tmp_path / f"a.{kind}", shot(1), codec="mpeg4"))
    page.goto("/videos/web/a")

    for place in (1, 0):
        page.locator(".strip button").nth(place).click()
        expect_stand_in(page, ids_of(stack)[place])


def test_a_vertical_still_fills_a_phones_screen(page, stack, stock):
    stock.video("a", {"picture": scene(1, (360, 640))}, title="A title that goes on and on " * 8)
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"/frames/{ids_of(stack)[0]}")

    box = page.locator(".stage img").bounding_box()

    assert min(box["width"], box["height"] * 9 / 16) > 340
    assert box["y"] + box["height"] <= 844


def test_a_saved_file_is_named_by_its_title_and_time(page, stack, stock, clip_file):
    hold(stack, stock, clip_file, title='../Café: "one/two"')
    stack.sql("UPDATE frames SET time_s = 67.292 WHERE position = 1")

    for path, name in {
        f"/frames/{ids_of(stack)[1]}": "Café one two 1m07.292s.jpg",
        "/videos/web/a": "Café one two.mp4",
    }.items():
        page.goto(path)
        with page.expect_download() as saving:
            page.get_by_role("link", name="Download").click()
        assert saving.value.suggested_filename == name


def test_a_missing_file_is_named_with_where_it_was(page, stack, stock, clip_file, complaints):
    video, (still, _) = hold(stack, stock, clip_file)
    video.unlink()
    still.unlink()

    for path, file in {f"/frames/{ids_of(stack)[0]}": still, "/videos/web/a": video}.items():
        page.goto(path)
        expect(page.locator("#missing")).to_contain_text(re.compile(f"is missing.*{file}"))
        expect(page.get_by_role("link", name="Download")).to_have_count(0)
    page.goto("/frames")
    expect(page.locator(".tile [data-missing]")).to_have_count(1)
    page.close()
    take(complaints, "404")
