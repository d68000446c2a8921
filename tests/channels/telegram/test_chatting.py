import asyncio
from datetime import UTC, datetime

from tasktalk.errors import Unavailable
from tests.support.fake_telegram import ApiError
from tests.support.waiting import until


async def test_a_chat_is_linked_once_by_a_code_and_can_be_unlinked(stranger, person, new_code):
    assert "private assistant" in (await stranger.say("add milk"))["text"]
    code = await new_code()
    assert "is linked" in (await stranger.say(f"/start {code}"))["text"]
    await stranger.say("add eggs")
    assert "no longer linked" in (await stranger.say("/unlink"))["text"]
    assert "has been used" in (await stranger.say(code))["text"]
    assert "private assistant" in (await stranger.say("add jam"))["text"]
    assert [title.lower() for title in await person.open_titles()] == ["eggs"]


async def test_a_group_is_left_and_cannot_use_a_code(fake, stranger, new_code):
    code = await new_code()
    [refusal] = await stranger.send(fake.message(-5, "group", text=f"/link {code}"))
    assert ("private chats" in refusal["text"], fake.left) == (True, [-5])
    assert "is linked" in (await stranger.say(f"/link {code.lower()}"))["text"]


async def test_messages_apply_in_order_once_and_by_the_time_they_were_sent(chat, person):
    then = int(datetime(2031, 3, 4, 12, tzinfo=UTC).timestamp())
    await person.has("Plants")  # which sets the timezone
    first = chat.typed("remind me to pay rent tomorrow", date=then)
    replies = await chat.send(first, chat.typed("make it high priority"), first)

    rent, *others = [task for task in (await person.tasks()).values() if task.title != "Plants"]
    assert (rent.due, rent.priority, others) == ("2031-03-05", "high", [])
    assert replies[0]["text"] == replies[2]["text"]


async def test_an_update_outlasts_a_stop_between_its_turn_and_its_reply(app, fake, chat, person):
    fake.troubles["sendMessage"] = [ApiError(429, "Too Many Requests", retry_after=1)]
    fake.push(chat.typed("add milk"))
    await until(lambda: fake.rejected)
    for task in app.channels._running:
        task.cancel()
    await asyncio.wait(app.channels._running)
    assert (len(fake.unconfirmed), fake.sent) == (1, [])

    app.channels.start()
    await until(lambda: not fake.unconfirmed)
    assert (len(fake.sent), len(await person.open_titles())) == (1, 1)


async def test_a_message_waits_out_an_outage_of_the_database(app, chat, person, monkeypatch):
    monkeypatch.setattr("tasktalk.channels.telegram.chats.OUTAGE_PAUSE_SECS", 0)
    respond, outages = app.router.respond, [Unavailable("away")] * 2

    async def shaky(utterance):
        if outages:
            raise outages.pop()
        return await respond(utterance)

    monkeypatch.setattr(app.router, "respond", shaky)
    await chat.say("add milk")
    assert (outages, len(await person.open_titles())) == ([], 1)


async def test_a_reply_waits_as_long_as_a_429_asks_and_survives_a_fault(fake, chat):
    too_fast = ApiError(429, "Too Many Requests", retry_after=1)
    fake.troubles["sendMessage"] = [too_fast, ApiError(502, "Bad Gateway")]
    assert "milk" in (await chat.say("add milk"))["text"].lower()
    assert fake.rejected == [429, 502]


async def test_only_the_open_questions_button_answers_it(fake, chat, person):
    await person.has("Milk", "Eggs")
    old_yes = chat.pressing(old := await chat.say("delete milk"), "Yes")
    await chat.say("no")
    asked = await chat.say("delete eggs")
    assert await chat.send(old_yes) == []
    assert (fake.toasts, chat.buttons(old)) == (["That question is no longer open."], [])
    assert len(await person.open_titles()) == 2

    await chat.send(chat.pressing(asked, "Yes"))
    assert (await person.open_titles(), chat.buttons(asked)) == (["Milk"], [])


async def test_a_choice_is_made_by_its_button(chat, person):
    await person.has("Call the dentist", "Pay the dentist")
    asked = await chat.say("mark the dentist as done")
    await chat.send(chat.pressing(asked, "Pay"))
    assert await person.open_titles() == ["Call the dentist"]


async def test_buttons_speak_the_chats_language(chat, person):
    await person.has("doodh")
    asked = await chat.say("doodh delete kar do")
    await chat.send(chat.pressing(asked, "Haan"))
    assert await person.open_titles() == []


async def test_a_button_does_nothing_once_the_chat_is_unlinked(chat, person):
    await person.has("Milk")
    yes = chat.pressing(await chat.say("delete milk"), "Yes")
    await chat.say("/unlink")
    assert (await chat.send(yes), await person.open_titles()) == ([], ["Milk"])


async def test_a_title_that_looks_like_markup_stays_text(chat, person):
    title = "<b>a</b> & **b** _c_ [d](e) | \\ 🥛"
    await person.has(title)
    assert title in (await chat.say("what's on my to-do list"))["text"]


async def test_what_cannot_be_taken_is_refused_with_its_cause(fake, chat):
    photo = {"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}
    replies = await chat.send(fake.message(chat.id, photo=[photo]), chat.typed("a" * 4096))
    assert "only text and voice" in replies[0]["text"]
    assert "4,000" in replies[1]["text"]


async def test_a_refusal_is_in_the_language_of_the_message_or_else_of_the_chat(chat):
    assert "4,000 حروف" in (await chat.say("دودھ لکھ دو " * 340))["text"]
    await chat.say("shopping list mein doodh daal do")
    assert "code ghalat hai" in (await chat.say("/link AAAA-BBBB-CCCC"))["text"]
