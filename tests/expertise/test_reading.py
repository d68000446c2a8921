import numpy as np
import pytest

from tests.support.scripted import (
    UNDO,
    YES,
    chat,
    complete,
    outcomes,
    task,
    titles,
    update,
    whole_list,
)


async def test_to_do_ends_with_a_count_of_other_lists_and_due_searches_them_all(ann):
    await ann.has("tax")
    await ann.has("report", "slides", on="Work", due="2028-06-08")
    reply = await ann.means(task("read", list_name="my tasks"))
    assert titles(reply) == ["tax"]
    assert (reply.results[-1]["outcome"], reply.results[-1]["count"]) == ("task.elsewhere", 2)
    assert titles(await ann.means(task("read", due="tomorrow"))) == ["report", "slides"]


async def test_my_list_is_the_one_talked_about_else_to_do(ann):
    await ann.has("tax")
    await ann.has("report", on="Work")
    assert titles(await ann.means(task("read", list_name="my list"))) == ["tax"]
    await ann.means(task("read", list_name="work"))
    assert titles(await ann.means(task("read", list_name="my list"))) == ["report"]


async def test_places_count_in_what_was_last_seen(ann):
    await ann.has("milk", "eggs", "bread")
    await ann.means(task("read"))
    await ann.has("urgent", due="2028-06-07")
    await ann.means(complete("the first one"))
    await ann.means(complete("the second one"))
    assert await ann.open_titles() == ["urgent", "bread"]


async def test_more_goes_through_a_long_list_once(ann):
    await ann.has(*(chores := [f"chore {number}" for number in range(145)]))
    pages = [await ann.means(task("read"))]
    while "task.more" in outcomes(pages[-1]):
        pages.append(await ann.means(chat("more")))
    assert len(pages) > 1
    assert [title for page in pages for title in titles(page)] == chores


async def test_counts_and_progress(ann):
    await ann.has("milk", "eggs")
    await ann.has("bread", done=True)
    counted, progress = (await ann.means(task("count"), task("progress"))).results
    assert (counted["count"], progress["count"], progress["total"]) == (2, 1, 3)


async def test_no_match_and_small_talk_change_nothing(ann):
    await ann.has("milk")
    before = await ann.tasks()
    assert outcomes(await ann.means(complete("giraffe"))) == ["task.no_match"]
    assert outcomes(await ann.means(task("read", list_name="zoo"))) == ["list.not_found"]
    for action in ("greet", "thanks", "help", "off_topic", "negated"):
        assert outcomes(await ann.means(chat(action))) == [f"chat.{action}"]
    assert (await ann.tasks(), await ann.lists()) == (before, ["To-do"])


async def test_a_match_by_meaning_is_asked_about(ann, app):
    app.encoder.encode = lambda text: np.array([1, 0] if "milk" in text else [0, 1])
    await ann.has("milk", "dentist")
    reply = await ann.means(complete("teeth"))
    assert (reply.awaiting, titles(reply), reply.wrote) == ("confirmation", ["dentist"], False)


async def test_a_task_is_changed_moved_and_reopened(ann):
    await ann.has("report", notes="draft", done=True)
    await ann.means(
        task("reopen", targets=["report"]),
        update("it", priority="high", notes="for Sam", new_title="Q3 report"),
        task("move", targets=["it"], to_list="work"),
    )
    one = (await ann.tasks())["Q3 report"]
    assert (one.done, one.priority, one.notes, one.list) == (
        False,
        "high",
        "draft\nfor Sam",
        "Work",
    )


async def test_a_list_is_made_renamed_deleted_and_brought_back(ann):
    await ann.means(whole_list("create", list_name="work"))
    assert outcomes(await ann.means(whole_list("create", list_name="WORK"))) == ["list.exists"]
    await ann.has("report", on="Work")
    await ann.means(whole_list("rename", new_name="Office"))
    assert titles(await ann.means(whole_list("delete", list_name="office"))) == ["report"]
    await ann.means(YES)
    assert (await ann.lists(), await ann.tasks()) == (["To-do"], {})
    assert (await ann.means(UNDO)).awaiting is None
    assert (await ann.tasks())["report"].list == "Office"


async def test_deleting_to_do_only_empties_it(ann):
    await ann.has("tax")
    await ann.means(whole_list("delete", list_name="to-do list"))
    await ann.means(YES)
    assert (await ann.lists(), await ann.tasks()) == (["To-do"], {})


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("how would I invite my uncle", "Invite someone"),
        ("mujhe apne tasks export karne hain", "Import and export"),
        ("how would I export my reminders", "Import and export"),
    ],
)
async def test_what_is_done_in_settings_is_pointed_to(person, text, place):
    reply = await person.say(text)
    assert place in reply.reply
    assert not reply.wrote
