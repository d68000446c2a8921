from tasktalk.services.tasks import writes as task_writes
from tests.support.scripted import (
    NO,
    YES,
    add,
    answer,
    complete,
    outcomes,
    task,
    update,
    whole_list,
)


async def homes(ann):
    return {title: one.list for title, one in (await ann.tasks()).items()}


async def test_a_task_goes_to_the_list_talked_about_then_its_last_list_then_to_do(ann):
    await ann.has("milk", on="Shopping", done=True)
    await ann.means(add("Call Dr. Khan"))
    await ann.means(add("Milk"), conversation_id=None)
    await ann.means(add("tent", list_name="camping list"))
    await ann.means(add("stove"))
    await ann.means(add("map", list_name="my list"))
    assert await homes(ann) == {
        "Call Dr. Khan": "To-do",
        **dict.fromkeys(["milk", "Milk"], "Shopping"),
        **dict.fromkeys(["tent", "stove", "map"], "Camping"),
    }


async def test_a_twin_is_open_on_the_same_list_with_the_same_date(ann):
    await ann.has("milk")
    await ann.has("eggs", done=True)
    reply = await ann.means(add("Milk"))
    assert (outcomes(reply), reply.wrote) == (["task.already_there"], False)
    for call in (
        add("milk", another=True),
        add("milk", when="tomorrow"),
        add("eggs"),
        add("milk", list_name="shopping"),
    ):
        assert outcomes(await ann.means(call)) == ["task.added"], call


async def test_dates_count_from_when_it_was_said(ann):
    expected = {
        "": None,
        "tomorrow": "2028-06-08",
        "wednesday": "2028-06-14",
        "next friday": "2028-06-16",
        "at 9am": "2028-06-08T09:00:00+01:00",
        "at 5": "2028-06-07T17:00:00+01:00",
        "tomorrow morning": "2028-06-08T09:00:00+01:00",
        "this afternoon": "2028-06-07T15:00:00+01:00",
        "friday evening": "2028-06-09T18:00:00+01:00",
        "tonight": "2028-06-07T20:00:00+01:00",
    }
    reply = await ann.means(*(add(f"chore {when}".strip(), when=when) for when in expected))
    assert [task["due"] for one in reply.results for task in one["tasks"]] == [*expected.values()]
    assert "16" in (await ann.means(add("dentist", when="next friday"))).reply


async def test_moving_keeps_the_time_the_day_and_the_repeat(ann):
    await ann.has("bins", due="2028-06-14T19:00:00+01:00", repeat="FREQ=WEEKLY;BYDAY=WE")
    steps = [
        (update("bins", when="at 8pm"), "2028-06-14T20:00:00+01:00"),
        (update("bins", when="June 15"), "2028-06-15T20:00:00+01:00"),
        (complete("bins"), "2028-06-21T20:00:00+01:00"),
    ]
    for call, due in steps:
        await ann.means(call)
        bins = (await ann.tasks())["bins"]
        assert (bins.due, bins.repeat, bins.done) == (due, "FREQ=WEEKLY;BYDAY=WE", False)


async def test_what_is_missing_is_asked_for_and_what_was_given_is_kept(ann):
    assert (await ann.means(add(when="tomorrow", priority="high"))).awaiting == "detail"
    await ann.means(answer("answer", words=["call mum"]))
    found = (await ann.tasks())["call mum"]
    assert (found.due, found.priority) == ("2028-06-08", "high")


async def test_a_date_that_cannot_be_read_is_asked_about(ann):
    reply = await ann.means(add("dentist", when="the twelfth of never"))
    assert (reply.awaiting, await ann.tasks()) == ("detail", {})
    await ann.means(answer("answer", when="friday"))
    assert (await ann.tasks())["dentist"].due == "2028-06-09"


async def test_a_bare_phrase_or_an_unsure_reading_is_only_offered(ann):
    assert (await ann.means(add("sing", unsure=True))).awaiting == "confirmation"
    await ann.means(NO)
    await ann.means(task("offer", titles=["book a flight"]))
    assert await ann.tasks() == {}
    await ann.means(YES)
    assert await ann.open_titles() == ["book a flight"]


async def test_a_turn_takes_five_hundred_items(ann):
    reply = await ann.means(add(*(f"chore {number}" for number in range(501))))
    assert (outcomes(reply), reply.wrote) == (["task.too_many_items"], False)


async def test_a_full_account_gets_no_task_and_no_empty_list(ann, monkeypatch):
    monkeypatch.setattr(task_writes, "MAX_TASKS", 1)
    reply = await ann.means(add("milk", "eggs", list_name="shopping"))
    assert (outcomes(reply), await ann.lists()) == (["task.too_many"], ["To-do"])


async def test_corrections_and_afterthoughts_lean_on_the_last_request(ann):
    await ann.means(add("milk", list_name="work"))
    await ann.means(answer("correct", list_name="shopping"))
    await ann.means(answer("also", words=["batter"]))
    await ann.means(answer("correct", words=["butter"]))
    assert await homes(ann) == {"milk": "Shopping", "butter": "Shopping"}
    assert await ann.lists() == ["To-do", "Shopping"]
    await ann.means(complete("milk"))
    await ann.means(answer("correct", words=["butter"]))
    assert await ann.open_titles() == ["milk"]


async def test_a_list_may_have_a_name_that_is_one_slip_from_a_usual_one(ann):
    await ann.means(add("figs", list_name="shoping"))
    await ann.means(whole_list("create", list_name="Shipping"))
    await ann.means(add("tape", list_name="shipping"))
    await ann.means(add("plums", list_name="grocries"))
    assert await homes(ann) == {"figs": "Shopping", "tape": "Shipping", "plums": "Shopping"}


async def test_shopping_is_not_put_on_a_list_that_is_spelt_like_it(ann):
    await ann.has("tape", on="Shipping")
    await ann.means(add("figs", list_name="shopping"))
    assert await ann.lists() == ["To-do", "Shipping", "Shopping"]
