from datetime import UTC, datetime, timedelta

import pytest

from tasktalk.services import news
from tasktalk.services.reminders import announced
from tasktalk.services.tasks import search
from tests.support.fake_telegram import ApiError
from tests.support.waiting import until


@pytest.fixture
async def ring(app, fake, person):
    app.jobs.start()
    person.now = datetime.now(UTC)

    async def ring(*titles, **fields):
        due = (person.now + timedelta(hours=1)).isoformat(timespec="seconds")
        tasks = await person.has(*titles, due=due, **fields)

        def tell(scope):
            rows = search.by_ids(scope, [task.id for task in tasks])
            news.tell(scope, news.News(results=[announced.result(scope, "reminder.due", rows)]))

        await person.write(tell)

    return ring


async def test_a_task_that_falls_due_rings_in_the_chat(app, fake, chat, person):
    app.jobs.start()
    person.now = datetime.now(UTC) - timedelta(minutes=1)
    soon = datetime.now(UTC) + timedelta(seconds=2)
    await person.has("Stretch", due=soon.isoformat(timespec="seconds"))
    [reminder] = await until(lambda: fake.sent)
    assert "Stretch" in reminder["text"]
    await chat.send(chat.pressing(reminder, "Done"))
    assert await person.open_titles() == []

    await chat.say("undo")
    assert await person.open_titles() == ["Stretch"]


async def test_each_button_acts_on_its_own_task(fake, chat, person, ring):
    await ring("Stretch", "Water the plants")
    [reminder] = await until(lambda: fake.sent)
    await chat.say("add milk")
    await chat.send(chat.pressing(reminder, "Water"))
    [snoozed] = await chat.send(chat.pressing(reminder, "Snooze"))

    tasks = await person.tasks()
    left = datetime.fromisoformat(tasks["Stretch"].due) - person.now
    assert tasks["Water the plants"].done
    assert timedelta(minutes=9) < left < timedelta(minutes=30)
    assert (snoozed["text"].startswith("Snoozed Stretch"), chat.buttons(reminder)) == (True, [])


async def test_done_pressed_twice_moves_a_repeat_on_once(fake, chat, person, ring):
    await ring("Pills", repeat="FREQ=DAILY")
    [reminder] = await until(lambda: fake.sent)
    first, second = chat.pressing(reminder, "Done"), chat.pressing(reminder, "Done")
    await chat.send(first)
    once = await person.tasks()
    fake.sent[0].update(first["message"])  # the phone has not seen the buttons go
    await chat.send(second)
    assert await person.tasks() == once
    assert fake.toasts == [None, "That task has changed since the reminder."]


async def test_a_reminder_is_sent_again_after_a_long_429(fake, chat, ring, monkeypatch):
    monkeypatch.setattr("tasktalk.channels.telegram.wire.LONGEST_WAIT_SECS", 0)
    fake.troubles["sendMessage"] = [ApiError(429, "Too Many Requests", retry_after=1)]
    await ring("Stretch")
    [reminder] = await until(lambda: fake.sent)
    assert "Stretch" in reminder["text"]


async def test_blocking_the_bot_unlinks_the_chat(app, fake, chat, ring):
    fake.blocked.add(chat.id)
    await ring("Stretch")

    async def is_unlinked():
        return await app.parts.links.user_at("telegram", str(chat.id)) is None

    await until(is_unlinked)
    assert fake.rejected == [403]
