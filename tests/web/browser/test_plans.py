"""A plan in the page."""

from playwright.sync_api import expect

from tests.support.planning import CAMPING, CHOICE, DATES, ITEMS, NAME, FakePlanner


def test_a_plan_outlasts_a_reload_and_an_agents_key_is_dropped_only_after_asking(stranger):
    with FakePlanner() as llm:
        llm.answers(NAME, CHOICE, DATES)
        stranger.sign_in("owner")
        agent = stranger.api("POST", "agents", json=llm.agent | {"name": "Sage"})
        stranger.box.fill(CAMPING)
        stranger.box.press("Enter")
        expect(stranger.replies.last).to_contain_text(ITEMS[-1])
        stranger.page.reload()
        expect(stranger.button("Yes")).to_be_visible()
        expect(stranger.replies.filter(has_text=ITEMS[-1])).to_have_count(1)
        stranger.button("Yes").click()
        for title in ITEMS:
            expect(stranger.checkbox(title)).to_be_visible()

        llm.will(status=401)
        stranger.box.fill("Plan a birthday party")
        stranger.box.press("Enter")
        expect(stranger.replies.last).to_contain_text("key")
        stranger.page.reload()
        expect(stranger.replies.last).to_contain_text("key")

    stranger.open_settings("Text agents")
    stranger.answer("Edit Sage")
    stranger.dialog.get_by_label("Endpoint").fill(f"{agent['endpoint']}/other")
    stranger.answer("Save")
    expect(stranger.dialog).to_contain_text("Forget the saved key?")
    stranger.answer("Cancel")
    assert stranger.api("DELETE", f"agents/{agent['id']}")["has_key"]
