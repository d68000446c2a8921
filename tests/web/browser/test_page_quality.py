import uuid

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.page import bytes_loaded
from tests.web.browser.visitor import PHONE, Visitor

MAX_BYTES = 150_000


def serious_findings(page):
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark"}, PHONE], ids=["light", "dark", "phone"]
)
def test_axe_finds_nothing_serious(browser, server, options):
    with Visitor(browser, server, **options) as visitor:
        page = visitor.page
        page.goto(server.url)
        expect(page.get_by_text("Sign in with a link")).to_be_visible()
        assert serious_findings(page) == []

        visitor.sign_in(uuid.uuid4().hex)
        for priority in ("high", "medium", "low"):
            visitor.add_task(priority, priority=priority, due="2020-01-01", notes="نوٹ")
        visitor.box.fill("show my tasks")
        visitor.button("Send").click()
        expect(visitor.replies).to_have_count(1)
        assert serious_findings(page) == []

        page.get_by_role("link", name="Today").click()
        visitor.button("Edit low").click()
        visitor.checkbox("high").check()
        assert serious_findings(page) == []

        page.goto(f"{server.url}/#browse")
        visitor.button("New list").focus()
        assert serious_findings(page) == []

        visitor.button("Settings").click()
        expect(page.get_by_role("dialog")).to_contain_text("This device")
        assert serious_findings(page) == []
        visitor.button("Delete my account").scroll_into_view_if_needed()
        expect(visitor.button("Close")).to_be_in_viewport()
        visitor.button("Close").click()

        visitor.add_task("milk", list="Shopping")
        page.get_by_role("link", name="Shopping").first.click()
        visitor.button("Share").click()
        expect(page.get_by_role("dialog")).to_contain_text("(you)")
        assert serious_findings(page) == []


def test_the_signed_in_page_is_light(browser, server):
    with Visitor(browser, server, service_workers="block") as visitor:
        visitor.sign_in(uuid.uuid4().hex)
        expect(visitor.tasks).to_contain_text("Nothing is due today.")
        assert 10_000 < bytes_loaded(visitor.page) < MAX_BYTES
