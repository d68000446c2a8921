"""Someone using the page, in a browser profile of their own."""

import json
import time
import uuid
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
from playwright.sync_api import expect

PATIENCE_MS = 60_000
PAUSE_MS = 460
ZONE = "Asia/Karachi"
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def day(offset):
    return str(datetime.now(ZoneInfo(ZONE)).date() + timedelta(offset))


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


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
        usual = {"timezone_id": ZONE, "service_workers": "block"}
        self._context = browser.new_context(**usual | options)
        self._context.on("request", lambda request: self._addresses.add(request.url))
        self._context.set_default_timeout(PATIENCE_MS)
        self.page = page = self._context.new_page()
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self._errors.append(line.text))
        self.box = page.get_by_role("textbox", name="Message")
        self.tasks = page.get_by_role("region", name="Tasks")
        self.rows = self.tasks.locator(".title")
        self.new_task = page.get_by_role("textbox", name="Add a task")
        self.dialog = page.get_by_role("dialog").last
        self.toast = page.locator(".toast p")
        self.banners = page.locator(".banner")
        self.notice = page.locator("#notice")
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
        expect(self.page.locator(".sidebar .who")).not_to_be_empty()

    def sign_out(self):
        self.button("Sign out").click()
        self.answer("Sign out")

    def pause(self):
        """As a person does: the page ignores a double tap, and a tap on what has just moved."""
        self.page.wait_for_timeout(PAUSE_MS)

    def answer(self, verb):
        """Presses a button of the dialog on top."""
        self.pause()
        self.dialog.get_by_role("button", name=verb, exact=True).click()

    def go(self, view):
        self.page.evaluate("view => { location.hash = view }", view)

    def open_settings(self, page):
        self.button("Settings").click()
        self.answer(page)
        self.pause()

    def edit(self, title):
        """Returns the editor."""
        self.pause()
        self.button(f"Edit {title}").click()
        return self.page.get_by_role("form", name="Edit task")

    def tick(self, title):
        expect(self.checkbox(title)).to_be_visible()
        self.pause()
        self.checkbox(title).click()

    def go_offline(self):
        self.expected.append("net::ERR_")
        self._context.set_offline(True)
        expect(self.page.locator(".connection")).not_to_be_empty()

    def come_back(self):
        self._context.set_offline(False)
        expect(self.page.locator(".connection")).to_be_empty()

    def lose_answer(self, pattern):
        """The next such request is served, but its answer never arrives."""

        def lose(route):
            route.fetch()
            route.abort()

        self.expected.append("ERR_FAILED")
        self.page.route(pattern, lose, times=1)

    def double_tap(self, control, gap_ms=150):
        control.scroll_into_view_if_needed()
        self.pause()
        place = centre(control)
        self.page.mouse.click(*place)
        self.page.wait_for_timeout(gap_ms)
        self.page.mouse.click(*place)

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
        latest = self.api("GET", "conversations")["conversations"][0]["id"]
        return self.api("POST", "chat", json={"message": message, "conversation_id": latest})

    def add_task(self, title, **fields):
        return self.api("POST", "tasks", json={"title": title, **fields})

    def edit_task(self, task, **fields):
        return self.api("PATCH", f"tasks/{task['id']}", json=fields)

    def stored(self):
        """Every task, done or not, by its title."""
        return {task["title"]: task for task in self.api("GET", "tasks?status=all")["tasks"]}

    def titles(self):
        return [task["title"].lower() for task in self.api("GET", "tasks")["tasks"]]

    def api(self, method, route, **options):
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


class Member:
    def __init__(self, server):
        self.name = f"sam{uuid.uuid4().hex[:6]}"
        self._client = httpx.Client(base_url=f"{server.url}/api", trust_env=False, timeout=60)
        code = server.quick_link(self.name).partition("=")[2]
        token = self._client.post("sign-in", json={"code": code}).json()["token"]
        self._client.headers["Authorization"] = f"Bearer {token}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.close()

    def api(self, method, route, **body):
        response = self._client.request(method, f"{self.name}/{route}", json=body or None)
        return response.raise_for_status().json()

    def share(self, name, visitor):
        """Returns the list's id."""
        list_id = self.api("POST", "lists", name=name)["id"]
        self.api("PUT", f"lists/{list_id}/members/{visitor.api('GET', 'me')['id']}")
        return list_id
