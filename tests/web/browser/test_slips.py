"""Nothing moves under a finger, and a slip can be undone."""

from playwright.sync_api import expect

from tests.support.inbox import Inbox
from tests.web.browser.visitor import centre, day


def test_rows_stay_put_while_they_are_ticked_and_a_double_tap_ticks_once(visitor):
    visitor.add_task("pills", due=day(-1), repeat="FREQ=DAILY")
    for title in ("post", "rent"):
        visitor.add_task(title, due=day(0))
    expect(visitor.rows).to_have_text(["pills", "pills", "post", "rent"])
    post = centre(visitor.checkbox("post"))
    visitor.double_tap(visitor.checkbox("pills"))
    expect(visitor.toast).to_contain_text("Completed")
    visitor.page.mouse.click(*post)
    visitor.wait_until(lambda: visitor.stored()["post"]["done"])
    assert visitor.titles() == ["pills", "rent"]
    assert [one["title"] for one in visitor.api("GET", "history")["entries"]] == ["post", "pills"]


def test_unticking_a_repeat_brings_its_date_back_online_and_offline(visitor):
    visitor.add_task("pills", due=day(0), repeat="FREQ=DAILY")
    visitor.checkbox("pills").press("Space")
    expect(visitor.toast).to_contain_text("Completed")
    visitor.page.keyboard.press("Space")
    expect(visitor.toast).to_have_text("Undone")
    visitor.go_offline()
    visitor.checkbox("pills").press("Space")
    visitor.page.keyboard.press("Space")
    visitor.come_back()
    assert visitor.stored()["pills"]["due"] == day(0)


def test_a_tap_on_a_row_that_has_just_taken_anothers_place_is_ignored(visitor):
    first = visitor.add_task("post", due=day(0))
    visitor.add_task("rent", due=day(0))
    expect(visitor.rows).to_have_count(2)
    visitor.page.evaluate("""() => new MutationObserver((_, observer) => {
        observer.disconnect();
        const tap = new MouseEvent("click", { detail: 1, bubbles: true, cancelable: true });
        window.wasTaken = document.querySelector(".task input").dispatchEvent(tap);
    }).observe(document.querySelector(".block"), { childList: true })""")
    visitor.edit_task(first, done=True)
    expect(visitor.rows).to_have_text(["rent"])
    assert visitor.page.evaluate("wasTaken") is False
    assert visitor.titles() == ["rent"]


def test_a_double_tap_does_not_unshare_or_merge_and_each_can_be_undone(visitor, sam):
    for name in ("Gifts", "Shopping"):
        visitor.add_task(f"my {name}", list=name)
        sam.share(name, visitor)
    expect(visitor.button("Merge")).to_have_count(2)
    visitor.double_tap(visitor.button("Merge").first)
    expect(visitor.dialog).to_contain_text("those tasks stay behind")
    visitor.double_tap(visitor.button("Merge lists"))
    expect(visitor.toast).to_contain_text("Merged")
    assert [one["title"] for one in sam.api("GET", "tasks")["tasks"]] == ["my Gifts"]
    visitor.button("Undo").click()
    expect(visitor.toast).to_have_text("Undone")
    assert sam.api("GET", "tasks")["tasks"] == []

    visitor.add_task("tent", list="Trip")
    visitor.open_view("Trip")
    visitor.pause()
    visitor.button("Share").click()
    visitor.double_tap(visitor.button(f"Add {sam.name}"), gap_ms=300)
    visitor.answer(f"Remove {sam.name}")
    visitor.answer("Stop sharing")
    expect(visitor.toast).to_contain_text("Stopped sharing")
    visitor.answer("Undo")
    visitor.wait_until(lambda: len(sam.api("GET", "tasks")["tasks"]) == 1)


def test_the_owner_tests_an_address_and_a_double_tap_removes_none(stranger):
    stranger.sign_in("owner")
    stranger.open_settings("Notifications")
    section = stranger.page.get_by_role("region", name="Notifications")
    with Inbox() as inbox:
        inbox.statuses = [500]
        section.get_by_label("Apprise address").fill(inbox.address)
        stranger.answer("Add")
        for outcome in ("turned it down", "Sent"):
            stranger.answer("Test ntfy")
            expect(section.get_by_role("listitem")).to_contain_text(outcome)
        assert len(inbox.messages) == 2
    stranger.double_tap(stranger.button("Remove ntfy"))
    assert len(stranger.api("GET", "destinations")["destinations"]) == 1
    stranger.answer("Remove")
    expect(section.get_by_role("listitem")).to_have_count(0)


def test_undo_outlasts_a_failure_and_never_passes_over_a_later_change(visitor):
    visitor.button("New list").click()
    visitor.page.get_by_role("textbox", name="Name").fill("Trip")
    visitor.answer("Create")
    expect(visitor.toast).to_contain_text("Created")
    visitor.lose_answer("**/undo")
    visitor.button("Undo").click()
    expect(visitor.notice).to_contain_text("may or may not")
    visitor.pause()
    visitor.button("Undo").click()
    expect(visitor.toast).to_have_text("Undone")
    expect(visitor.notice).to_be_empty()
    assert [one["name"] for one in visitor.api("GET", "lists")["lists"]] == ["To-do"]

    visitor.add_task("post", due=day(0))
    visitor.tick("post")
    expect(visitor.toast).to_contain_text("Completed")
    visitor.type("add milk")
    visitor.tasks.get_by_role("heading", level=2).press("Control+z")
    visitor.pause()
    assert visitor.titles() == ["milk"]
