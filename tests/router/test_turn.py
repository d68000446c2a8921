import asyncio

import pytest
from sqlmodel import SQLModel

from tasktalk.errors import Invalid
from tasktalk.expertise.lists import ListExpert
from tasktalk.router import agent_run
from tasktalk.sessions.conversations import Conversation
from tests.support.scripted import (
    UNDO,
    YES,
    add,
    answer,
    chat,
    complete,
    delete,
    outcomes,
    task,
    titles,
    whole_list,
)


async def stored(app):
    tables = SQLModel.metadata.tables.items()
    return await app.database.read(
        lambda session: {name: session.execute(table.select()).all() for name, table in tables}
    )


def fail(*_):
    raise RuntimeError("secret detail")


async def test_calls_run_in_order_after_one_model_call_and_undo_as_one(any_ann, script):
    calls = add("milk", "eggs", list_name="shopping"), complete("milk"), task("read")
    reply = await any_ann.means(*calls, explain=True)
    assert outcomes(reply) == ["task.added", "task.completed", "task.listed"]
    assert titles(reply) == ["milk", "eggs", "milk", "eggs"]
    assert (len(script.requests), reply.trace.model_calls, reply.wrote) == (1, 1, True)
    assert {stage.name for stage in reply.trace.stages} >= {"understood", "resolved", "applied"}
    await any_ann.means(UNDO)
    assert (await any_ann.tasks(), await any_ann.lists()) == ({}, ["To-do"])


async def test_an_expert_that_raises_rolls_the_whole_turn_back(any_ann, monkeypatch):
    monkeypatch.setattr(ListExpert, "act", fail)
    reply = await any_ann.means(add("milk", list_name="shopping"), whole_list("read"))
    assert (outcomes(reply), reply.wrote) == (["chat.failed"], False)
    assert "secret" not in reply.reply and "Error" not in reply.reply
    assert (await any_ann.tasks(), await any_ann.lists()) == ({}, ["To-do"])


async def test_no_task_is_stored_without_its_history_and_receipt(any_ann, monkeypatch):
    before = await stored(any_ann.app)
    monkeypatch.setattr(Conversation, "record", fail)
    with pytest.raises(RuntimeError):
        await any_ann.say("milk", request_id="one")
    assert await stored(any_ann.app) == before


async def test_a_brain_that_fails_or_makes_a_bad_call_gets_a_kind_reply(ann, script):
    assert outcomes(await ann.means(add("milk"), task("explode"))) == ["chat.failed"]
    script.error = RuntimeError("secret detail")
    assert outcomes(await ann.say("milk")) == ["chat.failed"]
    assert await ann.tasks() == {}


async def test_past_ten_calls_the_reply_names_what_was_not_done(ann):
    reply = await ann.means(*(add(f"chore {number}") for number in range(12)))
    assert await ann.open_titles() == [f"chore {number}" for number in range(10)]
    left = {"outcome": "chat.too_many_requests", "words": ["chore 10", "chore 11"]}
    assert reply.results[-1] == left
    assert "chore 11" in reply.reply


async def test_a_brain_past_the_time_limit_writes_nothing(ann, script, monkeypatch):
    monkeypatch.setattr(agent_run, "TURN_LIMIT_SECS", 0.01)
    gate = script.hold()
    assert outcomes(await ann.say("milk")) == ["chat.too_slow"]
    gate.set()
    assert await ann.tasks() == {}


async def test_calls_past_the_time_limit_are_named_and_left(ann, monkeypatch):
    monkeypatch.setattr(agent_run, "TURN_LIMIT_SECS", -1)
    reply = await ann.means(add("milk"))
    assert reply.results == [{"outcome": "chat.out_of_time", "words": ["milk"]}]
    assert await ann.tasks() == {}


async def test_understanding_writes_nothing_and_may_be_discarded(ann, app):
    before = await stored(app)
    draft = await app.router.understand(ann.utterance("milk", request_id="one"))
    assert await stored(app) == before
    draft.discard()
    await asyncio.wait([draft.task])
    assert await stored(app) == before


async def test_the_gist_tells_whether_more_words_may_come(ann, app, script):
    gists = {"whole": add("milk"), "partial": add(), "stop": chat("stop"), "other": chat("greet")}
    for gist, call in gists.items():
        draft = await app.router.understand(ann.utterance(script.teach(call)))
        draft.discard()
        assert draft.gist == gist


async def test_cancelling_the_caller_does_not_stop_acting(ann, app):
    draft = await app.router.understand(ann.utterance("milk"))
    caller = asyncio.create_task(draft.commit())
    await asyncio.sleep(0)
    caller.cancel()
    draft.discard()
    await asyncio.wait([draft.task])
    assert caller.cancelled()
    assert await ann.open_titles() == ["milk"]


async def test_turns_at_once_act_one_at_a_time(any_ann):
    replies = await asyncio.gather(*(any_ann.say("milk") for _ in range(4)))
    assert sorted(outcomes(one)[0] for one in replies) == [
        "task.added",
        *["task.already_there"] * 3,
    ]


async def test_an_amended_message_takes_its_first_version_back(ann, script):
    await ann.say("call")
    await ann.say("call mum", amends=True)
    assert await ann.open_titles() == ["call mum"]
    assert len(script.requests[-1].contents) == 1
    assert [row.message for row in (await stored(ann.app))["exchanges"]] == ["call mum"]


async def test_an_amended_undo_goes_back_only_once(ann):
    await ann.say("milk")
    await ann.means(add("report", list_name="work"))
    await ann.means(UNDO)
    await ann.means(UNDO, amends=True)
    assert await ann.open_titles() == ["milk"]
    await ann.means(add("undo the bolts", list_name="to do"), amends=True)
    assert await ann.open_titles() == ["milk", "report", "undo the bolts"]


async def test_an_amended_message_leaves_the_question_before_deletes_on(ann):
    await ann.has("milk")
    await ann.means(answer("dont_ask"))
    await ann.means(chat("negated"), amends=True)
    assert outcomes(await ann.means(delete("milk"))) == ["task.confirm_delete"]


async def test_an_amended_yes_answers_the_same_question(ann):
    await ann.has("milk", "eggs")
    await ann.means(delete("all"))
    await ann.means(YES)
    reply = await ann.means(answer("yes", keep=["milk"]), amends=True)
    assert (await ann.open_titles(), reply.awaiting) == (["milk"], None)


async def test_repeating_an_apology_does_not_make_an_unheard_question_heard(ann):
    await ann.has("milk")
    await ann.means(delete("milk"))
    await ann.app.router.cut_short(ann.id, ann.conversation_id, 0)
    await ann.say("mumble", doubtful=True)
    assert outcomes(await ann.means(chat("again"))) == ["chat.unclear"]
    assert outcomes(await ann.means(YES)) == ["task.confirm_delete"]
    assert await ann.open_titles() == ["milk"]


async def test_doubtful_words_reach_no_brain_and_leave_the_question_open(ann, script):
    await ann.has("milk")
    await ann.means(delete("milk"))
    reply = await ann.means(YES, doubtful=True)
    assert (outcomes(reply), reply.awaiting) == (["chat.unclear"], "confirmation")
    assert (len(script.requests), await ann.open_titles()) == (1, ["milk"])


async def test_every_channel_has_its_input_checked(ann):
    for text, fields in (("x" * 4001, {}), ("a\0", {}), ("milk", {"timezone": "Mars/Base"})):
        with pytest.raises(Invalid):
            await ann.say(text, **fields)
