from playwright.sync_api import expect

from tests.support.fake_telegram import TOKEN, FakeTelegram
from tests.support.server import Server
from tests.web.browser.visitor import Visitor


def test_a_telegram_chat_is_linked_and_unlinked_in_settings(browser, tmp_path):
    settings = {"TASKTALK_SPEECH": "false", "TASKTALK_TELEGRAM_TOKEN": TOKEN}
    with (
        FakeTelegram() as fake,
        Server(tmp_path, TASKTALK_TELEGRAM_URL=fake.url, **settings) as server,
        Visitor(browser, server) as visitor,
    ):
        visitor.sign_in("ann")
        section = visitor.page.get_by_role("region", name="Chat apps")
        visitor.open_settings("Notifications")
        visitor.button("Get a link code").click()
        code = section.locator("code")
        fake.push(fake.message(7, text=code.inner_text()))
        expect(code).to_have_count(0)

        visitor.answer("Unlink Telegram")
        visitor.answer("Unlink")
        expect(section.get_by_role("listitem")).to_have_count(0)
    assert TOKEN not in server.log.read_text()
