"""Setting reminders and answering them in words, on the embedded brain."""

import pytest

from tasktalk.sessions.conversations import Conversation
from tasktalk.sessions.state import Question
from tests.support.scripted import YES, add, answer, complete, outcomes, update

NOON = "2028-06-07T12:00"


@pytest.fixture
async def person(person):
    person.app.jobs.start()
    return person


@pytest.mark.parametrize("words", ["done", "ho gaya", "ہو گیا"])
async def test_done_means_what_rang_and_not_what_was_talked_about(person, clock, words):
    await person.has("bank", due=NOON)
    clock.set("2028-06-07T11:59", person)
    await person.say("add milk")
    await clock.ring(NOON, person)
    await person.say(words)
    assert await person.open_titles() == ["milk"]


@pytest.mark.parametrize(
    ("words", "until"),
    [
        ("snooze", "06-07 12:10"),
        ("snooze 20 minutes", "06-07 12:20"),
        ("snooze for 5", "06-07 12:05"),
        ("snooze until 6", "06-07 18:00"),
        ("15 minute snooze karo", "06-07 12:15"),
        ("بیس منٹ بعد پھر یاد دلانا", "06-07 12:20"),
    ],
)
async def test_a_snooze_in_a_new_conversation(person, clock, words, until):
    await person.has("bank", due=NOON)
    await clock.ring(NOON, person)
    assert outcomes(await person.say(words))[0] == "task.snoozed"
    assert await clock.alarms(person) == [until]


async def test_a_reminder_does_not_change_which_list_is_being_added_to(person, clock):
    await person.has("bank", due=NOON)
    clock.set("2028-06-07T11:59", person)
    await person.say("add a tent to my camping list")
    await clock.ring(NOON, person)
    await person.say("add stove")
    assert (await person.tasks())["stove"].list == "Camping"


async def test_a_snooze_leaves_a_series_alone_and_done_skips_nothing(person, clock):
    await person.has("pills", due=NOON, repeat="FREQ=DAILY")
    await clock.ring(NOON, person)
    assert "until today at 12:10 PM" in (await person.say("snooze 10 minutes")).reply
    await clock.ring("2028-06-07T12:10", person)
    await person.say("done")
    assert (await person.tasks())["pills"].due == "2028-06-08T12:00:00+01:00"
    assert await clock.alarms(person) == ["06-08 12:00"]


async def test_done_is_for_the_occurrence_that_rang_ahead(person, clock):
    await person.has("gym", due=NOON, repeat="FREQ=DAILY", lead_minutes=60)
    await clock.ring("2028-06-07T11:00", person)
    reply = await clock.ring("2028-06-08T11:00", person)
    assert reply.reply == "Coming up: **gym** (today at 12 PM, every day)."
    await person.say("done")
    assert (await person.tasks())["gym"].due == "2028-06-09T12:00:00+01:00"


async def test_a_daily_task_done_on_its_day_skips_nothing_though_the_next_has_rung(person, clock):
    await person.has("hens", due="2028-06-08", repeat="FREQ=DAILY", lead_minutes=1440)
    clock.set("2028-06-08T10:00", person)
    await person.say("mark hens as done")
    assert (await person.tasks())["hens"].due == "2028-06-09"


async def test_done_does_not_tick_a_repeat_that_was_ticked_elsewhere(ann, clock):
    await ann.has("pills", due=NOON, repeat="FREQ=DAILY")
    ann.app.jobs.start()
    await clock.ring(NOON, ann)
    await ann.edits("pills", done=True)
    assert outcomes(await ann.means(complete())) == ["task.ask_target"]


async def test_done_asks_which_if_several_rang(person, clock):
    await person.has("bank", "vet", due=NOON)
    await clock.ring(NOON, person)
    assert (await person.say("done")).awaiting == "choice"
    await person.say("the second one")
    assert await person.open_titles() == ["bank"]


async def test_a_ring_does_not_change_what_an_open_question_is_about(ann, clock):
    await ann.has("bank", due=NOON)
    ann.app.jobs.start()
    clock.set("2028-06-07T11:59", ann)
    await ann.say("milk")
    assert (await ann.means(update("it", when="blursday"))).awaiting == "detail"
    await clock.ring(NOON, ann)
    await ann.means(answer("answer", when="Friday"))
    assert (await ann.tasks())["milk"].due == "2028-06-09"


async def test_a_lead_is_stored_and_said_and_the_warning_comes_once(person, clock):
    first = await person.say("remind me to call the bank at 4pm", style="voice")
    assert outcomes(first) == ["task.added", "task.unreachable"]
    assert first.reply.count(".") == 2
    reply = await person.say("remind me an hour before")
    assert outcomes(reply) == ["task.lead_set"]
    assert "4 PM, with a reminder an hour before" in reply.reply
    task = (await person.tasks())["call the bank"]
    assert (task.due, task.lead_minutes) == ("2028-06-07T16:00:00+01:00", 60)
    assert await clock.alarms(person) == ["06-07 15:00"]


async def test_a_task_that_will_not_ring_brings_no_warning(ann):
    assert outcomes(await ann.means(add("rent", when="Friday"))) == ["task.added"]


async def test_a_job_leaves_a_question_open_but_replaces_none(ann):
    await ann.say("milk")

    def offer(title):
        question = Question(kind="confirmation", calls=[add(title)], said_at=ann.now)
        return ann.write(lambda s: Conversation(s, ann.conversation_id).tell([], question))

    assert [await offer("tent"), await offer("stove")] == ["confirmation", None]
    await ann.means(YES)
    assert await ann.open_titles() == ["milk", "tent"]


@pytest.mark.parametrize(("lead", "alarm"), [("half an hour", "07:30"), ("20 minutes", "07:40")])
async def test_a_lead_that_names_a_dated_task_is_set_on_it(person, clock, lead, alarm):
    await person.has("pay nursery fees", due="2028-06-09T08:00")
    await person.say(f"remind me {lead} before the nursery fees")
    assert await person.open_titles() == ["pay nursery fees"]
    assert await clock.alarms(person) == [f"06-09 {alarm}"]


async def test_a_lead_for_something_new_asks_for_its_time(person, clock):
    reply = await person.say("remind me half an hour before the nursery fees")
    assert (outcomes(reply), reply.awaiting) == (["task.ask_time_for_lead"], "detail")
    await person.say("Friday at 8am")
    assert await clock.alarms(person) == ["06-09 07:30"]


@pytest.mark.parametrize("words", ["yes", "okay"])
async def test_a_yes_after_a_reminder_has_the_question_asked_again(person, clock, words):
    await person.has("bank", due=NOON)
    await person.has("milk")
    clock.set("2028-06-07T11:59", person)
    asked = await person.say("delete milk")
    await clock.ring(NOON, person)
    again = await person.say(words)
    assert (again.reply, again.awaiting, again.wrote) == (asked.reply, "confirmation", False)
    await person.say(words)
    assert await person.open_titles() == ["bank"]


async def test_the_questions_button_answers_it_after_a_reminder(person, clock):
    await person.has("bank", due=NOON)
    await person.has("milk")
    clock.set("2028-06-07T11:59", person)
    asked = await person.say("delete milk")
    await clock.ring(NOON, person)
    await person.say("yes", question_id=asked.question_id)
    assert await person.open_titles() == ["bank"]
