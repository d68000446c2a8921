"""What is said once a plan has been drafted."""

from datetime import UTC, datetime

import pytest

from tasktalk.app import App
from tasktalk.services.reminders import announced
from tasktalk.services.tasks.search import Filter, find_rows
from tests.support.planning import CAMPING, CHOICE, DATES, ITEMS, NAME, Camper
from tests.support.scripted import outcomes, titles

CAMPSITE, TENT, STOVE = ITEMS


def proposed(reply):
    assert reply.awaiting == "confirmation"
    return {item["title"]: item for item in reply.results[-1]["tasks"]}


async def test_amendments_never_touch_stored_tasks(asked):
    await asked.has("Clean the stove", "Mend the tent")
    stored = await asked.tasks()
    await asked.say("thanks")
    for words, left in (
        ("drop the stove", [CAMPSITE, TENT]),
        ("no, drop the stove", [CAMPSITE, TENT]),
        ("without the stove", [CAMPSITE, TENT]),
        ("stove hata do", [CAMPSITE, TENT]),
        ("remove the second one", [CAMPSITE, STOVE]),
        ("drop the stove and add rope", [CAMPSITE, TENT, "rope"]),
        ("I already have a tent", [CAMPSITE, STOVE]),
        ("replace the stove with a grill", [CAMPSITE, TENT, "grill"]),
        ("also rope", [*ITEMS, "rope"]),
        ("make the tent urgent", ITEMS),
    ):
        assert list(proposed(await asked.say(words))) == left, words
        assert list(proposed(await asked.say("undo"))) == ITEMS
    assert await asked.tasks() == stored


async def test_moving_the_plan_keeps_its_spacing(asked):
    items = proposed(await asked.say("move it to the 27th"))
    assert [item["due"] for item in items.values()] == ["2028-06-14", "2028-06-26", "2028-06-27"]


async def test_a_bare_day_counts_from_the_plans_own_date(asked):
    await asked.say("move it to September 20")
    items = proposed(await asked.say("move it to the 27th"))
    assert items[STOVE]["due"] == "2028-09-27"


@pytest.mark.parametrize("words", ["save it", "keep it", "ok keep that"])
async def test_keeping_a_plan_applies_it(asked, words):
    assert "plan.applied" in outcomes(await asked.say(words))


async def test_a_yes_whose_amendment_fails_applies_nothing(asked):
    reply = await asked.say("yes, but without the kayak")
    assert outcomes(reply) == ["plan.no_item", "plan.proposed"]
    assert await asked.tasks() == {}


async def test_a_request_about_something_else_is_served_and_the_plan_waits(asked):
    await asked.say("remind me to call mum at 5")
    assert await asked.open_titles() == ["call mum"]
    assert list(proposed(await asked.say("add rope to the plan"))) == [*ITEMS, "rope"]
    await asked.say("I called mum")
    assert await asked.open_titles() == []


async def test_done_answers_a_reminder_that_rang_meanwhile(asked):
    await asked.has("Take the pills")
    await asked.write(lambda scope: announced.remember(scope, find_rows(scope, Filter())))
    await asked.say("done")
    assert (await asked.tasks())["Take the pills"].done


async def test_no_drops_it(asked):
    assert outcomes(await asked.say("no")) == ["plan.dropped"]
    assert outcomes(await asked.say("apply the plan")) == ["plan.none"]
    assert await asked.tasks() == {}


async def test_it_is_applied_once_from_any_conversation_after_a_restart(asked):
    async with App(asked.app.settings) as restarted:
        elsewhere = Camper(restarted, asked.id)
        assert list(proposed(await elsewhere.say("show my plan"))) == ITEMS
        await elsewhere.say("yes")
    assert outcomes(await asked.say("yes")) == ["plan.settled"]
    assert sorted(await asked.open_titles()) == ITEMS


async def test_a_yes_after_the_question_expired_shows_it_again(camper, llm, monkeypatch):
    llm.answers(NAME, CHOICE, DATES)
    with monkeypatch.context() as patch:
        patch.setattr("tasktalk.sessions.state.QUESTION_LIFE_SECS", -1)
        await camper.plans()
    assert list(proposed(await camper.say("yes"))) == ITEMS
    assert await camper.tasks() == {}


async def test_a_yes_agrees_only_to_what_was_shown(asked):
    await Camper(asked.app, asked.id).say("add rope to the plan")
    assert outcomes(await asked.say("yes")) == ["plan.changed_since", "plan.proposed"]
    assert await asked.tasks() == {}


@pytest.mark.parametrize("elsewhere", [False, True])
async def test_its_arrival_leaves_a_yes_to_the_open_question(camper, llm, elsewhere):
    await camper.has("Oil the gate")
    llm.answers(NAME, CHOICE, DATES)
    await camper.say(CAMPING)
    if elsewhere:
        camper.conversation_id = None
    await camper.say("delete the gate task")
    arrival = await camper.next_news()
    assert (outcomes(arrival), arrival.awaiting) == (["plan.ready"], None)
    assert outcomes(await camper.say("yes")) == ["task.confirm_delete"]
    await camper.say("yes")
    assert await camper.tasks() == {}
    assert titles(await camper.say("mera plan dikhao")) == ITEMS


@pytest.mark.parametrize("answer", ["yes", "no"])
async def test_an_answer_sent_before_it_arrived_decides_nothing(asked, answer):
    reply = await asked.say(answer, sent_at=datetime(2020, 1, 1, tzinfo=UTC))
    assert list(proposed(reply)) == ITEMS
    assert await asked.tasks() == {}


async def test_a_list_of_that_name_gains_only_what_it_lacks(asked):
    await asked.has(TENT, on="Camping trip")
    assert "already have a list" in (await asked.say("show my plan")).reply
    assert outcomes(await asked.say("yes")) == ["plan.applied", "plan.already_there"]
    await asked.say("undo")
    assert await asked.open_titles() == [TENT]


async def test_by_voice_with_a_pause_after_the_yes(asked):
    [spoken] = await asked.news("voice")
    assert spoken.reply == (
        f"The plan for Camping trip has {CAMPSITE}, {TENT} and {STOVE}. Shall I make that list?"
    )
    await asked.say("yes", style="voice")
    await asked.say("yes, but without the stove", style="voice", amends=True)
    assert sorted(await asked.open_titles()) == [CAMPSITE, TENT]
