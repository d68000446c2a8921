import uuid

from playwright.sync_api import expect

from tests.web.browser.visitor import PHONE, Visitor

ANDROID = "Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile Safari/537.36"


def dialog(visitor, name):
    return visitor.page.get_by_role("dialog", name=name)


def take_link(visitor, title):
    visitor.answer(title)
    link = dialog(visitor, title).get_by_role("textbox", name="Link").input_value()
    visitor.answer("Close")
    return link


def test_someone_is_invited_joins_and_signs_out_a_lost_phone(browser, server, stranger):
    owner, name = stranger, f"<b>Sara</b> {uuid.uuid4().hex[:6]}"
    owner.sign_in("owner")
    owner.open_settings("Household")
    expect(dialog(owner, "Household")).to_contain_text("They see you as “owner”")
    invitation = take_link(owner, "Invite someone")
    expect(owner.button("Withdraw")).to_be_visible()

    with (
        Visitor(browser, server, **PHONE, user_agent=ANDROID) as phone,
        Visitor(browser, server) as laptop,
    ):
        phone.expected += ["409", "401"]
        phone.page.goto(invitation)
        joining = dialog(phone, "Join the household")
        joining.get_by_label("Your name").fill("Owner")
        phone.answer("Join")
        expect(joining.get_by_role("alert")).to_contain_text("already called")
        joining.get_by_label("Your name").fill(name)
        phone.answer("Join")
        expect(dialog(owner, "Household").get_by_text(name)).to_be_visible()
        expect(owner.button("Withdraw")).to_have_count(0)
        expect(phone.box).to_be_visible()
        assert "invite" not in phone.page.url

        laptop.page.goto(take_link(owner, f"Sign-in link for {name}"))
        laptop.open_settings("Household")
        expect(laptop.dialog).to_contain_text(f"Signed in as {name}")
        expect(laptop.dialog).to_contain_text("Each person sees")
        expect(laptop.button("Invite someone")).to_be_hidden()
        laptop.page.go_back()
        laptop.answer("Devices")
        laptop.answer("Sign out Chrome on Android")
        laptop.answer("Sign out")
        expect(laptop.button("Sign out Chrome on Android")).to_have_count(0)

        expect(phone.box).to_be_hidden()
        assert phone.page.evaluate("localStorage['tasktalk.session']") is None
