import re
import uuid

from playwright.sync_api import expect


def test_a_stranger_is_told_how_to_get_a_link(stranger, server):
    stranger.page.goto(server.url)
    expect(stranger.page.get_by_text("tasktalk link")).to_be_visible()
    expect(stranger.box).to_be_hidden()


def test_a_link_signs_in_once_and_leaves_no_code_behind(stranger, server):
    link = server.quick_link()
    stranger.page.goto(link)
    expect(stranger.box).to_be_focused()
    assert stranger.page.url == f"{server.url}/"
    stranger.page.reload()
    expect(stranger.box).to_be_visible()

    stranger.sign_out()
    expect(stranger.box).to_be_hidden()
    stranger.expected.append("401")
    stranger.page.goto(link)
    expect(stranger.notice).to_contain_text("has been used")
    expect(stranger.box).to_be_hidden()


def test_another_persons_link_asks_first_and_wipes_the_last_users_copy(stranger, server):
    def has_copy():
        read = "import('/static/store/copy.js').then((copy) => copy.readCopy('lender'))"
        return bool(stranger.page.evaluate(read))

    stranger.sign_in("lender")
    stranger.wait_until(has_copy)
    link = server.quick_link("borrower")
    stranger.page.goto(link)
    stranger.answer("Cancel")
    assert stranger.api("GET", "me")["id"] == "lender"
    stranger.pause()
    stranger.page.goto(link)
    stranger.answer("Sign in as borrower")
    expect(stranger.page.get_by_text("Signed in as borrower")).to_be_visible()
    stranger.wait_until(lambda: not has_copy())
    assert not has_copy()


def test_a_revoked_token_signs_out(stranger, server):
    stranger.sign_in("leaver")
    stranger.expected.append("401")
    server.command("token", "leaver", "--revoke")
    expect(stranger.notice).to_contain_text("sign-in has ended")
    assert stranger.page.evaluate("localStorage.length") == 0


def test_someone_whose_answer_to_joining_was_lost_is_not_stranded(stranger, server):
    name = uuid.uuid4().hex
    [link] = re.findall(r"http\S+", server.command("invite", "--url", server.url))
    stranger.lose_answer("**/join")
    stranger.page.goto(link)
    stranger.page.get_by_label("Your name").fill(name)
    stranger.answer("Join")
    expect(stranger.dialog).to_contain_text("may or may not")
    stranger.answer("Close")
    expect(stranger.notice).to_contain_text("you may have joined")
    stranger.page.reload()
    expect(stranger.page.get_by_text(f"Signed in as {name}")).to_be_visible()
    assert len(stranger.api("GET", "devices")["devices"]) == 1
