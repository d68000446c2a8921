import json
import uuid

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.page import bytes_loaded
from tasktalk.web.public import STATIC
from tests.web.browser.visitor import PHONE, Visitor, day

MAX_BYTES = 150_000


def serious_findings(page):
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


NARROW = PHONE | {"viewport": {"width": 320, "height": 640}}
LONG_NAME = "Things for the Supercalifragilisticexpialidocious holiday"
URDU = json.loads((STATIC / "labels/ur.json").read_text("utf-8"))
TOO_WIDE = """() => [...document.querySelectorAll("body *:not(.unseen *, .recent *)")]
    .filter((node) => {
        const { left, right } = node.getBoundingClientRect();
        return left < -1 || right > innerWidth + 1;
    })
    .map((node) => node.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize(
    "options",
    [{}, NARROW | {"color_scheme": "dark", "locale": "ur-PK"}],
    ids=["desktop", "narrow, dark and in Urdu"],
)
def test_each_screen_fits_and_axe_finds_nothing_serious(browser, server, sam, options):
    def press(label):
        visitor.button(URDU[label] if options else label).last.press("Enter")

    def check():
        assert page.evaluate(TOO_WIDE) == []
        assert serious_findings(page) == []

    with Visitor(browser, server, **options) as visitor:
        page = visitor.page
        page.goto(server.url)
        expect(page.locator("html")).to_have_attribute("dir", "rtl" if options else "ltr")
        check()

        page.goto(server.quick_link(uuid.uuid4().hex))
        page.locator(".composer textarea").fill("add 2 eggs to my shopping list")
        press("Send")
        expect(visitor.replies).to_have_count(1)
        home = sam.share(LONG_NAME, visitor)
        sam.share("Shopping", visitor)
        expect(visitor.banners).to_have_count(1)
        check()

        for priority in ("high", "medium", "low"):
            details = {"notes": "نوٹ", "labels": ["home"], "repeat": "FREQ=WEEKLY"}
            visitor.add_task(priority, priority=priority, due=day(-1), list_id=home, **details)
        visitor.go(f"list-{home}")
        page.locator(".adding input").fill("post it tomorrow p1")
        expect(page.locator(".adding .chips button")).to_have_count(2)
        page.locator(".task input").first.press("Space")
        check()
        for opener in (lambda: page.locator(".title").last.press("Enter"), lambda: press("Share")):
            opener()
            expect(visitor.dialog.locator("li, .fields").first).to_be_visible()
            check()
            page.go_back()
        visitor.go(f"list-{visitor.stored()['2 eggs']['list_id']}")
        expect(page.locator(".title")).to_have_text(["2 eggs"])
        check()

        visitor.go("browse")
        press("History")
        expect(visitor.dialog.get_by_role("listitem")).to_have_count(1)
        check()
        page.go_back()
        press("Settings")
        for name in ("You", "Notifications", "Household", "Devices", "Import and export"):
            press(name)
            expect(visitor.dialog.locator("section > .stack").first).to_be_visible()
            expect(visitor.dialog.locator(".who")).to_be_in_viewport()
            check()
            page.go_back()


def test_the_pages_language_is_chosen_in_settings(visitor):
    visitor.open_settings("You")
    visitor.dialog.get_by_label("Show this page in").select_option("ur")
    expect(visitor.page.get_by_role("heading", name="آج", exact=True)).to_be_visible()
    expect(visitor.page.locator(".sidebar")).to_have_css("direction", "rtl")


def test_mixed_words_run_the_way_of_their_sentence(stranger, server):
    ways = {
        "Panadol لانا ہے": "rtl",
        "Netflix subscription cancel کرنا": "rtl",
        "Ali کو email": "rtl",
        "call امی": "ltr",
        "امی wants her glasses back": "ltr",
    }
    stranger.page.goto(server.url)
    find = "async (all) => all.map((await import('/static/labels/script.js')).directionOf)"
    assert stranger.page.evaluate(find, list(ways)) == list(ways.values())
    draw = """async (text) => (await import("/static/chat/markdown.js")).renderMarkdown(text)
        .flatMap((block) => Array.from(block.children, (line) => line.dir))"""
    answer = "**Deep Research Agent** کا جواب:\nTake the small tent (2 kg)."
    assert stranger.page.evaluate(draw, answer) == ["rtl", "ltr"]


def test_a_toast_leaves_the_chat_alone_and_goes_after_a_tap(browser, server):
    with Visitor(browser, server, **PHONE) as visitor:
        visitor.page.clock.install()
        visitor.sign_in(uuid.uuid4().hex)
        visitor.add_task("post", due=day(0))
        visitor.go("today")
        visitor.tick("post")
        visitor.button("Undo").tap()
        expect(visitor.toast).to_have_text("Undone")
        visitor.page.clock.fast_forward(8_000)
        expect(visitor.toast).to_be_empty()
        visitor.checkbox("post").press("Space")
        visitor.go("chat")
        expect(visitor.toast).to_be_empty()


def test_the_signed_in_page_is_light(browser, server):
    with Visitor(browser, server, service_workers="block") as visitor:
        visitor.sign_in(uuid.uuid4().hex)
        expect(visitor.tasks).to_contain_text("Nothing is due today.")
        assert 10_000 < bytes_loaded(visitor.page) < MAX_BYTES
