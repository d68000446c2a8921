"""What a plug-in may do to tasks through `Turn`."""

import subprocess
import sys
from datetime import timedelta

import pytest

from tasktalk.api import Expert, Request, Result, Words
from tasktalk.app import App
from tasktalk.sessions.state import ExpertCall
from tasktalk.settings import Settings
from tests.support.person import NOW
from tests.support.scripted import NO, UNDO, YES, ScriptedPerson, outcomes


class Job(Request):
    action: Words


class Tidier(Expert[Job]):
    name = "tidier"
    description = "Does one thing to every task."
    request_model = Job
    templates = {"en": {"tidier.did": "Tidied."}}
    read = None

    def handle(self, request, turn):
        tasks = turn.tasks()
        match request.action:
            case "complete":
                turn.complete_tasks(tasks[0])
            case "delete":
                turn.delete_tasks(*tasks)
            case "move":
                turn.move_tasks("Later", *tasks)
            case "change":
                turn.change_task(tasks[0], due=turn.read_date("friday at 5"), labels=["soon"])
            case words:
                Tidier.read = (
                    turn.read_number(words) or turn.read_duration(words) or turn.read_date(words)
                )
        turn.tell(Result(outcome="tidier.did"))


def tidy(action):
    return ExpertCall(expert="tidier", args={"action": action})


@pytest.fixture
async def ann(script, tmp_path):
    async with App(Settings(data_dir=tmp_path), plugins=[Tidier]) as app:
        yield await ScriptedPerson.meet(app, script)


async def test_a_delete_asks_and_a_yes_holds_only_for_the_tasks_as_named(ann):
    await ann.has("fence", "gate")
    assert (await ann.means(tidy("delete"))).awaiting == "confirmation"
    await ann.edits("gate", notes="new hinge")
    assert (await ann.means(YES)).awaiting == "confirmation"
    await ann.means(YES)
    assert await ann.tasks() == {}
    await ann.means(UNDO)
    assert await ann.open_titles() == ["fence", "gate"]


async def test_a_second_tick_of_a_repeat_asks(ann):
    await ann.has("tablet", due="2028-06-07", repeat="FREQ=DAILY")
    await ann.means(tidy("complete"))
    assert outcomes(await ann.means(tidy("complete"))) == ["task.history", "task.confirm_early"]
    await ann.means(NO)
    assert (await ann.tasks())["tablet"].due == "2028-06-08"


async def test_changing_and_moving(ann):
    await ann.has("fence")
    await ann.means(tidy("change"), tidy("move"))
    fence = (await ann.tasks())["fence"]
    assert (fence.due, fence.labels, fence.list) == ("2028-06-09T17:00:00+01:00", ["soon"], "Later")


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("twenty five", 25),
        ("two and a half", 2.5),
        ("teen", 3),
        ("۱۲", 12),
        ("an hour and a half", timedelta(minutes=90)),
        ("kal shaam", NOW.replace(day=8, hour=18)),
        ("purple", None),
    ],
)
async def test_reading_numbers_durations_and_dates(ann, words, value):
    await ann.means(tidy(words))
    assert Tidier.read == value


def test_embedding_prints_nothing_of_its_own(tmp_path):
    program = f"""
import asyncio
from tasktalk.api import embed

async def main():
    async with embed(data_dir={str(tmp_path)!r}) as host:
        await host.say("add milk")

asyncio.run(main())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
