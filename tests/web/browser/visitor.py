"""Someone using the page, in a browser profile of their own."""

import json
import time

import httpx
from playwright.sync_api import expect

PATIENCE_MS = 60_000


class Visitor:
    """Leaving the `with` block fails the test if the console holds an error not in `expected`."""

    def __init__(self, browser, server):
        self.server = server
        self.expected = []
        self._errors = []
        self._context = browser.new_context(timezone_id="Asia/Karachi")
        self._context.set_default_timeout(PATIENCE_MS)
        self.page = page = self._context.new_page()
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self._errors.append(line.text))
        self.box = page.get_by_role("textbox", name="Message")
        self.notice = page.get_by_role("alert")
        self.call_state = page.locator("#call-state")
        self.said = page.locator(".message.person .words")
        self.replies = page.locator(".message.assistant:not([aria-busy]) .words")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._context.close()
        assert not [e for e in self._errors if not any(part in e for part in self.expected)]

    def sign_in(self, user):
        self.page.goto(self.server.link(user))
        expect(self.box).to_be_visible()

    def allow_microphone(self):
        self._context.grant_permissions(["microphone"])

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def type(self, message):
        """Returns the reply."""
        earlier = self.replies.count()
        self.box.fill(message)
        self.box.press("Enter")
        expect(self.replies).to_have_count(earlier + 1)
        return self.replies.last

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            self.page.wait_for_timeout(50)

    def add_task(self, title):
        self._api("POST", "tasks", json={"title": title})

    def titles(self):
        return [task["title"].lower() for task in self._api("GET", "tasks")["tasks"]]

    def _api(self, method, route, **options):
        session = json.loads(self.page.evaluate("localStorage['tasktalk.session']"))
        response = httpx.request(
            method,
            f"{self.server.url}/api/{session['userId']}/{route}",
            headers={"Authorization": f"Bearer {session['token']}"},
            timeout=PATIENCE_MS / 1000,
            trust_env=False,
            **options,
        )
        return response.raise_for_status().json()
