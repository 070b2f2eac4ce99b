"""Steps that several browser tests take."""

from playwright.sync_api import expect


def open_dialog(page, job_type=None):
    page.goto("/")
    page.get_by_role("button", name="New job").click()
    if job_type:
        page.get_by_text("Advanced Options").click()
        page.get_by_role("radio", name=job_type).check()


def start_job(page):
    page.get_by_role("button", name="Start job").click()
    page.wait_for_url("**/jobs/*")
    page.evaluate("window.neverReloaded = true")
    return page.url.rpartition("/")[2]


def expect_status(page, status):
    expect(page.locator("#status")).to_have_text(status)


def take(complaints, about):
    assert any(about in complaint for complaint in complaints)
    complaints[:] = [complaint for complaint in complaints if about not in complaint]
