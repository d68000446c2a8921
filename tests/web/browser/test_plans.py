"""A plan in the page."""

import httpx
from playwright.sync_api import expect

from tests.support.planning import CAMPING, CHOICE, DATES, ITEMS, NAME, FakePlanner
from tests.support.server import Server
from tests.web.browser.visitor import Visitor


def test_a_plan_arrives_with_buttons_and_yes_makes_its_list(browser, tmp_path):
    with (
        FakePlanner() as llm,
        Server(tmp_path, TASKTALK_SPEECH="false") as server,
        Visitor(browser, server) as owner,
    ):
        llm.answers(NAME, CHOICE, DATES)
        headers = {"Authorization": f"Bearer {server.token()}"}
        agent = llm.agent | {"name": "Sage"}
        httpx.post(f"{server.url}/api/owner/agents", json=agent, headers=headers)
        owner.sign_in("owner")
        owner.box.fill(CAMPING)
        owner.box.press("Enter")
        expect(owner.replies.last).to_contain_text(ITEMS[-1])
        expect(owner.button("No")).to_be_visible()
        owner.button("Yes").click()
        for title in ITEMS:
            expect(owner.checkbox(title)).to_be_visible()
