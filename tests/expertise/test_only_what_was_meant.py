"""Follow-ups and look-alikes never write to a task that the person did not mean."""

import pytest

from tests.support.scripted import (
    NO,
    YES,
    add,
    answer,
    chat,
    complete,
    delete,
    outcomes,
    task,
    titles,
    update,
    whole_list,
)

FRIDAY, MONDAY = "2028-06-09", "2028-06-12"


async def test_correcting_a_declined_offer_leaves_earlier_tasks_alone(ann):
    await ann.means(add("twine"))
    await ann.means(task("offer", titles=["hire a van"]))
    await ann.means(NO)
    await ann.means(answer("correct", words=["hire a car"]))
    await ann.means(YES)
    assert await ann.open_titles() == ["twine", "hire a car"]


async def test_a_title_beats_a_place(ann):
    await ann.has("oil the gate", "top up")
    await ann.means(task("read"))
    await ann.means(complete("top up"))
    assert await ann.open_titles() == ["oil the gate"]


async def test_a_range_of_places(ann):
    await ann.has("twine", "glue", "tacks", "sand")
    await ann.means(task("read"))
    await ann.means(complete("1 to 3"))
    assert await ann.open_titles() == ["sand"]


async def test_a_choice_counts_in_what_was_shown_and_asks_about_all(ann):
    await ann.has(*(f"bill {letter}x" for letter in "bcdefghijklm"))
    shown = titles(await ann.means(complete("bill")))
    assert titles(await ann.means(answer("answer", words=["the last one"]))) == shown[-1:]
    await ann.means(complete("bill"))
    assert (await ann.means(answer("answer", words=["all"]))).awaiting == "confirmation"
    assert len(await ann.open_titles()) == 11


@pytest.mark.parametrize(("title", "said"), [("fix the tap", "tape"), ("plan a party", "plane")])
async def test_a_silent_e_makes_another_word(ann, title, said):
    await ann.has(title)
    await ann.means(complete(said))
    assert await ann.open_titles() == [title]


async def test_list_names_that_differ_by_a_label_are_two_lists(ann):
    await ann.has("twine", on="Project B")
    await ann.means(add("glue", list_name="Project C"))
    assert (await ann.tasks())["glue"].list == "Project C"


async def test_a_follow_up_keeps_its_own_date(ann):
    await ann.has("optician", "vet")
    await ann.means(update("optician", when="Friday"))
    await ann.means(answer("also", words=["vet"], when="Monday"))
    assert [one.due for one in (await ann.tasks()).values()] == [FRIDAY, MONDAY]


async def test_a_yes_with_a_date_amends_the_offer(ann):
    await ann.means(task("offer", titles=["hire a van"]))
    await ann.means(answer("yes", when="Monday"))
    assert (await ann.tasks())["hire a van"].due == MONDAY


async def test_adding_what_is_about_to_be_deleted_waits_for_the_answer(ann):
    await ann.has("twine", "glue")
    await ann.means(whole_list("clear"), add("twine"))
    await ann.means(YES)
    assert await ann.open_titles() == ["twine"]


async def test_it_is_not_an_earlier_task_while_the_new_one_waits(ann):
    await ann.means(add("twine"))
    await ann.means(add("vet", when="blursday"), update("it", priority="high"))
    await ann.means(answer("answer", when="Friday"))
    assert {one.title: one.priority for one in (await ann.tasks()).values()} == {
        "vet": "high",
        "twine": None,
    }


async def test_a_correction_takes_back_the_mistake_even_after_small_talk(ann):
    await ann.has("twine", "glue")
    await ann.means(complete("twine"))
    await ann.means(chat("thanks"))
    await ann.means(answer("correct", words=["glue"]))
    assert await ann.open_titles() == ["twine"]


async def test_correcting_which_list_was_deleted_brings_it_back(ann):
    await ann.has("twine", on="Garden")
    await ann.has("glue", on="Craft")
    await ann.means(whole_list("delete", list_name="Garden"))
    await ann.means(YES)
    await ann.means(answer("correct", list_name="Craft"))
    await ann.means(YES)
    assert (await ann.lists(), await ann.open_titles()) == (["To-do", "Garden"], ["twine"])


async def test_a_request_for_another_list_drops_the_waiting_date(ann):
    await ann.means(task("add", list_name="To-do", when="Friday"))
    await ann.means(add("twine", list_name="Garden"))
    assert (await ann.tasks())["twine"].due is None


async def test_completing_asks_if_the_named_day_is_not_the_tasks(ann):
    await ann.has("vet", due=MONDAY)
    assert (await ann.means(complete("vet", due="Friday"))).awaiting == "confirmation"


async def test_a_new_date_reopens_a_finished_task(ann):
    await ann.has("vet", done=True)
    await ann.means(update("vet", when="Friday"))
    assert await ann.open_titles() == ["vet"]


