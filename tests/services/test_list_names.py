"""A task reaches a shared list only if that list was plainly named, or the person has agreed."""

import pytest

from tasktalk.services.tasks import edits
from tasktalk.services.tasks.edits import PlacedFields
from tests.support.household import housemate, share
from tests.support.moving import bring_in
from tests.support.scripted import NO, YES, add, outcomes, task, update, whole_list


async def sharing(ann, name):
    await housemate(ann.app, "Ann")
    sam = await housemate(ann.app, "Sam")
    await ann.has("wrapping paper", on=name)
    await share(ann, name, sam)
    return sam


@pytest.mark.parametrize(
    ("existing", "asked_for"),
    [
        ("Our presents", "My presents"),
        ("Option", "Option A"),
        ("Room 2-34", "Room 23-4"),
        ("Room 2 34", "Room 23 4"),
        ("Party 🎂", "Party 🎄"),
        ("Book", "Books"),
        ("Shopping", "My shopping"),
        ("Shopping", "Shopping 🤫"),
    ],
)
async def test_outside_conversation_a_similar_name_is_another_list(ann, existing, asked_for):
    sam = await sharing(ann, existing)
    await ann.write(lambda s: edits.add_task(s, PlacedFields(title="watch", list=asked_for)))
    await bring_in(ann, f"Title,List\nscarf,{asked_for}\n")
    assert await sam.open_titles() == ["wrapping paper"]
    assert await ann.lists() == ["To-do", existing, asked_for]


@pytest.mark.parametrize(
    ("existing", "asked_for"),
    [
        ("Book club", "BOOK  CLUB list"),
        ("Book club", "bookclub"),
        ("Shopping", "sauda"),
        ("To-do", "my tasks"),
        ("کتابیں", "كتابيں"),
    ],
)
async def test_case_spacing_and_aliases_name_the_same_list(ann, existing, asked_for):
    await ann.has("first", on=existing)
    assert (await ann.write(lambda scope: edits.add_list(scope, asked_for))).name == existing


async def test_a_preview_names_each_list_that_gains_tasks_and_who_shares_it(ann):
    await sharing(ann, "Garden")
    report = await bring_in(ann, "Title,List\nrake,garden\nsow,Garden\ntax,\nx,New\n", dry_run=True)
    assert [tuple(one.model_dump().values()) for one in report.existing_lists] == [
        ("To-do", 1, []),
        ("Garden", 2, ["Sam"]),
    ]


@pytest.mark.parametrize(
    "call", [add("watch", list_name="my presents"), update("watch", to_list="my presents")]
)
async def test_in_conversation_a_guess_at_a_shared_list_asks_first(ann, call):
    sam = await sharing(ann, "Our presents")
    await ann.has("watch")
    asked = await ann.means(call)
    assert asked.reply == "Put **watch** on **Our presents**, which you share with **Sam**?"
    await ann.means(NO)
    assert "watch" not in await sam.tasks()
    await ann.means(call)
    await ann.means(YES)
    assert "watch" in await sam.tasks()


async def test_a_private_list_can_be_made_beside_it_and_then_wins(ann):
    sam = await sharing(ann, "Our presents")
    await ann.means(whole_list("create", list_name="my presents"))
    assert outcomes(await ann.means(add("watch", list_name="my presents"))) == ["task.added"]
    assert "watch" not in await sam.tasks()


@pytest.mark.parametrize("style", ["text", "voice"])
async def test_a_title_cannot_drive_a_terminal_or_reverse_a_line(ann, style):
    await ann.has("\x1b]0;owned\x07pay \u202eyrral\x9b2J")
    reply = (await ann.means(task("read"), style=style)).reply
    assert "pay yrral" in reply
    assert not {"\x1b", "\x07", "\u202e", "\x9b"} & set(reply)
