"""Push and task apps in the page. A push service on loopback stands in for the browser's."""

import json
from datetime import UTC, datetime, timedelta

import httpx
from playwright.sync_api import expect

from tests.support.push_service import PushService
from tests.web.browser.visitor import Visitor

WHOLE_BROWSER = True
SUBSCRIBING = """(json) => {
  PushManager.prototype.subscribe = async () => ({ toJSON: () => json });
}"""
SHOWN = """async () => (await registration.getNotifications())
  .map(({ body, actions }) => [body, actions.map(({ title }) => title)])"""
# A real press can't be scripted, and an event made by a script may not extend the worker's life.
PRESSING = """async (action) => {
  const [notification] = await registration.getNotifications();
  const event = new NotificationEvent("notificationclick", { notification, action });
  await new Promise((resolve) => {
    event.waitUntil = (work) => work.catch(() => {}).then(resolve);
    dispatchEvent(event);
  });
}"""


def test_a_delivered_push_is_shown_a_tap_opens_its_task_and_done_ticks_it(browser, server):
    with Visitor(
        browser, server, service_workers="allow", permissions=["notifications"]
    ) as visitor:
        page = visitor.page
        devtools, registrations = page.context.new_cdp_session(page), []
        devtools.on("ServiceWorker.workerRegistrationUpdated", registrations.append)
        devtools.send("ServiceWorker.enable")
        visitor.sign_in("owner")
        with PushService(visitor.api("GET", "push/key")["key"]) as service:
            page.evaluate(SUBSCRIBING, service.subscription)
            visitor.open_settings("Notifications")
            visitor.button("Notify me on this device").click()
            expect(visitor.dialog).to_contain_text("even when TaskTalk is closed")
            for _ in range(2):
                page.keyboard.press("Escape")
            due = (datetime.now(UTC) + timedelta(seconds=1)).isoformat(timespec="seconds")
            visitor.add_task("Water the ferns", due=due)
            visitor.wait_until(lambda: "ferns" in str(service.messages))
        [worker] = page.context.service_workers
        key = next(one["registrationId"] for each in registrations for one in each["registrations"])

        def deliver():
            push = {
                "origin": server.url,
                "registrationId": key,
                "data": json.dumps(service.messages[-1]),
            }
            devtools.send("ServiceWorker.deliverPushMessage", push)
            visitor.wait_until(lambda: worker.evaluate(SHOWN))

        deliver()
        [(body, actions)] = worker.evaluate(SHOWN)
        assert ("Water the ferns" in body, actions) == (True, ["Done", "Snooze 10 min"])
        worker.evaluate(PRESSING, "")
        expect(visitor.dialog.get_by_label("Title")).to_have_value("Water the ferns")
        deliver()
        worker.evaluate(PRESSING, "done")
        assert visitor.stored()["Water the ferns"]["done"]
        [subscription] = [
            one
            for one in visitor.api("GET", "destinations")["destinations"]
            if one["kind"] == "webpush"
        ]
        visitor.api("DELETE", f"destinations/{subscription['id']}")


def test_settings_makes_a_password_that_opens_caldav(visitor):
    visitor.open_settings("Devices")
    visitor.dialog.get_by_label("Name of the app").fill("Reminders")
    visitor.answer("Make a password")
    names = ("Address", "User name", "Password")
    url, *account = (visitor.page.get_by_label(name, exact=True).input_value() for name in names)
    assert httpx.request("PROPFIND", url, auth=tuple(account), trust_env=False).status_code == 207
    visitor.page.keyboard.press("Escape")
    expect(visitor.button("Sign out Reminders")).to_be_visible()
