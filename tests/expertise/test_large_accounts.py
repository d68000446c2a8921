"""The work of a turn, and the size of its answer, stay bounded."""

from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tasktalk.errors import Invalid
from tasktalk.services import dates
from tasktalk.services.tasks import search
from tasktalk.services.tasks.models import parse_due
from tasktalk.services.text.embeddings import Meanings
from tests.support.moving import bring_in
from tests.support.person import NOW
from tests.support.scripted import YES, complete, delete, outcomes, task, whole_list


async def has_many(person, count, on="Calls"):
    await bring_in(
        person, "\n".join(["Title", *(f"call client {n}" for n in range(count))]), list=on
    )


async def test_names_that_match_nothing_are_encoded_in_one_go(ann, monkeypatch):
    rounds, learn = [], Meanings.learn
    monkeypatch.setattr(Meanings, "learn", lambda *given: rounds.append(learn(*given)))
    ann.app.encoder.load()
    await has_many(ann, 20)
    reply = await ann.means(complete("zinc otters", "opal herons", "jade lemurs"))
    assert (outcomes(reply), len(rounds)) == (["task.no_match"], 1)


async def test_many_long_notes_are_cut_in_a_reply_and_kept_in_the_tasks(ann):
    await ann.has(*(f"essay {n}" for n in range(20)), notes="word " * 9_000)
    assert len((await ann.means(delete("all"))).model_dump_json()) < 20_000
    assert len((await ann.tasks())["essay 0"].notes) == 45_000


async def test_a_search_counts_more_matches_than_it_loads(ann):
    await has_many(ann, 700)
    assert (await ann.means(task("read", targets=["client"]))).results[0]["count"] == 700


async def test_a_yes_does_not_cover_a_change_deep_in_a_long_list(ann):
    await has_many(ann, 700)
    assert "700 tasks" in (await ann.means(whole_list("delete", list_name="Calls"))).reply
    await ann.edits("call client 699", notes="keep this")
    assert (await ann.means(YES)).awaiting == "confirmation"
    await ann.means(YES)
    assert await ann.lists() == ["To-do"]


async def test_too_many_rows_are_refused_by_their_count(ann):
    with pytest.raises(Invalid, match="more than 100,000 tasks"):
        await bring_in(ann, "Title,List\n" + "milk,Home\n" * 200_000)


PERIODS = ["today", "overdue", "this week", "tomorrow morning", "upcoming", "at 8", "yesterday"]


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(hours=st.lists(st.integers(-72, 200), min_size=1, max_size=5))
async def test_the_database_picks_the_tasks_that_a_period_holds(ann, hours):
    for moment in (NOW + timedelta(hours=hour) for hour in hours):
        for due in (moment.isoformat(), moment.date().isoformat()):
            await ann.has(due, due=due)
    for period in (dates.period(words, NOW) for words in PERIODS):
        found = await ann.read(lambda s, p=period: search.find_rows(s, search.Filter(period=p)))
        dues = [due for due in await ann.tasks() if period.holds(parse_due(due, NOW.tzinfo))]
        assert {row.title for row in found} == set(dues)


async def test_a_repeats_end_is_said_as_the_persons_own_day(ann):
    await ann.has("rent", due="2028-06-08T09:00", repeat="FREQ=DAILY;UNTIL=20280701T035959Z")
    reply = await ann.means(task("read"), timezone="America/Toronto")
    assert "until June 30, 2028" in reply.reply
