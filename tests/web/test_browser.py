"""The main flows, in headless Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.cluster.conftest import cluster  # noqa: F401
from tests.conftest import lacking
from tests.support.puzzles import CLASHING, PUZZLE
from tests.support.servers import wait_for
from tests.web.conftest import MARKUP
from tests.web.test_book_form import png

expect.set_options(timeout=60_000)

LOGO = {"name": "logo.png", "mimeType": "image/png", "buffer": png()}
PHONE = {"width": 340, "height": 640}


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacking("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """No script may fail, and nothing may be asked of another host."""
    with browser.new_context() as context:
        page, faults, asked = context.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert faults == []
    assert all(url.startswith("http://127.0.0.1:") for url in asked)


def counts(page):
    return [field.input_value() for field in page.get_by_label("Puzzles in section").all()]


def tab_to(page, locator):
    for _ in range(80):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {locator}")


def require_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url


def test_a_first_book_on_a_phone_with_postgres_and_a_worker(page, cluster, start_desk):  # noqa: F811
    worker, desk = cluster.start_worker(wait=False), start_desk()
    page.set_viewport_size(PHONE)
    page.goto(desk.url)
    page.get_by_role("link", name="Make your first book").click()
    page.get_by_label("Title", exact=True).fill("Tusday")
    for section, count in enumerate(["2", "", "1"], 1):
        page.get_by_label(f"Puzzles in section {section}").fill(count)
    page.get_by_text("Cover", exact=True).first.click()
    page.get_by_label("Logo").set_input_files(LOGO)
    expect(page.get_by_label("logo.png", exact=True)).to_be_checked()
    with page.expect_navigation():
        page.get_by_role("button", name="Build the book").click()
    expect(page.get_by_role("alert")).to_contain_text("needs at least 24")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Puzzles in section 1")).to_be_focused()
    page.get_by_label("Printer").select_option("home")
    expect(page.get_by_role("alert")).to_have_count(0)
    pages = page.locator(".figures dd").first.inner_text()
    page.get_by_role("button", name="Build the book").dblclick()
    expect(page.get_by_text(f"3 puzzles on {pages} pages")).to_be_visible()
    require_fits(page)
    assert [job["id"] for job in desk.get("jobs")["items"] if job["action"] == "book"] == [1]
    wait_for(lambda: worker.stages(job=2) == {"generate", "check", "rate"}, "the worker's log")

    page.go_back()
    expect(page.get_by_text("is in your catalogue already")).to_be_visible()
    assert counts(page) == ["2", "", "1"]
    page.get_by_role("link", name="Books").click()
    page.get_by_role("link", name="Tusday").click()
    require_fits(page)
    page.get_by_role("link", name="Edit and build again").click()
    expect(page.get_by_label("logo.png", exact=True)).to_be_checked()
    page.get_by_label("Title", exact=True).fill("Tuesday")
    page.get_by_role("button", name="Build the book").click()
    page.get_by_role("link", name="Go to the book").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Tuesday")
    with page.expect_download() as download:
        page.get_by_role("link", name="Interior").click()
    assert download.value.suggested_filename == "tuesday-volume-01-en-home-6x9-interior.pdf"
    assert Path(download.value.path()).read_bytes().startswith(b"%PDF")
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_text("3 are in books")).to_be_visible()
    expect(page.get_by_text(desk.get("workers")["items"][0]["name"])).to_be_visible()
    refused = desk.http.get("/api/puzzles", params={"tag": "\0"})
    assert (refused.status_code, list(refused.json())) == (400, ["error"])


def test_the_form_by_keyboard_keeps_the_focus_and_outlasts_a_reload(page, stocked):
    page.goto(f"{stocked.url}/make")
    tab_to(page, page.get_by_label("Title", exact=True))
    page.keyboard.type("Typed slowly", delay=40)
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("button", name="Add a section"))
    page.keyboard.press("Enter")
    expect(page.get_by_label("Kind of section 4")).to_be_focused()
    tab_to(page, page.get_by_label("Puzzles in section 4"))
    page.keyboard.type("x")
    expect(page.get_by_role("alert")).to_have_text("Type a whole number.")
    page.keyboard.press("Backspace")
    page.keyboard.type("7")
    expect(page.locator(".figures")).to_contain_text("127")
    expect(page.get_by_label("Puzzles in section 4")).to_be_focused()
    tab_to(page, page.get_by_role("button", name="Next →"))
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="Page 12")).to_be_visible()

    page.get_by_text("Your own pages").click()
    page.get_by_label("Introduction").fill(long := ("Too long for an address. " * 60 + "\n\n") * 5)
    page.wait_for_url(f"{stocked.url}/make")
    page.reload()
    expect(page.get_by_label("Introduction")).to_have_value(long)
    expect(page.get_by_label("Title", exact=True)).to_have_value("Typed slowly")
    assert counts(page) == ["40", "40", "40", "7"]


def test_a_build_waits_for_what_was_removed_or_uploaded_just_before(page, start_desk):
    desk = start_desk("--threads=1")
    page.goto(
        f"{desk.url}/make?title=Quick&level=easy&count=1&level=easy&count=2&level=easy&count=4"
    )
    page.get_by_text("Cover", exact=True).first.click()
    page.get_by_role("button", name="Remove section 1").dblclick()
    page.get_by_label("Logo").set_input_files(LOGO)
    page.get_by_role("button", name="Build the book").click()
    expect(page.get_by_text("6 puzzles on")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("logo.png", exact=True)).to_be_checked()
    assert counts(page) == ["2", "4"]


def test_an_order_is_placed_once_and_cancelled(page, start_desk):
    desk = start_desk("--threads=1")
    page.goto(f"{desk.url}/order")
    page.get_by_label("Extreme").fill("100,000")
    page.get_by_role("button", name="Start the job").dblclick()
    page.get_by_role("button", name="Cancel").press("Enter")
    expect(page.locator(".state")).to_have_text("cancelled")
    assert len(desk.get("jobs")["items"]) == 1


def test_browsing_and_stepping_by_keyboard(page, stocked):
    page.goto(f"{stocked.url}/puzzles")
    page.get_by_label("Level").select_option("hard")
    page.get_by_role("button", name="Find").press("Enter")
    expect(page).to_have_url(f"{stocked.url}/puzzles?level=hard")
    expect(page.locator(".gallery svg")).to_have_count(24)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").press("Enter")
    assert len(Path(download.value.path()).read_text().splitlines()) == 31
    page.get_by_role("link", name="Next page").press("Enter")
    expect(page.locator(".gallery svg")).to_have_count(6)
    page.locator(".gallery a").first.press("Enter")
    page.wait_for_url("**/puzzles/*")
    page.get_by_role("link", name="Next").focus()
    for key in ["Enter", "Enter", *["ArrowRight"] * 5, "ArrowLeft"]:
        page.keyboard.press(key)
    page.get_by_role("link", name="Zoom in").press("Enter")
    expect(page.get_by_role("link", name="Zoom out")).to_be_focused()
    assert page.url.endswith("?step=6&zoom=1")
    expect(page.get_by_role("heading", name="Step 6 of")).to_be_visible()
    page.get_by_role("link", name="Solution", exact=True).press("Enter")
    expect(page.locator("text.found, text.clue")).to_have_count(81)


def test_pasting_a_puzzle(page, stocked):
    page.goto(f"{stocked.url}/check")
    rows = "\n".join("\t".join(PUZZLE[at : at + 9]) for at in range(0, 81, 9)).replace(".", "")
    letter = ("Dear editor, I am stuck. " * 50 + "\n") * 50 + PUZZLE
    verdicts = [(rows, "in your stock"), (CLASHING, "8 appears twice"), (letter, "in your stock")]
    for text, verdict in [*verdicts, ("1", "Not a")]:
        page.locator("textarea").fill(text)
        page.get_by_role("button", name="Check").click()
        expect(page.locator("main")).to_contain_text(verdict)


def test_every_page_fits_a_phone_and_a_large_grid_zooms(page, stocked):
    page.set_viewport_size(PHONE)
    giant = stocked.get("puzzles", kind="16x16")["items"][0]["id"]
    plain = [
        "/",
        "/books",
        "/make",
        "/feed",
        "/puzzles",
        "/check",
        "/order",
        "/upload",
        "/jobs",
        "/api",
    ]
    for address in [*plain, f"/series?name={MARKUP}", f"/puzzles/{giant}?step=2"]:
        assert page.goto(stocked.url + address).ok
        require_fits(page)
    page.get_by_role("link", name="Zoom in").click()
    expect(page.locator(".zoomed rect.target")).to_be_in_viewport()
    assert page.locator(".candidate").first.bounding_box()["height"] >= 13
    require_fits(page)
