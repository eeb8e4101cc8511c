"""The page, in headless Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.serving import CHROMIUM, chromium, serving

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is missing; .ci/chromium installs it")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, shared_home):
    """A page that must raise no error, and ask no other site for anything."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        yield page
        assert faults == []


def label(page, name):
    return page.locator(".label", has=page.locator(".label-name strong", has_text=name))


def test_from_overview_to_evidence_to_a_correction_to_changed_results(page, example, tmp_path):
    with serving(*example, "--decisions", tmp_path / "decisions") as site:

        def size(name):
            return page.locator(".class-row", has_text=name).locator(".count")

        page.goto(site.url)
        energy, crime = (int(size(name).inner_text()) for name in ("Energy", "Crime"))
        page.get_by_role("link", name="Energy").click()
        expect(page.locator(".meaning")).to_contain_text("Energy", ignore_case=True)
        expect(page.locator(".hit")).to_have_count(energy)
        title = page.locator(".hit strong").first.inner_text()

        page.locator(".hit").first.click()
        expect(page.locator(".text h2")).to_have_text(title)
        word = label(page, "Energy").locator(".evidence mark").first.inner_text()
        assert word in page.locator(".text mark").all_inner_texts()

        page.keyboard.press("r")
        expect(label(page, "Energy")).to_contain_text("Rejected")
        page.keyboard.type("/crim\n")
        expect(label(page, "Crime")).to_contain_text("Accepted")
        page.get_by_role("button", name="Classify again").click()
        expect(page.get_by_role("status")).to_have_text(re.compile(r"Classified again: [1-9]"))

        page.get_by_role("link", name="Overview").click()
        assert int(size("Crime").inner_text()) > crime
        page.get_by_role("link", name="Energy").click()
        expect(page.get_by_role("heading", name="Energy", level=1)).to_be_visible()
        assert title not in page.locator(".hit strong").all_inner_texts()
        with page.expect_download() as download:
            page.get_by_role("link", name="Export").click()
        rows = [row.split(",")[1:] for row in download.value.path().read_text().split()[1:]]
        assert rows == [["crime", "accept"], ["energy", "reject"]]


def test_the_queue_from_the_keyboard(page, example, tmp_path):
    with serving(*example, "--decisions", tmp_path / "decisions") as site:
        order = [site.get("/api/queue", params={"offset": offset}).json()["id"] for offset in range(4)]
        shown = page.locator(".about code")
        page.goto(site.url)
        page.get_by_role("link", name="Review", exact=True).click()
        expect(shown).to_have_text(order[0])
        page.keyboard.type("s\n\n")  # at once, without waiting for answers
        expect(shown).to_have_text(order[3])
        expect(page.locator(".heading")).to_contain_text("38 documents")
        page.keyboard.press("u")
        expect(shown).to_have_text(order[2])
        assert {row.split(",")[0] for row in site.get("/api/labels.csv").text.split()[1:]} == {order[1]}
        page.keyboard.type("as")
        expect(shown).to_have_text(order[3])


def test_search_with_another_sense_and_new_text(page, site):
    page.goto(f"{site.url}#/search")
    page.get_by_label("Topic").fill("Bank")
    page.keyboard.press("Enter")
    expect(page.locator(".hit mark").first).to_be_visible()
    page.get_by_text("Other senses").click()
    other = page.locator(".meaning details input").first.get_attribute("value")
    page.locator(".meaning details input").first.click()
    expect(page.locator(f".word > .sense input[value='{other}']")).to_be_checked()

    page.get_by_role("link", name="Try a text").click()
    page.get_by_label("Text").fill("🎻🎻 Das Orchester spielte Musik von Bach.")
    page.get_by_role("button", name="Classify", exact=True).click()
    expect(page.locator(".label").first).to_contain_text("Music")
    assert "Musik" in page.locator(".text mark").all_inner_texts()


def test_markup_stays_text_and_no_view_is_wider_than_a_phone(page, write, tmp_path):
    markup = "<img src=x onerror=alert(1)> music " + "w" * 90
    record = {
        "id": f"a/b?c#d&{markup}",
        "title": markup,
        "text": f"{markup} <script>music</script>",
        markup: markup,
    }
    documents = write("documents.jsonl", json.dumps(record | {"language": "en"}))
    with serving(documents, "--class", markup, "--top-k", 1, "--decisions", tmp_path / "decisions") as site:
        page.set_viewport_size({"width": 360, "height": 740})

        def check(selector):
            expect(page.locator(selector).first).to_have_text(markup)
            assert page.locator("main img, main script").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

        page.goto(site.url)
        check(".class-row .name")
        page.locator(".class-row").click()
        check(".hit strong")
        page.locator(".hit").click()
        check(".label-name strong")
        page.goto(f"{site.url}#/search?topic=music")
        check(".hit strong")
        page.goto(f"{site.url}#/review")
        check(".text h2")
