"""Assigning, rotas and the history in conversation."""

from datetime import timedelta

from tasktalk.services import news
from tests.support.household import share
from tests.support.scripted import (
    NO,
    UNDO,
    YES,
    add,
    answer,
    complete,
    delete,
    outcomes,
    task,
    titles,
    update,
)


async def told(person):
    found = await person.read(lambda scope: news.since(scope, 0))
    return [
        (one["outcome"], [t["title"] for t in one["tasks"]])
        for item in found
        for one in item.results
    ]


async def test_a_task_for_a_member_goes_on_household_and_they_are_told(couple):
    ann, sam = couple
    reply = await ann.means(
        add("descale the iron", "post the form", person="sam", list_name="To-do")
    )
    assert "for Sam" in reply.reply
    theirs = (await sam.tasks())["post the form"]
    assert (theirs.list, theirs.assignee) == ("Household", "sam")
    assert await told(sam) == [("task.given_to_you", ["descale the iron", "post the form"])]
    assert titles(await sam.means(task("read", person="mine"))) == [
        "descale the iron",
        "post the form",
    ]
    assert outcomes(await ann.means(task("read", person="me"))) == ["task.none_like_that"]

    await ann.means(UNDO)
    assert (await ann.lists(), await sam.lists()) == (["To-do"], ["To-do"])


async def test_a_list_that_they_are_not_on_is_shared_only_after_a_yes(couple):
    ann, sam = couple
    await ann.has("weed the beds", "a surprise", on="Garden")
    asked = await ann.means(update("weed", person="Sam"))
    assert (asked.awaiting, asked.wrote) == ("confirmation", False)
    await ann.means(NO)
    assert await sam.tasks() == {}
    await ann.means(add("mow", person="Sam", list_name="garden"))
    await ann.means(YES)
    assert (await sam.tasks())["mow"].assignee == "sam"


async def test_giving_away_a_to_do_moves_it_and_shows_nothing_else(couple):
    ann, sam = couple
    await ann.has("recycling", "see the doctor")
    assert "Gave **recycling** to Sam" in (await ann.means(update("recycling", person="Sam"))).reply
    assert list(await sam.tasks()) == ["recycling"]
    await ann.means(update("it", unset="person"))
    assert (await sam.tasks())["recycling"].assignee is None


async def test_someone_with_a_household_list_of_their_own_is_offered_it_first(couple):
    ann, sam = couple
    await sam.has("private", on="Household")
    reply = await ann.means(add("hoover", person="Sam"))
    assert outcomes(reply) == ["task.offered_first", "task.added"]
    assert (await ann.tasks())["hoover"].assignee is None


async def test_any_other_name_stays_in_the_title(couple):
    ann, _ = couple
    reply = await ann.means(add("bring the ladder", person="Uncle Ray"))
    assert "only you will be reminded" in reply.reply
    added = (await ann.tasks())["Uncle Ray: bring the ladder"]
    assert (added.list, added.assignee) == ("To-do", None)
    assert not (await ann.means(update("ladder", person="Ray"))).wrote


async def test_a_rota_passes_on_at_each_completion_but_not_at_a_skip(couple):
    ann, sam = couple
    await ann.means(add("wash up", when="every day", rota=["Sam", "I", "Zara"]))
    week = (await ann.means(task("read", due="this week"))).results[0]["tasks"]
    zara = week[2]["assignee"]
    assert [one["assignee"] for one in week] == ["sam", "owner", zara, "sam", "owner"]
    assert len(titles(await ann.means(task("read", due="this week", person="Sam")))) == 2

    await sam.means(complete("wash up"))
    assert (await ann.tasks())["wash up"].assignee == "owner"
    await ann.means(task("skip", targets=["wash up"]))
    assert (await ann.tasks())["wash up"].assignee == "owner"


async def test_the_history_names_who_and_when_even_after_clearing(couple):
    ann, sam = couple
    await ann.has("leeks", "foil", on="Shopping")
    await ann.has("change the filter", on="Home", due="2028-06-07", repeat="FREQ=MONTHLY")
    await share(ann, "Shopping", sam)
    await share(ann, "Home", sam)
    await sam.means(complete("leeks", "filter"))
    await ann.means(complete("foil"))
    await ann.means(delete("all", state="done"))
    await ann.means(YES)
    ann.now += timedelta(days=1)

    bought = await ann.means(task("history", person="Sam", verb="buy"))
    assert bought.reply == "**leeks** was ticked off by Sam yesterday at 10 AM."
    assert "by you yesterday" in (await ann.means(task("history", targets=["foil"]))).reply
    today = await ann.means(task("history", targets=["the filter"], due="today"))
    assert outcomes(today) == ["task.no_history_then", "task.history"]
    assert not today.wrote
    assert (
        "change the filter" in (await ann.means(task("read", state="done", due="yesterday"))).reply
    )


async def test_a_task_that_was_never_done_has_no_record(ann):
    await ann.has("oil the gate")
    reply = await ann.means(task("history", targets=["gate"]))
    assert outcomes(reply) == ["task.no_history", "task.described"]
    assert outcomes(await ann.means(task("history", targets=["zeppelin"]))) == ["task.no_history"]


async def test_the_history_is_of_the_task_that_was_named(ann):
    await ann.has("milk", "oat milk", "feed the cat", "buy cat litter")
    await ann.means(complete("oat milk", "litter"))
    for asked in (task("history", targets=["milk"]), task("history", targets=["cat"], verb="fed")):
        assert outcomes(await ann.means(asked)) == ["task.no_history", "task.described"]


async def test_a_correction_may_name_another_person(couple):
    ann, _ = couple
    await ann.means(add("bins", person="Sam"))
    await ann.means(answer("correct", words=["Zara"], wrong=["Sam"]))
    await ann.means(answer("correct", words=["me"]))  # at the question about sharing with her
    assert [(one.title, one.assignee) for one in (await ann.tasks()).values()] == [
        ("bins", "owner")
    ]


async def test_the_question_about_sharing_names_every_other_change(couple):
    ann, _ = couple
    await ann.has("weed", "mow", on="Garden")
    asked = await ann.means(update("all", list_name="garden", person="Sam", when="Friday"))
    assert "Friday" in asked.reply


async def test_a_rota_with_a_stranger_keeps_every_name(couple):
    ann, _ = couple
    await ann.means(add("dishes", rota=["Sam", "Ray"]))
    assert list(await ann.tasks()) == ["Sam, Ray: dishes"]
