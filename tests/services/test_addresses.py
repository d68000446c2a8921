import pytest

from tasktalk.errors import Invalid
from tasktalk.services.outbound import outbound_guard
from tasktalk.services.outbound.networks import is_public
from tasktalk.services.outbound.outbound_guard import PrivateAddress
from tests.support.inbox import Inbox

PRIVATE = """0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::10.0.0.1
64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001:0:1::1"""


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture
def answers(monkeypatch):
    """What each look-up in turn finds."""
    answers = []

    async def resolve(_):
        return answers.pop(0)

    monkeypatch.setattr(outbound_guard, "resolve", resolve)
    return answers


def test_an_address_is_classed_however_it_is_written():
    assert [address for address in PRIVATE.split() if is_public(address)] == []
    assert all(map(is_public, ["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"]))


@pytest.mark.parametrize("url", ["", "ftp://a.test", "http://", "http://a.test:port", "a.test"])
async def test_only_a_web_address_passes(url):
    with pytest.raises(Invalid, match="http://"):
        await outbound_guard.check(url, allow_private=True)


async def test_one_private_answer_among_others_is_refused(answers):
    answers.append(["8.8.8.8", "10.0.0.1"])
    with pytest.raises(PrivateAddress):
        await outbound_guard.check("https://a.test", allow_private=False)


async def test_a_name_that_turns_private_after_its_check_is_not_connected_to(answers, inbox):
    answers += [["8.8.8.8"], ["127.0.0.1"]]
    await outbound_guard.check(url := f"http://a.test:{inbox.port}", allow_private=False)
    async with outbound_guard.http_client(allow_private=False) as client:
        with pytest.raises(PrivateAddress):
            await client.post(url, json={})
    assert inbox.messages == []


async def test_it_connects_to_the_address_that_it_checked(answers, inbox, monkeypatch):
    monkeypatch.setattr(outbound_guard, "is_public", lambda _: True)
    answers.append(["127.0.0.1"])
    async with outbound_guard.http_client(allow_private=False) as client:
        await client.post(f"http://a.test:{inbox.port}", json={"a": 1})
    assert (inbox.hosts, inbox.messages) == ([f"a.test:{inbox.port}"], [{"a": 1}])


async def test_no_redirect_is_followed_even_for_the_owner(inbox):
    inbox.statuses = [307]
    async with outbound_guard.http_client(allow_private=True) as client:
        assert (await client.post(inbox.url, json={})).status_code == 307
    assert len(inbox.messages) == 1
