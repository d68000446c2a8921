import pytest

from tasktalk.protocol import Utterance
from tasktalk.web import conversations
from tests.support.api import client_for


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(conversations, "PAGE_SIZE", 2)


async def say(api, message, conversation_id=None):
    body = {"message": message, "conversation_id": conversation_id}
    return (await api.post("chat", json=body)).json()["conversation_id"]


async def pages(api, route, entries, field):
    found, cursor = [], ""
    while cursor is not None:
        page = (await api.get(route, params={"cursor": cursor})).json()
        found.append([entry[field] for entry in page[entries]])
        cursor = page["next"]
    return found


async def test_conversations_and_their_exchanges_come_in_pages_the_latest_first(any_app):
    api = await client_for(any_app)
    first = await say(api, "add milk")
    await say(api, "add tea")
    await say(api, "add jam")
    await say(api, "add eggs", first)
    await say(api, "add rice", first)
    await any_app.router.open_conversation("ann", None, None)

    titles = await pages(api, "conversations", "conversations", "title")
    assert titles == [["add milk", "add jam"], ["add tea"]]
    messages = await pages(api, f"conversations/{first}", "exchanges", "message")
    assert messages == [["add eggs", "add rice"], ["add milk"]]


async def test_a_conversation_tells_how_to_show_it_and_its_open_question(app):
    api = await client_for(app)
    key = await say(api, "add milk")
    spoken = Utterance(user_id="ann", text="milk delete kar do", style="voice", conversation_id=key)
    reply = await app.router.respond(spoken)

    page = (await api.get(f"conversations/{key}")).json()
    shown = [(one["language"], one["style"]) for one in page["exchanges"]]
    assert shown == [("en", "text"), ("roman_ur", "voice")]
    assert (page["awaiting"], page["results"]) == ("confirmation", reply.results)


async def test_another_users_conversations_are_out_of_sight(app):
    key = await say(await client_for(app), "add milk")
    other = await client_for(app, "bob")
    assert (await other.get("conversations")).json()["conversations"] == []
    assert (await other.get(f"conversations/{key}")).status_code == 404


async def test_bad_input_is_refused(app):
    api = await client_for(app)
    for route in ("conversations?cursor=x", "conversations/a?cursor=-1", "conversations/%00"):
        assert (await api.get(route)).status_code == 422
