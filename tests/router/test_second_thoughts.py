"""Changes of mind, and dates stated as facts, read by the embedded brain."""

import pytest

from tests.support.household import housemate, share


@pytest.mark.parametrize(
    "message",
    ["hang on, I haven't posted the parcel yet", "parcel abhi post nahi kiya", "actually I didn't"],
)
async def test_saying_that_a_ticked_task_was_not_done_offers_to_reopen_it(person, message):
    await person.has("post the parcel", "post the letter")
    await person.say("posted the parcel")
    if (await person.say(message)).awaiting == "confirmation":
        await person.say("yes")
    assert sorted(await person.open_titles()) == ["post the letter", "post the parcel"]


@pytest.mark.parametrize("message", ["don't delete the parcel", "I haven't posted the letter"])
async def test_other_negatives_leave_a_tick_alone(person, message):
    await person.has("post the parcel", "post the letter")
    await person.say("posted the parcel")
    assert (await person.say(message)).awaiting is None
    assert await person.open_titles() == ["post the letter"]


@pytest.mark.parametrize(("ending", "day"), [(" from now on", 17), ("", 3)])
async def test_a_monthly_repeat_moves_for_good_only_if_told_to(person, ending, day):
    await person.has("pay the childminder", due="2028-07-03", repeat="FREQ=MONTHLY;BYMONTHDAY=3")
    reply = await person.say(f"move the childminder to the 17th{ending}")
    assert (await person.tasks())["pay the childminder"].repeat == f"FREQ=MONTHLY;BYMONTHDAY={day}"
    assert ("Only this occurrence" in reply.reply) == (not ending)


async def test_the_following_weekday_is_the_one_after_the_task(person):
    await person.has("optician", due="2028-06-22")
    await person.say("move the optician to the following Tuesday")
    assert (await person.tasks())["optician"].due == "2028-06-27"


@pytest.mark.parametrize("message", ["dad's birthday is 9th aug", "move dad's birthday to Friday"])
async def test_an_occasions_date_is_not_put_on_an_errand_for_it_unasked(person, message):
    await person.has("order a cake for dad's birthday")
    reply = await person.say(message)
    tasks = await person.tasks()
    assert tasks["order a cake for dad's birthday"].due is None
    assert reply.awaiting == "confirmation" or "dad's birthday" in tasks


async def test_what_another_member_got_done_is_theirs_and_not_only_shopping(app):
    ann, bob = await housemate(app, "Ann"), await housemate(app, "Bob")
    await ann.has("bleed the radiators", on="House")
    await ann.has("flour", on="Shopping")
    await share(ann, "House", bob)
    await share(ann, "Shopping", bob)
    await ann.say("mark bleed the radiators as done")
    assert "radiators" in (await bob.say("what did Ann get done today?")).reply
    assert "You" not in (await bob.say("what did I get done today?")).reply


@pytest.mark.parametrize(
    "message",
    [
        "the school play is on 14 June 2028 so I need to iron the costume the day before",
        "Mia's recital is on June 14th 2028, remind me to iron the costume one day before",
        "panto is on 14 june so iron the costume the day before",
        "the wedding is on 14 June 2028 need to iron the costume the day before",
    ],
)
async def test_a_date_counts_from_one_that_the_same_message_states(person, message):
    await person.say("remind me to ring the garage on 3 May 2028")
    await person.say(message)
    dues = {title: task.due for title, task in (await person.tasks()).items()}
    assert dues == {"ring the garage": "2028-05-03", "iron the costume": "2028-06-13"}


async def test_before_something_unknown_today_is_not_before_today(person):
    await person.say("remind me to feed the tortoise today")
    assert "tortoise" in (await person.say("what do I have before my flight today")).reply


async def test_an_addition_that_is_given_up_asks_nothing(person):
    reply = await person.say("add er actually forget it")
    assert (reply.awaiting, await person.open_titles()) == (None, [])


async def test_a_question_that_names_a_list_reads_it(person):
    await person.say("add the water rates to my bills list")
    assert "water rates" in (await person.say("which bills haven't gone out")).reply
    assert "water rates" not in (await person.say("which planet is the largest")).reply


async def test_an_amount_goes_to_the_item_that_has_its_unit(person):
    await person.say("add 4 tins of beans and bean sprouts to my shopping list")
    await person.say("what's due today")
    await person.say("make it 6 tins of beans")
    assert sorted(await person.open_titles()) == ["6 tins of beans", "bean sprouts"]


async def test_a_time_is_not_taken_for_the_day_that_another_counts_from(person):
    await person.say("remind me to ring the garage on 3 May 2028")
    await person.say("remind me at 5pm to find the log book the day before")
    assert (await person.tasks())["find the log book"].due.startswith("2028-05-02T17:00")
