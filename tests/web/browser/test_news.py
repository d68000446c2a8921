import uuid
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.inbox import Inbox
from tests.web.browser.visitor import PHONE, Visitor

OUT_OF_SIGHT = """
Object.defineProperty(document, "hidden", { get: () => true });
window.notified = [];
window.Notification = class extends EventTarget {
  static permission = "granted";
  constructor(title, { body }) { super(); notified.push(body); }
};
ServiceWorkerRegistration.prototype.showNotification = (_, { body }) => notified.push(body);
"""


def test_reminders_show_on_any_view_and_their_buttons_act_on_their_own_task(browser, server):
    with Visitor(browser, server, **PHONE) as visitor:
        page = visitor.page
        visitor.sign_in(uuid.uuid4().hex)
        page.evaluate(f"() => {{ {OUT_OF_SIGHT} }}")
        page.evaluate("location.hash = 'today'")
        for title in ("Call <b>Ali</b>", "Take the pills"):
            soon = datetime.now(UTC) + timedelta(seconds=4)
            visitor.add_task(title, due=soon.isoformat(timespec="seconds"))
        call = page.get_by_role("region", name="Reminder: Call <b>Ali</b>")
        pills = page.get_by_role("region", name="Reminder: Take the pills")
        expect(pills).to_be_visible()

        call.get_by_role("button", name="Done").click()
        pills.get_by_role("button", name="Snooze").click()
        expect(call.or_(pills)).to_have_count(0)
        visitor.wait_until(lambda: visitor.stored()["Call <b>Ali</b>"]["done"])
        snoozed = visitor.stored()["Take the pills"]
        assert not snoozed["done"]
        assert datetime.fromisoformat(snoozed["due"]) > soon + timedelta(minutes=9)
        expect(visitor.replies.filter(has_text="Take the pills")).to_have_count(1)
        assert "Call <b>Ali</b>" in page.evaluate("notified")[0]


def test_the_owner_adds_tests_and_removes_an_address(stranger):
    stranger.sign_in("owner")
    stranger.button("Settings").click()
    section = stranger.page.get_by_role("region", name="Notifications")
    with Inbox() as inbox:
        inbox.statuses = [500]
        section.get_by_label("Apprise address").fill(inbox.address)
        section.get_by_role("button", name="Add").click()
        stranger.button("Test ntfy").click()
        expect(section.get_by_role("listitem")).to_contain_text("turned it down")
        stranger.button("Test ntfy").click()
        expect(section.get_by_role("listitem")).to_contain_text("Sent")
        assert len(inbox.messages) == 2
    stranger.button("Remove ntfy").click()
    expect(section.get_by_role("listitem")).to_have_count(0)
