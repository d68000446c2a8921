from datetime import timedelta

import pytest

from tasktalk.services.tasks import search
from tasktalk.sessions import state
from tests.support.scripted import (
    NO,
    UNDO,
    YES,
    add,
    answer,
    complete,
    delete,
    outcomes,
    titles,
    update,
    whole_list,
)

ALL = ["milk", "eggs", "candles"]


@pytest.fixture(autouse=True)
async def three_tasks(ann):
    await ann.has(*ALL)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (delete("milk"), ["milk"]),
        (whole_list("clear", list_name="to do"), ALL),
        (complete("all"), ALL),
        (update("everything", when="tomorrow"), ALL),
        (complete("milk", unsure=True), ["milk"]),
    ],
)
async def test_it_asks_first_names_the_tasks_and_acts_once_on_yes(ann, call, named):
    before = await ann.tasks()
    reply = await ann.means(call)
    assert (reply.awaiting, await ann.tasks()) == ("confirmation", before)
    assert all(title in reply.reply for title in named)
    await ann.means(YES)
    after = await ann.tasks()
    assert [title for title in before if before[title] != after.get(title)] == named
    assert outcomes(await ann.means(YES)) == ["confirmation.nothing_asked"]


@pytest.mark.parametrize(("call", "added"), [(NO, []), (add("jam"), ["jam"])])
async def test_no_or_another_request_drops_the_question(ann, call, added):
    await ann.means(delete("milk"))
    assert (await ann.means(call)).awaiting is None
    await ann.means(YES)
    assert await ann.open_titles() == ALL + added


async def test_yes_but_keep(ann):
    await ann.means(delete("all"))
    assert not (await ann.means(answer("yes", keep=["the giraffe"]))).wrote
    await ann.means(answer("yes", keep=["the milk"]))
    assert await ann.open_titles() == ["milk"]


async def test_no_the_other_one(ann):
    await ann.means(delete("milk"))
    reply = await ann.means(answer("correct", words=["the candles"]))
    assert (reply.awaiting, titles(reply), reply.wrote) == ("confirmation", ["candles"], False)
    await ann.means(YES)
    assert await ann.open_titles() == ["milk", "eggs"]


async def test_the_question_can_be_turned_off_for_single_deletes_only(ann):
    await ann.means(answer("dont_ask"))
    assert outcomes(await ann.means(delete("milk"))) == ["task.deleted"]
    assert (await ann.means(delete("all"))).awaiting == "confirmation"
    await ann.means(answer("ask_first"))
    assert (await ann.means(delete("eggs"))).awaiting == "confirmation"


async def test_a_yes_counts_only_later_in_the_same_conversation(ann):
    asked = await ann.means(delete("milk"), YES)
    await ann.means(YES, conversation_id=None)
    earlier = ann.now - timedelta(seconds=1)
    await ann.means(YES, conversation_id=asked.conversation_id, sent_at=earlier)
    assert await ann.open_titles() == ALL
    assert outcomes(await ann.means(YES)) == ["task.deleted"]


async def test_a_yes_that_arrived_before_the_question_confirms_nothing(ann, app, script):
    ann.conversation_id = await app.router.open_conversation(ann.id, None, None)
    early = await app.router.understand(ann.utterance(script.teach(YES), sent_at=None))
    await ann.means(delete("milk"), sent_at=None)
    assert (await early.commit()).awaiting == "confirmation"
    assert await ann.open_titles() == ALL


async def test_a_question_expires_by_the_servers_clock(ann, monkeypatch):
    await ann.means(delete("milk"))
    assert (await ann.means(YES, sent_at=ann.now + timedelta(days=1))).wrote
    monkeypatch.setattr(state, "QUESTION_LIFE_SECS", -1)
    await ann.means(delete("eggs"))
    assert outcomes(await ann.means(YES)) == ["confirmation.nothing_asked"]


@pytest.mark.parametrize("calls", [[delete("milk", "eggs")], [delete("milk"), delete("eggs")]])
async def test_if_a_named_task_has_changed_yes_writes_nothing_and_asks_again(ann, calls):
    await ann.means(*calls)
    await ann.edits("eggs", priority="high")
    reply = await ann.means(YES)
    assert outcomes(reply)[0] == "confirmation.changed_since"
    assert (reply.awaiting, await ann.open_titles()) == ("confirmation", ALL)
    await ann.means(YES)
    assert await ann.open_titles() == ["candles"]


async def test_yes_spares_a_task_added_after_the_question(ann):
    await ann.means(delete("all"))
    await ann.has("jam")
    await ann.means(YES)
    assert await ann.open_titles() == ["jam"]


@pytest.mark.parametrize("words", ["the second one", "dad", "work", "friday"])
async def test_several_matches_ask_which(ann, words):
    await ann.has("call mum", due="2028-06-08")
    await ann.has("call dad", on="Work", due="2028-06-09")
    reply = await ann.means(complete("call"))
    assert (reply.awaiting, reply.wrote) == ("choice", False)
    await ann.means(answer("answer", words=[words]))
    assert await ann.open_titles() == ["call mum", *ALL]


async def test_a_choice_is_no_consent_and_a_second_question_waits_its_turn(ann):
    await ann.has("call mum", "call dad")
    assert (await ann.means(delete("call"), delete("milk"))).awaiting == "choice"
    reply = await ann.means(answer("answer", words=["dad"]))
    assert (titles(reply), reply.wrote) == (["call dad", "milk"], False)
    await ann.means(YES)
    assert await ann.open_titles() == ["eggs", "candles", "call mum"]


async def test_undo_names_what_it_leaves_alone(ann):
    eggs = (await ann.tasks())["eggs"]

    def unrecorded(scope):
        scope.journal.update(search.get(scope, eggs.id), undoable=False, notes="free range")

    await ann.write(unrecorded)
    reply = await ann.means(UNDO)
    assert reply.results[-1] == {"outcome": "confirmation.undo_left_alone", "words": ["eggs"]}
    assert await ann.open_titles() == ["eggs"]
    assert outcomes(await ann.means(UNDO)) == ["confirmation.nothing_to_undo"]