async def test_details_given_with_a_twin_are_kept(ann):
    await ann.has("twine")
    await ann.means(add("twine", priority="high"))
    assert (await ann.tasks())["twine"].priority == "high"


async def test_an_unreadable_day_does_not_widen_all(ann):
    await ann.has("twine")
    assert (await ann.means(delete("all", due="blursday"))).awaiting == "detail"


async def test_more_goes_on_after_a_task_is_ticked_off(ann):
    await ann.has(*(f"seed packet {number}" for number in range(62)))
    await ann.means(task("read"))
    await ann.means(complete("the first one"))
    assert titles(await ann.means(chat("more"))) == ["seed packet 60", "seed packet 61"]


async def test_a_change_to_too_many_takes_the_first_500_and_says_so(ann):
    await ann.has(*(f"seed packet {number}" for number in range(503)))
    assert outcomes(await ann.means(delete("all"))) == ["task.only_some", "task.confirm_delete"]
    await ann.means(YES)
    assert len(await ann.open_titles()) == 3


async def test_places_count_in_the_list_that_was_read_after_adding(ann):
    await ann.has("twine", "glue")
    await ann.means(add("tacks"), task("read"))
    await ann.means(complete("the first one"))
    assert await ann.open_titles() == ["glue", "tacks"]


async def test_a_list_name_that_is_really_a_task_is_asked_about(ann):
    await ann.has("twine")
    assert titles(await ann.means(whole_list("delete", list_name="twine"))) == ["twine"]
    await ann.means(YES)
    assert await ann.open_titles() == []


async def test_renaming_it_means_the_task_or_the_list_that_was_just_talked_about(person):
    await person.say("make a list called picnic")
    await person.say("rename it to outing")
    await person.say("add lemonade")
    await person.say("rename that to cordial")
    assert (await person.lists(), await person.open_titles()) == (["To-do", "Outing"], ["cordial"])
    await person.say("add plates")
    await person.say("show the outing list")
    await person.say("rename it to beach")
    assert await person.lists() == ["To-do", "Beach"]


async def test_taking_off_the_early_reminder_keeps_the_date(ann):
    await ann.has("ferry", due=f"{FRIDAY}T16:00", lead_minutes=60)
    await ann.means(update("ferry", unset="lead"))
    ferry = (await ann.tasks())["ferry"]
    assert (ferry.due[:16], ferry.lead_minutes) == (f"{FRIDAY}T16:00", None)


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("the last couple", ["twine", "glue"]),
        ("upar wale dono", ["tacks", "sand"]),
        ("نیچے والا", ["twine", "glue", "tacks"]),
    ],
)
async def test_places_counted_from_either_end(ann, words, left):
    await ann.has("twine", "glue", "tacks", "sand")
    await ann.means(task("read"))
    await ann.means(complete(words))
    assert await ann.open_titles() == left


async def test_a_word_that_can_be_a_verb_still_tells_titles_apart(ann):
    await ann.has("return library card")
    assert (await ann.means(complete("return book card"))).awaiting == "confirmation"
    assert await ann.open_titles() == ["return library card"]


async def test_a_new_date_for_a_task_that_was_already_there_moves_it(ann):
    await ann.has("oil the gate", due=FRIDAY)
    await ann.means(add("oil the gate", when="Friday"))
    await ann.means(answer("correct", when="Monday"))
    assert await ann.open_titles() == ["oil the gate"]
    assert (await ann.tasks())["oil the gate"].due == MONDAY


async def test_correcting_an_earlier_title_does_not_take_back_the_last_change(ann):
    await ann.has("twine", "glue")
    await ann.means(complete("glue"))
    await ann.means(answer("correct", words=["wire"], wrong=["twine"]))
    await ann.means(YES)
    assert await ann.open_titles() == ["wire"]


async def test_a_corrected_date_goes_to_the_task_that_it_names(ann):
    await ann.means(add("vet", when="Friday"), add("oats", list_name="Shopping"))
    await ann.means(answer("correct", words=["the vet"], when="Monday"))
    assert {title: one.due for title, one in (await ann.tasks()).items()} == {
        "vet": MONDAY,
        "oats": None,
    }


async def test_both_takes_in_the_tasks_that_share_the_words(ann):
    await ann.has("paint the door", "paint the shed", "twine")
    assert (await ann.means(delete("both paint"))).awaiting == "confirmation"
    await ann.means(YES)
    assert await ann.open_titles() == ["twine"]


async def test_with_nothing_rung_a_time_is_for_the_task_just_added(ann):
    await ann.means(add("drain the pasta"))
    await ann.means(task("snooze", when="in ten minutes"))
    assert (await ann.tasks())["drain the pasta"].due is not None
