import pytest

from tasktalk.app import App
from tasktalk.errors import NotFound
from tasktalk.sessions import conversations
from tasktalk.sessions.conversations import standing_conversation
from tests.support.person import Person
from tests.support.scripted import YES, add, chat, complete, delete, outcomes, task


def history(script):
    return [content.parts[0].text for content in script.requests[-1].contents]


async def hears_up_to(ann, reply, words):
    await ann.app.router.cut_short(ann.id, ann.conversation_id, reply.reply.index(words))


async def test_the_brain_gets_the_last_ten_messages_and_the_kind_of_question(ann, script):
    replies = [await ann.say(f"chore {number}") for number in range(6)]
    await ann.say("chore 6")
    assert history(script)[::2] == [f"chore {number}" for number in range(1, 7)]
    assert history(script)[1::2] == [reply.reply for reply in replies[1:]]
    await ann.means(delete("chore 1"))
    await ann.means(YES)
    assert script.contexts[-1].state.awaiting == "confirmation"


async def test_a_question_is_stored_so_another_worker_can_take_the_answer(any_ann, script):
    await any_ann.has("milk")
    await any_ann.means(delete("milk"))
    async with App(any_ann.app.settings) as any_ann.app:
        await any_ann.means(YES)
        assert await any_ann.tasks() == {}


async def test_a_conversation_is_its_users_alone(ann, app):
    await ann.say("milk")
    bob = await Person.join(app)
    with pytest.raises(NotFound):
        await bob.say("eggs", conversation_id=ann.conversation_id)
    with pytest.raises(NotFound):
        await app.router.open_conversation(bob.id, ann.conversation_id, None)
    standing = [await standing_conversation(app.database, one.id, "x") for one in (ann, ann, bob)]
    assert standing[0] == standing[1] != standing[2]


async def test_after_a_long_silence_nothing_is_being_talked_about(ann, monkeypatch):
    await ann.means(add("report", list_name="work"))
    monkeypatch.setattr(conversations, "TOPIC_LIFE_SECS", -1)
    await ann.means(add("yoga"))
    assert (await ann.tasks())["yoga"].list == "To-do"


async def test_places_count_in_what_was_heard(ann, script):
    await ann.has("milk", "eggs", "bread")
    reply = await ann.means(task("read"), style="voice")
    await hears_up_to(ann, reply, "bread")
    await ann.means(complete("the last one"))
    assert await ann.open_titles() == ["milk", "bread"]
    assert "bread" not in history(script)[1]


async def test_a_yes_before_every_task_was_named_asks_again(ann):
    await ann.has("milk", "eggs")
    await hears_up_to(ann, await ann.means(delete("all"), style="voice"), "eggs")
    assert (await ann.means(YES)).awaiting == "confirmation"
    assert await ann.open_titles() == ["milk", "eggs"]
    await ann.means(YES)
    assert await ann.tasks() == {}


async def test_a_yes_once_every_task_was_named_goes_ahead(ann):
    await ann.has("milk")
    reply = await ann.means(delete("milk"), style="voice")
    await ann.app.router.cut_short(ann.id, ann.conversation_id, reply.reply.index("milk") + 4)
    assert outcomes(await ann.means(YES)) == ["task.deleted"]


async def test_cues_are_list_names_then_titles(ann, app):
    await ann.has("tahini", on="Shopping")
    await ann.means(delete("tahini"))
    cues = await app.router.cues(ann.id, ann.conversation_id)
    assert (cues.phrases, cues.awaiting) == (["To-do", "Shopping", "tahini"], "confirmation")


async def test_words_that_show_no_language_keep_the_conversations(ann):
    replies = [await ann.means(chat("greet"), language=one) for one in ("ur", None, "en")]
    assert [reply.language for reply in replies] == ["ur", "ur", "en"]
    assert replies[0].reply == replies[1].reply != replies[2].reply
