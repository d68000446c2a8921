"""Amounts, dates and denials as people let them fall, read by the embedded brain."""

from datetime import datetime

import pytest


@pytest.mark.parametrize(
    "message",
    [
        "fed the cat but still havent rung the vet",
        "haven't rung the vet yet but I did feed the cat",
    ],
)
async def test_what_was_done_is_ticked_beside_what_was_not(person, message):
    await person.has("feed the cat", "ring the vet")
    await person.say(message)
    assert await person.open_titles() == ["ring the vet"]


async def test_a_task_that_is_not_done_after_all_is_reopened(person):
    await person.has("sort the photos")
    await person.say("tick off the photos")
    await person.say("the photos arent done actually, found another box")
    assert await person.open_titles() == ["sort the photos"]


async def test_the_number_before_a_month_is_its_day(person):
    await person.say("optician 6 sept quarter to 10")
    assert (await person.tasks())["optician"].due[5:16] == "09-06T09:45"


async def test_a_timer_keeps_its_half_hour(person):
    await person.say("give me two hours and a half and then tell me to turn the ham")
    dues = [datetime.fromisoformat(one.due) for one in (await person.tasks()).values() if one.due]
    assert [round((due.timestamp() - person.now.timestamp()) / 600) for due in dues] == [15]


@pytest.mark.parametrize(
    ("message", "title"),
    [("need another 2 lemons", "5 lemons"), ("make it 8 lemons, doing a tart", "8 lemons")],
)
async def test_an_items_amount_is_changed_in_passing(person, message, title):
    await person.has("3 lemons", on="Shopping")
    await person.say(message)
    assert await person.open_titles() == [title]


async def test_an_amount_after_its_item_is_no_item(person):
    await person.say("chai ki patti khatam ho gayi hai do dabbe likh lo aur ek kilo suji bhi")
    assert sorted(await person.open_titles()) == ["do dabbe chai ki patti", "ek kilo suji"]


async def test_asking_after_a_grocery_makes_its_list_the_subject(person):
    await person.has("butter", on="Shopping")
    await person.say("is butter on the list")
    await person.say("add capers")
    assert (await person.tasks())["capers"].list == "Shopping"


async def test_a_list_is_found_by_one_of_its_words_in_the_other_script(person):
    await person.has("chawal", on="Sauda")
    await person.has("mehndi", on="Sana ki shadi")
    assert "mehndi" in (await person.say("شادی کی لسٹ دکھاؤ")).reply


async def test_one_word_that_sounds_like_a_titles_does_not_tick_it(person):
    await person.has("ابو کا دل کا چیک اپ")
    await person.say("cheque book mil gayi")
    assert await person.open_titles() == ["ابو کا دل کا چیک اپ"]
