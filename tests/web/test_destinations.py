import logging

import pytest

from tasktalk.errors import Invalid
from tasktalk.services import news
from tasktalk.services.destinations import apprise_sender, is_reachable
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.destinations.apprise_sender import check_members_address
from tasktalk.services.destinations.delivery import Delivery
from tasktalk.services.jobs import lookup
from tasktalk.services.news import News
from tasktalk.services.reminders import announced
from tasktalk.services.tasks import search
from tasktalk.services.vault import Vault
from tasktalk.settings import OWNER, Settings
from tests.support.api import client_for
from tests.support.inbox import Inbox
from tests.support.person import Person
from tests.support.waiting import until

TEST = News(results=[{"outcome": "destination.test"}])


@pytest.fixture(autouse=True)
def _compile_apprise_once(monkeypatch, tmp_path_factory):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture
async def owner(app):
    app.jobs.start()
    return await Person.join(app, OWNER)


@pytest.fixture
async def api(app, owner):
    async with await client_for(app, OWNER) as client:
        yield client


async def add(person, address, vault=None):
    sealed = (vault or person.app.vault).seal(address)
    return (
        await person.write(lambda scope: destination_store.add(scope, "apprise", "ntfy", sealed))
    ).id


async def failure_of_test(api, destination_id):
    return (await api.post(f"destinations/{destination_id}/test")).json()["failure"]


async def test_an_address_is_added_tried_and_removed_and_never_seen(
    api, owner, inbox, tmp_path, caplog, capfd
):
    caplog.set_level(logging.DEBUG, "apprise")
    added = await api.post("destinations", json={"address": inbox.address})
    assert (added.status_code, added.json()["name"]) == (201, "ntfy")
    assert await owner.write(is_reachable)
    assert await failure_of_test(api, added.json()["id"]) is None
    assert inbox.messages[0]["topic"] == "secret-topic"
    assert "icon" not in inbox.header_names

    listed = await api.get("destinations")
    assert listed.json()["destinations"][0]["tried_at"]
    assert "secret-topic" not in "".join(
        [added.text, listed.text, caplog.text, *capfd.readouterr()]
    )
    assert not [path for path in tmp_path.iterdir() if b"secret-topic" in path.read_bytes()]
    await api.delete(f"destinations/{added.json()['id']}")
    assert not await owner.write(is_reachable)


@pytest.mark.parametrize("address", ["nothing://hush", "ntfy://hush \n two", "hush" * 501])
async def test_a_bad_address_is_refused_without_being_quoted(api, address):
    answer = await api.post("destinations", json={"address": address})
    assert answer.status_code == 422
    assert "hush" not in answer.text


async def test_news_arrives_as_plain_text_after_a_failure(owner, inbox, monkeypatch):
    monkeypatch.setattr(Delivery, "first_retry_secs", 0)
    inbox.statuses = [503]
    await add(owner, inbox.address)
    title = r"buy **2** <b>pens</b> & ink_jet\a"
    [task] = await owner.has(title)
    added = await owner.read(
        lambda s: announced.result(s, "reminder.due", [search.get(s, task.id)])
    )
    await owner.write(lambda scope: news.tell(scope, News(results=[added])))

    await until(
        lambda: owner.write(lambda scope: not lookup.count_open(scope, [destination_store.JOB]))
    )
    assert [message["message"] for message in inbox.messages] == [f"Reminder: {title}."] * 2
    assert await owner.write(lambda scope: destination_store.rows(scope)[0].failure) is None


async def test_a_stuck_service_holds_up_no_other(owner, inbox):
    with Inbox() as stuck:
        stuck.answering.clear()
        await add(owner, stuck.address)
        for _ in range(2 * apprise_sender.MAX_PROCESSES):
            await owner.write(lambda scope: news.tell(scope, TEST))
        await until(lambda: stuck.messages)
        await add(owner, inbox.address)
        await owner.write(lambda scope: news.tell(scope, TEST))
        await until(lambda: inbox.messages)
        assert len(stuck.messages) == 1


async def test_a_slow_service_is_given_up_on(api, owner, inbox, monkeypatch):
    monkeypatch.setattr(apprise_sender, "TIMEOUT_SECS", 0.1)
    inbox.answering.clear()
    assert "too long" in await failure_of_test(api, await add(owner, inbox.address))


async def test_a_redirect_is_not_followed_even_if_the_address_asks(api, owner, inbox):
    inbox.statuses = [307]
    destination_id = await add(owner, f"{inbox.address}&redirect=yes")
    assert "turned it down" in await failure_of_test(api, destination_id)
    assert len(inbox.messages) == 1


async def test_a_members_address_is_checked_as_it_is_connected_to(app, api, inbox):
    destination_id = await add(await Person.join(app, "ann"), inbox.address)
    async with await client_for(app, "ann") as anns:
        assert "only the owner" in await failure_of_test(anns, destination_id)
        assert (await anns.post("destinations", json={"address": inbox.address})).status_code == 422
    assert inbox.messages == []
    assert (await api.post(f"destinations/{destination_id}/test")).status_code == 404


@pytest.mark.parametrize(
    "address",
    [
        "dbus://",
        "ntfy://localhost/topic",
        "ntfy://[::ffff:10.0.0.1]/topic",
        "ntfy://topic?attach=notes.txt",
        "tgram://1:a/2?silent=yes;template=notes.txt",
        "mailtos://a:b@mail.test?%70gpkey=notes.txt",
        "ntfy://topic?redirect=yes",
    ],
)
def test_what_a_members_address_may_not_do(address):
    check_members_address("mailtos://a:b@mail.test?to=c@mail.test&smtp=smtp.test")
    check_members_address("tgram://123456:abc/789")
    with pytest.raises(Invalid):
        check_members_address(address)


async def test_after_a_change_of_secret_it_asks_for_the_address_again(api, owner, inbox, tmp_path):
    assert Vault(Settings(data_dir=tmp_path)).open(owner.app.vault.seal("same")) == "same"
    earlier = Vault(Settings(data_dir=tmp_path, encryption_secret="s" * 32))
    assert "Enter it again" in await failure_of_test(api, await add(owner, inbox.address, earlier))


async def test_the_limits_are_told_and_removing_drops_what_waits(any_person, monkeypatch):
    monkeypatch.setattr(destination_store, "MAX_WAITING", 4)
    ids = [await add(any_person, "unsent") for _ in range(destination_store.MAX_DESTINATIONS)]
    with pytest.raises(Invalid, match="5 destinations"):
        await add(any_person, "unsent")
    await any_person.write(lambda scope: news.tell(scope, TEST))
    last = await any_person.write(lambda scope: destination_store.remove(scope, ids[-1]))
    assert "Too many" in last.failure
    await any_person.write(lambda scope: destination_store.remove(scope, ids[0]))
    assert (
        await any_person.write(lambda scope: lookup.count_open(scope, [destination_store.JOB])) == 3
    )
