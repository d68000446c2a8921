"""Someone using the page, in a browser profile of their own."""

import json
import time

import httpx
from playwright.sync_api import expect

PATIENCE_MS = 60_000
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


class Visitor:
    """Leaving the `with` block fails the test if the console holds an error not in `expected`,
    or if the page asked anything of another origin. `options` are for the browser's context."""

    def __init__(self, browser, server, **options):
        self.server = server
        self.expected = []
        self._errors = []
        self._client = None
        self._addresses = set()
        # A service worker fetches every file again, so only tests of it allow one.
        usual = {"timezone_id": "Asia/Karachi", "service_workers": "block"}
        self._context = browser.new_context(**usual | options)
        self._context.on("request", lambda request: self._addresses.add(request.url))
        self._context.set_default_timeout(PATIENCE_MS)
        self.page = page = self._context.new_page()
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self._errors.append(line.text))
        self.box = page.get_by_role("textbox", name="Message")
        self.tasks = page.get_by_role("region", name="Tasks")
        self.notice = page.get_by_role("alert")
        self.call_state = page.locator("#call-state")
        self.said = page.locator(".message.person .words")
        self.replies = page.locator(".message.assistant:not([aria-busy]) .words")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._context.close()
        if self._client:
            self._client.close()
        assert not [e for e in self._errors if not any(part in e for part in self.expected)]
        assert not [url for url in self._addresses if not url.startswith(f"{self.server.url}/")]

    def sign_in(self, user):
        self.page.goto(self.server.quick_link(user))
        expect(self.box).to_be_visible()

    def allow_microphone(self):
        self._context.grant_permissions(["microphone"])

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def checkbox(self, title):
        return self.tasks.get_by_role("checkbox", name=title, exact=True)

    def open_view(self, name):
        views = self.page.get_by_role("navigation", name="Views")
        views.get_by_role("link", name=name, exact=True).click()
        expect(self.tasks.get_by_role("heading", level=2)).to_have_text(name)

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

    def say_elsewhere(self, message):
        """In the latest conversation, as from another device."""
        latest = self._api("GET", "conversations")["conversations"][0]["id"]
        return self._api("POST", "chat", json={"message": message, "conversation_id": latest})

    def add_task(self, title, **fields):
        return self._api("POST", "tasks", json={"title": title, **fields})

    def edit_task(self, task, **fields):
        return self._api("PATCH", f"tasks/{task['id']}", json=fields)

    def stored(self):
        """Every task, done or not, by its title."""
        return {task["title"]: task for task in self._api("GET", "tasks?status=all")["tasks"]}

    def titles(self):
        return [task["title"].lower() for task in self._api("GET", "tasks")["tasks"]]

    def _api(self, method, route, **options):
        session = json.loads(self.page.evaluate("localStorage['tasktalk.session']"))
        self._client = self._client or httpx.Client(verify=self.server.verify, trust_env=False)
        response = self._client.request(
            method,
            f"{self.server.url}/api/{session['userId']}/{route}",
            headers={"Authorization": f"Bearer {session['token']}"},
            timeout=PATIENCE_MS / 1000,
            **options,
        )
        return response.raise_for_status().json()
