"""Whom an assigned task rings, timers, and repeats in the digest."""

from tasktalk.services.accounts import household
from tasktalk.services.reminders import digest
from tests.support.household import housemate
from tests.support.person import Person
from tests.support.scripted import YES, add, complete, task


async def test_a_rota_rings_each_in_turn_and_a_childs_task_rings_whoever_assigned_it(ann, clock):
    sam, owner = await housemate(ann.app, "Sam"), await Person.join(ann.app, "owner")
    await housemate(ann.app, "Ann")
    zara = await owner.write(lambda scope: household.add_without_sign_in(scope, "Zara").id)
    await ann.means(add("dishes", when="every day at 7pm", rota=["Sam", "me"]))
    assert (await clock.alarms(ann), await clock.alarms(sam)) == ([], ["06-07 19:00"])
    await ann.means(complete("dishes"))
    assert (await clock.alarms(ann), await clock.alarms(sam)) == (["06-08 19:00"], [])

    await ann.means(add("violin", when="4pm", person="Zara"))
    await ann.means(YES)  # to sharing Household with her
    assert (await ann.tasks())["violin"].assignee == zara
    await ann.app.start_serving()
    assert "**violin** for Zara" in (await clock.ring("2028-06-07T16:00", ann)).reply


async def test_a_timer_completes_itself_once_it_has_rung(ann, clock):
    await ann.app.start_serving()
    await ann.means(task("timer", titles=["egg"], when="6 minutes"))
    assert (await clock.ring("2028-06-07T10:06", ann)).reply == "Time's up: **egg timer**."
    assert await ann.open_titles() == []


async def test_the_digest_has_todays_turn_of_a_repeat_that_was_missed(ann, clock):
    await ann.has("stretch", due="2028-06-05", repeat="FREQ=DAILY")
    await ann.write(lambda scope: digest.set_time(scope, "07:00"))
    await ann.app.start_serving()
    today, overdue = (await clock.ring("2028-06-08T07:00", ann)).results
    assert [one["tasks"][0]["due"] for one in (today, overdue)] == ["2028-06-08", "2028-06-05"]
