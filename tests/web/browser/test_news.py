import uuid
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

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
        visitor.pause()
        pills.get_by_role("button", name="Snooze").click()
        expect(call.or_(pills)).to_have_count(0)
        visitor.wait_until(lambda: visitor.stored()["Call <b>Ali</b>"]["done"])
        snoozed = visitor.stored()["Take the pills"]
        assert not snoozed["done"]
        assert datetime.fromisoformat(snoozed["due"]) > soon + timedelta(minutes=9)
        expect(visitor.replies.filter(has_text="Take the pills")).to_have_count(1)
        assert "Call <b>Ali</b>" in page.evaluate("notified")[0]


def test_a_reminder_that_rang_elsewhere_shows_until_it_is_answered(browser, server, visitor):
    soon = datetime.now(UTC) + timedelta(seconds=2)
    task = visitor.add_task("pills", due=soon.isoformat(timespec="seconds"))
    expect(visitor.banners).to_contain_text("pills")
    with Visitor(browser, server) as later:
        later.sign_in(visitor.api("GET", "me")["id"])
        expect(later.banners).to_contain_text("pills")
        later.button("Dismiss").click()
        later.page.reload()
        expect(later.replies).to_contain_text(["pills"])
        expect(later.banners).to_have_count(0)
    visitor.edit_task(task, done=True)
    assert visitor.api("GET", "news") == {"news": []}
