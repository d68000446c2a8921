"""Changes that have not been sent when a sign-in ends."""

import uuid

import httpx
import pytest
from playwright.sync_api import expect

READ_COPY = "user => import('/static/store/copy.js').then((copy) => copy.readCopy(user))"


@pytest.fixture
def user(stranger):
    """Is offline, and has ticked one task and added another."""
    user = uuid.uuid4().hex
    stranger.expected += ["net::ERR_", "401", "status of 409"]
    stranger.sign_in(user)
    stranger.add_task("rice", notes="basmati")
    stranger.open_view("To-do")
    stranger.wait_until(lambda: "basmati" in str(stranger.page.evaluate(READ_COPY, user)))
    stranger.page.context.set_offline(True)
    expect(stranger.page.get_by_text("Offline.")).to_be_visible()
    stranger.tick("rice")
    stranger.tasks.get_by_role("textbox").first.fill("tea")
    stranger.page.keyboard.press("Enter")
    expect(stranger.page.get_by_text("2 changes waiting to be sent")).to_be_visible()
    return user


def on_the_server(visitor, method, route):
    session = visitor.page.evaluate("JSON.parse(localStorage['tasktalk.session'])")
    url = f"{visitor.server.url}/api/{session['userId']}/{route.format(**session)}"
    headers = {"Authorization": f"Bearer {session['token']}"}
    httpx.request(method, url, headers=headers, trust_env=False).raise_for_status()
    visitor.page.context.set_offline(False)


def waiting(visitor):
    return visitor.page.get_by_text("2 changes waiting on this device")


def storage(visitor):
    return visitor.page.evaluate("JSON.stringify(localStorage)")


def test_they_outlast_a_revoked_token_and_are_sent_only_for_their_user(stranger, user):
    on_the_server(stranger, "DELETE", "devices/{deviceId}")
    expect(waiting(stranger)).to_be_visible()
    stranger.wait_until(lambda: not stranger.page.evaluate(READ_COPY, user))
    assert "basmati" not in storage(stranger)
    stranger.page.reload()
    expect(waiting(stranger)).to_be_visible()

    stranger.sign_in(uuid.uuid4().hex)
    stranger.add_task("eggs")
    stranger.open_view("To-do")
    expect(stranger.checkbox("eggs")).to_be_visible()
    assert list(stranger.stored()) == ["eggs"]
    stranger.sign_out()
    expect(waiting(stranger)).to_be_visible()

    stranger.sign_in(user)
    stranger.wait_until(lambda: "tasktalk.write" not in storage(stranger))
    assert stranger.titles() == ["tea"]
    assert stranger.stored()["rice"]["done"]


def test_a_deleted_users_namesake_does_not_get_them_and_they_can_be_discarded(stranger, user):
    on_the_server(stranger, "DELETE", "me")
    expect(waiting(stranger)).to_be_visible()
    stranger.sign_in(user)
    stranger.add_task("eggs")
    stranger.open_view("To-do")
    expect(stranger.checkbox("eggs")).to_be_visible()
    assert list(stranger.stored()) == ["eggs"]
    stranger.sign_out()

    stranger.button("Discard unsent changes").click()
    stranger.answer("Discard")
    expect(waiting(stranger)).to_be_hidden()
    assert "tasktalk.write" not in storage(stranger)


def test_signing_out_asks_first_and_offline_ends_the_token_later(stranger, user):
    question = stranger.page.get_by_role("dialog")
    stranger.button("Sign out").click()
    expect(question).to_contain_text("2 changes not yet sent would be lost")
    stranger.answer("Cancel")
    expect(question).to_have_count(0)
    assert storage(stranger).count("tasktalk.write") == 2

    token = stranger.page.evaluate("JSON.parse(localStorage['tasktalk.session']).token")
    stranger.sign_out()
    expect(stranger.page.get_by_text("Sign in with a link")).to_be_visible()
    expect(waiting(stranger)).to_be_hidden()
    assert "tasktalk.write" not in storage(stranger)
    assert token not in storage(stranger)
    stranger.wait_until(lambda: not stranger.page.evaluate(READ_COPY, user))
    expect(stranger.page.get_by_text("tasktalk link")).to_be_hidden()  # it is the owner's

    stranger.page.context.set_offline(False)
    expect(stranger.notice).to_have_text("You are signed out.")
    url, headers = f"{stranger.server.url}/api/{user}/me", {"Authorization": f"Bearer {token}"}
    assert httpx.get(url, headers=headers, trust_env=False).status_code == 401
