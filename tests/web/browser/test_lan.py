"""`serve --lan`, in a Chromium that checks certificates as it always does."""

import os
import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.server import Server
from tests.web.browser.visitor import PHONE, Visitor

WHOLE_BROWSER = True
LOOK_INSTALLED = """const real = matchMedia;
window.matchMedia = (query) => real(query.includes("standalone") ? "all" : query);"""


class LanServer(Server):
    def __init__(self, folder):
        super().__init__(folder, "--lan", "--host", "127.0.0.1", TASKTALK_SPEECH="false")
        self.url = self.url.replace("http:", "https:")
        self.authority = folder / "data/lan/authority.pem"

    @property
    def verify(self):
        return not self.authority.exists() or ssl.create_default_context(cafile=self.authority)

    def printed_links(self):
        """The phone's, then this computer's."""
        return re.findall(r"https://\S+", self.log.read_text())[-2:]

    @contextmanager
    def stopped(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()


@pytest.fixture(scope="module")
def lan(tmp_path_factory):
    with LanServer(tmp_path_factory.mktemp("lan")) as server:
        yield server


@pytest.fixture
def phone(launch, lan, tmp_path):
    """It has installed the certificate."""
    if not shutil.which("certutil"):
        pytest.skip("certutil is not installed")
    (database := tmp_path / ".pki/nssdb").mkdir(parents=True)
    certutil = ["certutil", "-d", f"sql:{database}"]
    subprocess.run([*certutil, "-N", "--empty-password"], check=True)
    subprocess.run([*certutil, "-A", "-n", "home", "-t", "C,,", "-i", lan.authority], check=True)
    with (
        launch(env=os.environ | {"HOME": str(tmp_path)}) as browser,
        Visitor(browser, lan, **PHONE, service_workers="allow") as visitor,
    ):
        yield visitor


def test_a_device_that_does_not_trust_the_certificate_is_shown_how(browser, lan):
    with Visitor(browser, lan, service_workers="allow") as visitor:
        visitor.expected.append("SSL certificate error")
        page = visitor.page
        with pytest.raises(Exception, match="ERR_CERT_AUTHORITY_INVALID"):
            page.goto(lan.printed_links()[1])
        page.locator("#details-button").click()
        page.locator("#proceed-link").click()

        visitor.button("Not now").click()
        expect(visitor.button("Show me how")).to_have_count(0)
        visitor.open_settings("Devices")
        expect(page.get_by_text("can’t open TaskTalk offline")).to_be_visible()
        visitor.button("Trust the certificate").click()
        guide = page.get_by_role("dialog", name="Trust this TaskTalk")
        guide.get_by_label("Steps for").select_option("iPhone or iPad")
        expect(guide).to_contain_text("Certificate Trust Settings")
        assert f"\n  {guide.locator('code').inner_text()}\n" in lan.log.read_text()
        with page.expect_download() as download:
            visitor.button("Download certificate").click()
        assert ssl.DER_cert_to_PEM_cert(download.value.path().read_bytes()) in (
            lan.authority.read_text()
        )


def test_lists_open_offline_and_changes_are_sent_once_on_return(phone, lan):
    phone.expected.append("net::ERR_")
    page = phone.page
    page.goto(lan.printed_links()[0])
    expect(phone.box).to_be_visible()
    phone.add_task("milk")
    phone.add_task("rice")
    page.get_by_role("navigation", name="Tabs").get_by_role("link", name="To-do").click()
    expect(phone.checkbox("rice")).to_be_visible()
    phone.wait_until(lambda: page.evaluate("navigator.serviceWorker.controller !== null"))
    expect(phone.button("Show me how")).to_have_count(0)

    with lan.stopped():
        expect(page.get_by_text("Offline.")).to_be_visible()
        phone.tick("milk")
        for title in ("eggs", "tea"):
            page.get_by_role("textbox", name="Add a task").fill(title)
            page.keyboard.press("Enter")
        phone.tick("tea")
        page.reload()
        expect(page.get_by_text("4 changes waiting")).to_be_visible()
        expect(phone.checkbox("rice")).to_be_visible()
        expect(phone.checkbox("eggs")).to_be_visible()
    page.evaluate("dispatchEvent(new Event('online'))")  # as a phone does on finding its Wi-Fi

    phone.wait_until(lambda: phone.stored().get("tea", {}).get("done"))
    assert phone.titles() == ["rice", "eggs"]
    assert phone.stored()["milk"]["done"]
    expect(phone.checkbox("eggs")).to_have_count(1)
    expect(page.get_by_text("Offline.")).to_have_count(0)
    cached = """async () => (await (await caches.open((await caches.keys())[0])).keys())
        .map((request) => request.url)"""
    assert not [url for url in page.evaluate(cached) if "/api/" in url]


def test_an_installed_app_signs_in_by_a_pasted_link(phone, lan):
    phone.page.add_init_script(LOOK_INSTALLED)
    phone.page.goto(lan.url)
    box = phone.page.get_by_label("Sign-in link")
    box.fill("hello")
    box.press("Enter")
    expect(phone.page.get_by_text("That is not a sign-in link")).to_be_visible()
    box.fill(lan.quick_link("ann"))
    box.press("Enter")
    expect(phone.box).to_be_visible()
