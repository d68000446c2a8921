"""The agenda, repeats and timers in conversation. It is Wednesday, June 7, 2028, at 10:00."""

from datetime import timedelta

import pytest

from tests.support.household import share
from tests.support.scripted import (
    NO,
    UNDO,
    YES,
    add,
    chat,
    complete,
    delete,
    outcomes,
    task,
    titles,
    update,
)

DAILY = "FREQ=DAILY"


def at(day, clock):
    return f"2028-06-{day:02}T{clock}:00+01:00"


def dues(result):
    return [(one["title"], one["due"]) for one in result["tasks"]]


async def due_of(person, title):
    return (await person.tasks())[title].due


async def test_today_has_a_repeat_that_was_missed_yesterday_and_what_is_overdue(ann):
    await ann.has("tablet", due=at(6, "20:00"), repeat=DAILY)
    await ann.has("library books", due="2028-06-02")
    await ann.has("haircut", due="2028-06-08")
    reply = await ann.means(task("read", due="today"))
    today, overdue = reply.results
    assert dues(today) == [("tablet", at(7, "20:00"))]
    assert dues(overdue) == [("library books", "2028-06-02"), ("tablet", at(6, "20:00"))]
    assert "due today" in reply.reply
    assert not reply.wrote


async def test_a_later_period_has_every_occurrence_and_is_named(ann):
    await ann.has("swimming", due="2028-06-08", repeat="FREQ=WEEKLY;BYDAY=TU,TH")
    await ann.has("library books", due="2028-06-02")
    reply = await ann.means(task("read", due="next week"))
    [result] = reply.results
    assert dues(result) == [("swimming", "2028-06-13"), ("swimming", "2028-06-15")]
    assert "from Monday, June 12 to Sunday, June 18" in reply.reply
    assert (await ann.means(task("count", due="next week"))).results[0]["count"] == 2
    assert outcomes(await ann.means(task("read", targets=["swimming"], due="June 20"))) == [
        "task.described"
    ]
    assert (
        "Nothing is due Saturday, June 10" in (await ann.means(task("read", due="saturday"))).reply
    )


async def test_a_spoken_agenda_goes_on_where_it_stopped(ann):
    await ann.has("stretch", due="2028-06-08", repeat=DAILY)
    first = await ann.means(task("read", due="next week"), style="voice")
    rest = await ann.means(chat("more"), style="voice")
    days = [due for reply in (first, rest) for _, due in dues(reply.results[0])]
    assert days == [f"2028-06-{day}" for day in range(12, 19)]


async def test_a_second_tick_says_who_ticked_it_and_asks(couple):
    ann, sam = couple
    await ann.has("feed the fish", on="Home", due=at(7, "09:00"), repeat=DAILY)
    await share(ann, "Home", sam)
    assert "for today at 9 AM" in (await sam.means(complete("fish"))).reply

    reply = await ann.means(complete("fish"))
    assert (reply.awaiting, reply.wrote) == ("confirmation", False)
    assert "ticked off by Sam today at 10 AM" in reply.reply
    await ann.means(NO)
    assert await due_of(ann, "feed the fish") == at(8, "09:00")

    assert (await ann.means(complete("fish", another=True))).awaiting == "confirmation"
    assert (await sam.means(complete("fish", another=True))).wrote
    assert await due_of(ann, "feed the fish") == at(9, "09:00")


