"""Words that lean on the conversation or on other tasks. It is Wednesday, June 7, 2028."""

import pytest

from tests.support.scripted import (
    YES,
    add,
    complete,
    delete,
    outcomes,
    task,
    titles,
    update,
)


@pytest.fixture
async def ann(ann):
    await ann.has("physio", due="2028-06-13T14:00:00+01:00")
    await ann.has("choir", due="2028-06-13T19:00:00+01:00", repeat="FREQ=WEEKLY;BYDAY=TU")
    await ann.has("return the drill", due="2028-06-14")
    return ann


async def due_of(person, title):
    return (await person.tasks())[title].due


@pytest.mark.parametrize(
    ("when", "due"),
    [
        ("that day", "2028-06-13"),
        ("that morning", "2028-06-13T09:00:00+01:00"),
        ("same day at 4", "2028-06-13T16:00:00+01:00"),
        ("Thursday same time", "2028-06-08T14:00:00+01:00"),
        ("the day before", "2028-06-12"),
        ("an hour before", "2028-06-13T13:00:00+01:00"),
        ("usi din", "2028-06-13"),
    ],
)
async def test_a_new_date_leans_on_the_task_being_talked_about(ann, when, due):
    await ann.means(task("read", targets=["physio"]))
    await ann.means(add("find my shorts", when=when))
    assert await due_of(ann, "find my shorts") == due


async def test_that_day_is_the_one_last_asked_about_even_if_it_was_empty(ann):
    await ann.means(task("read", due="June 18"))
    await ann.means(update("physio", when="that day"))
    assert await due_of(ann, "physio") == "2028-06-18T14:00:00+01:00"


async def test_reads_count_on_from_the_last_day_or_from_a_task(ann):
    await ann.means(task("read", due="Tuesday"))
    assert titles(await ann.means(task("read", due="the next day"))) == ["return the drill"]
    assert titles(await ann.means(task("read", due="after", anchor="physio"))) == ["choir"]


async def test_a_date_from_a_task_that_is_not_there_is_asked_for(ann):
    reply = await ann.means(add("wrap the gift", when="two days before", anchor="the wedding"))
    assert (reply.awaiting, reply.wrote) == ("detail", False)


@pytest.mark.parametrize(
    ("when", "title", "due"),
    [
        ("Sunday after mass", "ring Nan after mass", "2028-06-11"),
        ("when I get in", "ring Nan when I get in", None),
    ],
)
async def test_words_that_are_no_date_stay_in_the_title(ann, when, title, due):
    await ann.means(add("ring Nan", when=when))
    assert await due_of(ann, title) == due


@pytest.mark.parametrize(
    "when", ["the Friday after graduation", "Monday or so if dry", "after Eid"]
)
async def test_words_that_may_change_the_date_are_asked_about(ann, when):
    assert (await ann.means(add("ring Nan", when=when))).awaiting == "detail"


async def test_an_update_names_the_words_that_it_did_not_use(ann):
    reply = await ann.means(update("the drill", when="Friday after rugby"))
    assert await due_of(ann, "return the drill") == "2028-06-09"
    assert "after rugby" in reply.reply


async def test_a_reminder_about_it_dates_the_task_and_adds_none(ann):
    await ann.means(task("read", targets=["drill"]))
    await ann.means(add("it", when="tomorrow"))
    assert (await due_of(ann, "return the drill"), len(await ann.tasks())) == ("2028-06-08", 3)


async def test_cancelling_one_day_of_a_repeat_keeps_the_series(ann):
    assert outcomes(await ann.means(delete("choir", due="Tuesday"))) == ["task.confirm_skip"]
    await ann.means(YES)
    assert await due_of(ann, "choir") == "2028-06-20T19:00:00+01:00"


async def test_a_fact_about_no_task_adds_one_but_a_command_does_not(ann):
    await ann.means(update("worm the cat", when="every month", may_be_new=True))
    await ann.means(update("descale the urn", when="Friday"))
    await ann.means(update("physio", when="Friday", may_be_new=True))
    assert set(await ann.tasks()) == {"physio", "choir", "return the drill", "worm the cat"}


async def test_a_pronoun_is_the_member_last_named(couple):
    ann, _ = couple
    await ann.has("mow", "rake")
    assert (await ann.means(update("rake", person="she"))).awaiting == "detail"
    await ann.means(update("mow", person="Zara"))
    await ann.means(update("rake", person="her"))
    tasks = await ann.tasks()
    assert tasks["rake"].assignee == tasks["mow"].assignee is not None


async def test_a_number_beyond_what_was_shown_is_part_of_a_title(ann):
    await ann.has("mark essay 8", "mark essay 9")
    await ann.means(complete("essay"))
    await ann.means(complete("9"))
    assert (await ann.tasks())["mark essay 9"].done


async def test_a_label_is_read_by_its_bare_name(ann):
    await ann.means(update("drill", labels=["town"]))
    assert titles(await ann.means(task("read", list_name="town"))) == ["return the drill"]


async def test_only_a_counted_thing_gets_an_amount_unasked(ann):
    assert (await ann.means(update("physio", amount="2"))).awaiting == "confirmation"


async def test_a_timer_without_a_unit_is_in_minutes(ann):
    await ann.means(task("timer", when="five"))
    assert await due_of(ann, "timer") == "2028-06-07T10:05:00+01:00"


async def test_a_product_that_is_open_with_an_amount_is_not_added_elsewhere(ann):
    await ann.has("4 pears", on="Shopping")
    assert outcomes(await ann.means(add("pears"))) == ["task.already_there"]
