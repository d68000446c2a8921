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
