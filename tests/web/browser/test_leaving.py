import uuid

from playwright.sync_api import expect

from tests.web.browser.visitor import Visitor


def test_one_deletes_ones_own_account(visitor):
    visitor.expected += ["401"]
    visitor.open_settings("You")
    visitor.button("Delete my account").click()
    visitor.answer("Delete for good")
    expect(visitor.box).to_be_hidden()
    assert visitor.page.evaluate("localStorage['tasktalk.session']") is None


def test_the_owner_removes_a_member(browser, server, stranger):
    owner, name = stranger, uuid.uuid4().hex
    with Visitor(browser, server) as member:
        member.expected += ["401"]
        member.sign_in(name)
        owner.sign_in("owner")
        owner.open_settings("Household")
        owner.button(f"Remove {name}").click()
        owner.answer("Delete their account")
        expect(owner.button(f"Remove {name}")).to_have_count(0)
        expect(member.box).to_be_hidden()
