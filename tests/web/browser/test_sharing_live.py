"""Two members of a household, each on their own page."""

import uuid

from playwright.sync_api import expect

from tests.web.browser.visitor import Visitor


def test_two_members_merge_their_lists_and_see_each_others_changes(browser, server, visitor):
    name = f"sam-{uuid.uuid4().hex[:8]}"
    with Visitor(browser, server) as sam:
        sam.sign_in(name)
        sam.add_task("razors", list="Shopping")
        visitor.add_task("milk", list="Shopping")
        visitor.open_view("Shopping")
        visitor.button("Share").click()
        visitor.answer(f"Add {name}")
        expect(visitor.button(f"Withdraw {name}")).to_be_visible()
        assert visitor.titles() == ["milk"]

        sam.button("Merge").click()
        sam.answer("Merge lists")
        expect(sam.button("Merge")).to_be_hidden()
        expect(visitor.button(f"Remove {name}")).to_be_visible()
        visitor.answer("Close")
        expect(visitor.replies).to_contain_text([f"{name} has joined Shopping"])
        expect(visitor.checkbox("razors")).to_be_visible()
        expect(visitor.tasks.get_by_text("Added by")).to_have_text([f"Added by {name}"])

        sam.open_view("Shopping")
        visitor.type("add eggs to the shopping list")
        expect(sam.checkbox("eggs")).to_be_visible()
        sam.tick("milk")
        expect(visitor.checkbox("milk")).to_be_hidden()

        visitor.button("Share").click()
        visitor.answer(f"Remove {name}")
        visitor.answer("Stop sharing")
        expect(sam.replies).to_contain_text(["has stopped sharing Shopping"])
        expect(sam.checkbox("eggs")).to_be_hidden()
        assert (sam.titles(), visitor.stored()["milk"]["done"]) == ([], True)


def test_to_do_stays_above_an_older_list_that_is_shared(browser, server, visitor):
    visitor.add_task("tent", list="Trip")
    name = f"sam-{uuid.uuid4().hex[:8]}"
    with Visitor(browser, server) as sam:
        sam.sign_in(name)
        visitor.open_view("Trip")
        visitor.button("Share").click()
        visitor.answer(f"Add {name}")
        views = sam.page.get_by_role("navigation", name="Views")
        expect(views.get_by_role("link")).to_contain_text(["To-do", "Trip"])
