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

    stranger.button("Sign out").click()
    stranger.expected.append("401")
    stranger.page.goto(link)
    expect(stranger.notice).to_contain_text("has been used")
    expect(stranger.box).to_be_hidden()


def test_signing_in_as_someone_else_wipes_the_last_users_copy(stranger):
    def has_copy():
        read = "import('/static/store/copy.js').then((copy) => copy.readCopy('lender'))"
        return bool(stranger.page.evaluate(read))

    stranger.sign_in("lender")
    stranger.wait_until(has_copy)
    stranger.sign_in("borrower")
    stranger.wait_until(lambda: not has_copy())
    assert not has_copy()


def test_a_revoked_token_signs_out(stranger, server):
    stranger.sign_in("leaver")
    stranger.expected.append("401")
    server.command("token", "leaver", "--revoke")
    expect(stranger.notice).to_contain_text("sign-in has ended")
    assert stranger.page.evaluate("localStorage.length") == 0
