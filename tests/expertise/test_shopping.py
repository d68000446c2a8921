"""Amounts, aisles and whole lists in conversation."""

import pytest

from tasktalk.services.tasks import history
from tests.support.scripted import (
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
    whole_list,
)


@pytest.mark.parametrize(
    ("there", "said", "after"),
    [
        ("yoghurt", "2 more yoghurt", ["3 yoghurt"]),
        ("2 tins of beans", "two more beans", ["4 tins of beans"]),
        ("4 limes", "6 limes", ["6 limes"]),
        ("500g lamb", "1 kg lamb", ["1 kg lamb"]),
        ("4 limes", "limes", ["4 limes"]),
        ("do kilo chawal", "aik aur kilo chawal", ["3 kilo chawal"]),
        ("500g lamb", "2 more packs of lamb", ["500g lamb", "2 packs of lamb"]),
        ("half a kilo of onions", "2 onions", ["2 onions"]),
        ("2 loaves of bread", "1 loaf of bread", ["1 loaf of bread"]),
        ("300g lamb", "200g more lamb", ["500g lamb"]),
        ("60 watt bulb", "40 watt bulb", ["60 watt bulb", "40 watt bulb"]),
        ("oat milk", "2 milk", ["oat milk", "2 milk"]),
    ],
)
async def test_another_amount_of_an_open_item_makes_no_twin(ann, there, said, after):
    await ann.has(there, on="Shopping")
    await ann.means(add(said, list_name="shopping"))
    assert await ann.open_titles() == after


async def test_an_amount_finds_its_item_without_the_list_being_named(ann):
    await ann.has("2 limes", on="Shopping")
    await ann.means(add("3 more limes"))
    assert [(one.title, one.amount) for one in (await ann.tasks()).values()] == [("5 limes", 5)]


@pytest.mark.parametrize(
    "call",
    [update("that", amount="three"), update("that", when="three"), answer("correct", words=["3"])],
)
async def test_make_that_three_changes_the_number_and_keeps_the_thing(ann, call):
    await ann.means(add("2 loaves of bread", list_name="shopping"))
    await ann.means(call)
    assert [(one.title, one.due) for one in (await ann.tasks()).values()] == [
        ("3 loaves of bread", None)
    ]


async def test_a_long_shopping_list_goes_by_aisle_and_a_correction_is_remembered(ann):
    items = ["bleach", "cheddar", "pears", "rice", "bagels", "cola", "2 onions", "shampoo", "tofu"]
    await ann.has(*items[:8], on="Shopping")
    assert titles(await ann.means(task("read", list_name="shopping"))) == items[:8]
    await ann.means(add("tofu"))
    await ann.means(update("tofu", aisle="frozen"))
    reply = await ann.means(task("read", list_name="shopping"))
    assert titles(reply) == [
        "pears",
        "2 onions",
        "bagels",
        "cheddar",
        "tofu",
        "rice",
        "cola",
        "bleach",
        "shampoo",
    ]
    assert "**Frozen**\n\n- [ ] tofu" in reply.reply
    await ann.means(complete("tofu"))
    await ann.means(add("2 packs of tofu"))
    assert (await ann.tasks())["2 packs of tofu"].aisle == "frozen"


async def test_a_copy_is_open_and_undated_and_is_one_undo(ann):
    [tent] = await ann.has("tent", on="Camping", due="2028-07-01", notes="the blue one")
    await ann.has("pegs", on="Camping", done=True, parent_id=tent.id)
    await ann.means(whole_list("copy", list_name="camping", new_name="Festival"))
    copied, pegs = (await ann.means(task("read", list_name="festival"))).results[0]["tasks"]
    assert (copied["due"], copied["notes"], pegs["parent_id"]) == (
        None,
        "the blue one",
        copied["id"],
    )
    await ann.means(UNDO)
    assert await ann.lists() == ["To-do", "Camping"]


async def test_a_reset_asks_and_keeps_the_history(ann):
    await ann.has("passport", "charger", on="Packing")
    await ann.means(complete("passport", "charger"))
    assert (await ann.means(whole_list("reset", list_name="packing"))).awaiting == "confirmation"
    await ann.means(answer("yes", keep=["charger"]))
    assert {title: one.done for title, one in (await ann.tasks()).items()} == {
        "passport": False,
        "charger": True,
    }
    assert await ann.read(lambda scope: history.count(scope, history.Filter())) == 2


async def test_one_list_is_added_to_another_without_doubles(ann):
    await ann.has("butter", "2 limes", on="Usuals")
    await ann.has("oats", on="Usuals", done=True)
    await ann.has("6 limes", on="Shopping")
    adding = whole_list("add_to", list_name="my usuals", to_list="shopping")
    assert titles(await ann.means(adding)) == ["butter", "oats"]
    assert outcomes(await ann.means(adding)) == ["list.nothing_new"]


async def test_the_ticked_ones_are_those_of_the_list_being_talked_about(ann):
    await ann.has("tax", done=True)
    await ann.has("oats", on="Shopping", done=True)
    await ann.means(task("read", list_name="shopping"))
    await ann.means(delete(state="done"))
    await ann.means(YES)
    assert list(await ann.tasks()) == ["tax"]


async def test_a_number_in_a_name_is_no_amount(ann):
    await ann.has("12 Mill Lane viewing")
    await ann.means(add("14 Mill Lane viewing"))
    assert len(await ann.open_titles()) == 2
