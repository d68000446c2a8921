"""From "plan my…" to the news, on the embedded brain and a loopback model."""

import pytest

from tasktalk.app import App
from tasktalk.services.jobs import lookup
from tasktalk.settings import OWNER, Settings
from tests.support.fake_llms import calling
from tests.support.planning import CAMPING, CHOICE, DATES, ITEMS, NAME, Camper, stage
from tests.support.scripted import outcomes, titles


async def test_a_plan_survives_an_invalid_stage_is_amended_applied_and_undone(any_app, llm):
    camper = await Camper.join(any_app, OWNER)
    await camper.sets_up(llm.agent)
    llm.answers(
        f"Sure! Here it is:\n```json\n{NAME}\n```\nAnything else {{today}}?",
        stage(items=[]),
        stage(items=[*ITEMS, "pack the tent"], needs_priorities=True),
        DATES,
        stage(priorities={"1": "high"}),
    )
    plan = await camper.plans()
    assert (plan.awaiting, titles(plan)) == ("confirmation", ITEMS)
    assert "- [ ] Pack the tent · Monday, June 19" in plan.reply
    assert list(plan.results[0]["rationales"]) == ["name", "items", "dates", "priorities"]
    assert "not valid. items:" in llm.prompts[2]
    for earlier in ("Camping trip", "Test the stove", "2028-06-19", "because of name"):
        assert earlier in llm.prompts[-1]

    for words in ("add marshmallows", "call it Lake trip", "move the tent to Friday"):
        assert (await camper.say(words)).awaiting == "confirmation"
    assert await camper.tasks() == {}
    await camper.say("yes, but without the stove")
    assert {t.title: (t.list, t.due, t.priority) for t in (await camper.tasks()).values()} == {
        "Book the campsite": ("Lake trip", "2028-06-07", "high"),
        "Pack the tent": ("Lake trip", "2028-06-09", None),
        "marshmallows": ("Lake trip", None, None),
    }
    assert outcomes(await camper.say("yes")) == ["confirmation.nothing_asked"]
    await camper.say("undo")
    assert await camper.tasks() == {}
    assert "Lake trip" not in await camper.lists()


@pytest.mark.parametrize(
    "answers",
    [
        ["I love camping!", '{"name": "No reason given"}'],
        [NAME, stage(items=["x" * 121]), stage(items=[f"thing {n}" for n in range(41)])],
        [NAME, CHOICE, stage(days_before={"4": 1}), stage(days_before={"1": -1})],
    ],
)
async def test_twice_invalid_fails_kindly(camper, llm, answers):
    llm.answers(*answers)
    failure = await camper.plans()
    assert failure.reply.startswith("Sorry, the model gave me no usable plan for **camping trip**")
    assert len(llm.prompts) == len(answers)
    assert outcomes(await camper.say("yes")) == ["confirmation.nothing_asked"]


async def test_a_refused_key_is_named_as_a_cause(camper, llm):
    llm.will(status=401)
    assert "key" in (await camper.plans()).reply


async def test_a_given_name_wins_and_no_date_is_made_up(camper, llm):
    llm.answers(stage(items=["Bake a cake"], name="The model's name"))
    await camper.plans("plan a birthday party and call it Big day")
    await camper.say("yes")
    cake = (await camper.tasks())["Bake a cake"]
    assert (cake.list, cake.due) == ("Big day", None)


async def test_without_a_model_the_reply_says_how_to_add_one(person):
    assert "Add a text agent" in (await person.say(CAMPING)).reply
    await person.say("remind me to plan the party")
    assert await person.open_titles() == ["plan the party"]


async def test_only_so_many_are_drafted_at_once_and_one_can_be_cancelled(camper):
    for goal in ("wedding", "wedding", "camping trip", "birthday party"):
        assert outcomes(await camper.say(f"plan my {goal}")) == ["plan.started"]
    assert outcomes(await camper.say("plan my job search")) == ["plan.too_many"]
    assert outcomes(await camper.say("is my plan ready?")) == ["plan.still_drafting"]
    await camper.say("cancel the plan")
    assert outcomes(await camper.say("plan my job search")) == ["plan.started"]


@pytest.mark.parametrize(
    ("ask", "drop", "yes", "written_in"),
    [
        ("mera camping trip plan karo", "چولہا hata do", "haan", "Urdu in Latin letters."),
        ("میرا سوات کا سفر پلان کرو", "چولہا ہٹا دو", "ہاں", "Urdu."),
    ],
)
async def test_in_urdu(camper, llm, ask, drop, yes, written_in):
    llm.answers(stage(name="سفر"), stage(items=["خیمہ", "چولہا"]))
    assert (await camper.plans(ask)).language != "en"
    assert f"Write in {written_in}" in llm.prompts[0]
    await camper.say(drop)
    assert outcomes(await camper.say("اس کا نام جھیل رکھو"))[0] == "plan.renamed"
    await camper.say(yes)
    assert await camper.open_titles() == ["خیمہ"]


async def test_a_request_that_was_cut_in_two_drafts_one_plan(camper):
    await camper.say("Plan my birthday", style="voice")
    await camper.say("Plan my birthday party", style="voice", amends=True)
    jobs = await camper.read(lambda scope: lookup.newest(scope, "plan", 10))
    assert [job.payload["goal"].removeprefix("my ") for job in jobs] == ["birthday party"]


async def test_a_cloud_brain_drafts_and_amends(tmp_path, llm):
    async with App(Settings(data_dir=tmp_path, **llm.settings)) as app:
        camper = await Camper.join(app)
        await camper.has("Clean the stove")
        llm.will(calling("plan", "start", goal="camping trip", when="the 20th"))
        llm.answers(NAME, CHOICE, DATES)
        await camper.plans()
        for words, call in (
            ("drop the stove", calling("task", "delete", targets=["the stove"])),
            ("add marshmallows", calling("task", "add", titles=["marshmallows"])),
            (
                "let's go with Lake trip as the name",
                calling("list", "rename", new_name="Lake trip"),
            ),
            ("yes", calling("confirmation", "yes")),
        ):
            llm.will(call)
            await camper.say(words)
        assert {task.title: task.list for task in (await camper.tasks()).values()} == {
            "Clean the stove": "To-do",
            **dict.fromkeys([*ITEMS[:2], "marshmallows"], "Lake trip"),
        }