@pytest.mark.parametrize(
    ("due", "repeat", "asks"),
    [
        (at(7, "20:00"), DAILY, False),
        (at(7, "23:00"), DAILY, True),
        ("2028-06-08", DAILY, True),
        ("2028-06-08", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", True),
        (at(7, "15:00"), "FREQ=HOURLY;INTERVAL=6", True),
        ("2028-06-12", "FREQ=WEEKLY", False),
        ("2028-09-01", DAILY, False),
    ],
)
async def test_an_early_tick_asks_only_for_a_frequent_repeat(ann, due, repeat, asks):
    await ann.has("drops", due=due, repeat=repeat)
    assert (await ann.means(complete("drops"))).wrote != asks
    if asks:
        assert (await ann.means(YES)).wrote


async def test_a_weekly_repeat_asks_only_within_half_a_week_of_its_last_tick(ann):
    await ann.has("sheets", due="2028-06-07", repeat="FREQ=WEEKLY")
    await ann.means(complete("sheets"))
    ann.now += timedelta(days=3)
    assert not (await ann.means(complete("sheets"))).wrote
    ann.now += timedelta(days=1)
    assert (await ann.means(complete("sheets"))).wrote


async def test_a_tick_after_missed_days_is_of_the_latest(ann):
    await ann.has("tablet", due=at(1, "08:00"), repeat=DAILY)
    assert (await ann.means(complete("tablet"))).results[0]["occurrence"] == at(7, "08:00")


async def test_skip_pause_and_end_keep_the_series(ann):
    await ann.has("piano", due=at(9, "16:00"), repeat="FREQ=WEEKLY;BYDAY=FR")
    await ann.has("piano tuner", due="2028-06-20")
    assert (
        "Skipped **piano** for Friday" in (await ann.means(task("skip", targets=["piano"]))).reply
    )
    assert await due_of(ann, "piano") == at(16, "16:00")
    await ann.means(task("pause", targets=["it"], when="until August"))
    assert await due_of(ann, "piano") == "2028-08-04T16:00:00+01:00"
    await ann.means(update("it", until="August 11"))
    piano = (await ann.tasks())["piano"]
    assert (piano.due[:10], piano.repeat) == (
        "2028-08-04",
        "FREQ=WEEKLY;BYDAY=FR;UNTIL=20280811T225959Z",
    )
    assert outcomes(await ann.means(task("pause", targets=["it"], when="for six months"))) == [
        "task.ends_before_then"
    ]
    assert outcomes(await ann.means(task("skip", targets=["tuner"]))) == ["task.confirm_delete"]
    for _ in range(3):
        await ann.means(UNDO)
    assert await due_of(ann, "piano") == at(9, "16:00")


async def test_only_the_day_that_is_named_is_skipped(ann):
    await ann.has("run", due=at(6, "20:00"), repeat=DAILY)
    assert outcomes(await ann.means(task("skip", targets=["run"], when="sunday"))) == [
        "task.skips_only_next"
    ]
    await ann.means(task("skip", targets=["run"], due="today"))
    assert await due_of(ann, "run") == at(8, "20:00")


async def test_a_second_skip_says_who_skipped_it_and_asks(ann):
    await ann.has("bins", due="2028-06-08", repeat="FREQ=WEEKLY")
    await ann.means(task("skip", targets=["bins"]))
    for call in (task("skip", targets=["bins"]), complete("bins")):
        reply = await ann.means(call)
        assert (reply.awaiting, "skipped by you" in reply.reply) == ("confirmation", True)


async def test_reopening_a_repeat_takes_back_its_last_tick(couple):
    ann, _ = couple
    await ann.means(add("dishes", when="every day", rota=["me", "Sam"]))
    assert "goes to Sam" in (await ann.means(complete("dishes"))).reply
    await ann.means(task("reopen", targets=["dishes"]))
    dishes = (await ann.tasks())["dishes"]
    assert (dishes.due, dishes.assignee) == ("2028-06-07", "owner")
    assert "task.no_history" in outcomes(await ann.means(task("history", targets=["dishes"])))


async def test_a_timer_that_is_moved_to_another_day_is_a_plain_task(ann):
    await ann.means(task("timer", when="5 minutes"))
    await ann.means(update("it", when="friday at 9"))
    assert outcomes(await ann.means(task("time_left"))) == ["task.no_timer"]


async def test_until_as_a_new_date_of_a_repeat_asks_before_it_ends_the_series(ann):
    await ann.has("run", due="2028-06-08", repeat=DAILY)
    assert (await ann.means(update("run", when="until July 1"))).awaiting == "confirmation"
    await ann.means(YES)
    run = (await ann.tasks())["run"]
    assert (run.due, run.repeat) == ("2028-06-08", "FREQ=DAILY;UNTIL=20280701")


async def test_a_repeat_may_count_from_completion(ann):
    reply = await ann.means(add("water the fern", when="every 3 days after I do it, 2 times"))
    assert "after it's done" in reply.reply
    ann.now += timedelta(days=5)
    await ann.means(complete("fern"))
    assert await due_of(ann, "water the fern") == "2028-06-15"
    ann.now += timedelta(days=3)
    await ann.means(complete("fern"))
    assert await ann.open_titles() == []


async def test_a_repeat_may_have_times_at_different_minutes(ann):
    reply = await ann.means(add("inhaler", when="every day at 7:15am and 8:30pm"))
    assert "every day at 7:15 AM and 8:30 PM" in reply.reply
    [result] = (await ann.means(task("read", due="tomorrow"))).results
    assert dues(result) == [("inhaler", at(8, "07:15")), ("inhaler", at(8, "20:30"))]


async def test_a_timer_is_set_read_and_cancelled(ann):
    reply = await ann.means(task("timer", titles=["rice"], when="12 minutes"))
    assert "12 minutes" in reply.reply
    assert await due_of(ann, "rice timer") == at(7, "10:12")
    ann.now += timedelta(seconds=150)
    assert "9 minutes and 30 seconds" in (await ann.means(task("time_left"))).reply
    await ann.means(delete("the timer"))
    await ann.means(YES)
    assert outcomes(await ann.means(task("time_left"))) == ["task.no_timer"]
    assert (await ann.means(task("timer"))).awaiting == "detail"


@pytest.mark.parametrize(
    ("when", "due"),
    [
        ("a week before the recital", "2028-06-16"),
        ("the night before", at(22, "20:00")),
        ("2 days before the recital at 9am", at(21, "09:00")),
        ("recital se ek din pehle", "2028-06-22"),
    ],
)
async def test_a_date_may_count_from_another_task(ann, when, due):
    await ann.means(add("recital", when="June 23 at 6pm"))
    await ann.means(add("iron the shirt", when=when))
    assert await due_of(ann, "iron the shirt") == due


async def test_only_the_birthday_itself_repeats(ann):
    await ann.means(add("Nani's birthday", "cake for Nani's birthday", when="July 3"))
    assert [one.repeat for one in (await ann.tasks()).values()] == ["FREQ=YEARLY", None]


async def test_of_several_matches_the_list_talked_about_wins_and_then_the_verb(ann):
    await ann.has("take my tablets", "reorder tablets")
    await ann.has("tablets holder", on="Shopping")
    assert titles(await ann.means(complete("tablets", verb="took"))) == ["take my tablets"]
    await ann.means(task("read", list_name="shopping"))
    assert titles(await ann.means(complete("tablets"))) == ["tablets holder"]
