"""Everyday wordings, read by the embedded brain in a household. It is Wednesday, June 7."""

import pytest

from tasktalk.router.brains.embedded.keeping import FRAME_WORDS
from tests.support.household import housemate, share
from tests.support.scripted import chat, outcomes
from training.frame_words import frame_words


@pytest.fixture
async def ann(app):
    ann, sam = await housemate(app, "Ann"), await housemate(app, "Sam")
    await ann.has("put the recycling out", on="Home", due="2028-06-08", repeat="FREQ=WEEKLY")
    await ann.has("clear the gutters", "party", on="Home")
    await ann.has("butter", on="Usuals")
    await ann.has("oats", on="Shopping", done=True)
    await share(ann, "Home", sam)
    return ann


@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        ("remind Sam to ring the garage tomorrow at 5", "task.added"),
        ("Sam ko yaad dilana ke bill jama karwana hai", "task.added"),
        ("give the gutters to Sam", "task.assigned"),
        ("Sam and I take turns with the recycling", "task.rota_set"),
        ("what has Sam got on?", "task.none_like_that"),
        ("skip the recycling this week", "task.skipped"),
        ("pause the recycling until August", "task.paused"),
        ("did anyone clear the gutters?", "task.described"),
        ("set a timer for 7 minutes", "task.timer_set"),
        ("دس منٹ کا ٹائمر لگا دو", "task.timer_set"),
        ("add napkins as a step of party", "task.added_steps"),
        ("label the gutters as outside", "task.labelled"),
        ("duplicate the usuals list and call it Spare", "list.copied"),
        ("reset the shopping list", "task.confirm_reopen"),
        ("we go again on saturday so reset the shopping list", "task.confirm_reopen"),
        ("put my usuals on the shopping list", "task.copied"),
    ],
)
async def test_the_households_requests(ann, said, outcome):
    assert outcome in outcomes(await ann.say(said))


@pytest.mark.parametrize(
    "said",
    [
        "the council needs to fix that road",
        "skip this song",
        "give my regards to Broadway",
        "who wrote Emma",
    ],
)
async def test_the_same_wording_about_nothing_of_theirs_writes_nothing(ann, said):
    reply = await ann.say(said)
    assert not reply.wrote
    assert not {"task.no_history", "task.skipped"} & set(outcomes(reply))


async def test_an_assigned_task_keeps_its_date(ann):
    await ann.say("remind Sam to ring the garage tomorrow at 5")
    added = (await ann.tasks())["ring the garage"]
    assert (added.assignee, added.due) == ("sam", "2028-06-08T17:00:00+01:00")


async def test_a_timer_can_be_read_and_cancelled(ann):
    await ann.say("set a rice timer for 11 minutes")
    assert "11 minutes" in (await ann.say("how long left?")).reply
    await ann.say("cancel the timer")
    assert outcomes(await ann.say("yes")) == ["task.deleted"]


@pytest.mark.parametrize(
    ("said", "titles"),
    [
        ("add strawberry milk", ["strawberry milk"]),
        ("add lemon yogurt to the shopping list", ["lemon yogurt"]),
        ("add milk eggs bread", ["milk", "eggs", "bread"]),
        ("add vitamin A to shopping", ["vitamin A"]),
    ],
)
async def test_a_thing_is_added_whole(person, said, titles):
    await person.say(said)
    assert await person.open_titles() == titles


async def test_a_label_and_an_amount_are_not_dropped(person):
    for said in ("add 2 limes to shopping", "add 3 more limes", "add fuses @hardware"):
        await person.say(said)
    tasks = await person.tasks()
    assert (tasks["5 limes"].amount, tasks["fuses"].labels) == (5, ["hardware"])


async def test_words_that_the_title_leaves_out_are_kept_in_its_note(person):
    await person.say("audible trial ends in 30 days remind me to cancel")
    [added] = (await person.tasks()).values()
    assert "audible trial" in f"{added.title} {added.notes}"


async def test_a_new_lists_name_does_not_rename_the_task(person):
    await person.say("add fix the gate")
    await person.say("move it to a new list called Outside")
    assert (await person.tasks())["fix the gate"].list == "Outside"


async def test_a_question_is_no_trap(ann):
    await ann.say("move the gutters")
    await ann.say("I need to renew the parking permit on friday")
    tasks = await ann.tasks()
    assert (tasks["clear the gutters"].due, tasks["renew the parking permit"].due) == (
        None,
        "2028-06-09",
    )

    answers = ("move the gutters", "hmm", "the 45th", "the 46th", "the 47th")
    assert [(await ann.say(said)).awaiting for said in answers] == ["detail"] * 4 + [None]


async def test_an_unread_message_about_lists_is_told_what_can_be_done(script, app):
    person = await housemate(app, "Ann")
    script.readings["alphabetise my lists"] = ([chat("off_topic")], None)
    assert outcomes(await person.say("alphabetise my lists")) == ["chat.unsupported"]


def test_the_packaged_frame_words_are_those_of_the_training_sentences():
    assert FRAME_WORDS.read_text(encoding="utf-8").split() == frame_words()


async def test_a_bare_not_this_week_skips_the_repeat_being_talked_about(ann):
    await ann.say("when is the recycling?")
    await ann.say("not this week")
    assert (await ann.tasks())["put the recycling out"].due == "2028-06-15"
