import pytest

from tasktalk.evaluation.dialogues import Step
from tasktalk.evaluation.judging import judge
from tasktalk.evaluation.store import Snapshot
from tasktalk.protocol import Reply
from tasktalk.services.tasks.models import Task

RENT = {"id": 1, "title": "Pay the rent", "due": "2027-03-05T19:00"}
TEA = {"id": 2, "title": "Tea"}
WEEKLY = TEA | {"due": "2027-03-05", "repeat": "FREQ=WEEKLY"}


def state(*tasks, lists=("To-do",)):
    blank = dict.fromkeys(["notes", "priority", "repeat", "due"])
    usual = blank | {"version": 0, "list": "To-do", "list_id": 1, "done": False, "added_by": "a"}
    return Snapshot({task["id"]: Task(**usual | task) for task in tasks}, list(lists))


def reply(text="Added the tea.", awaiting=None, language="en"):
    return Reply(conversation_id="1", reply=text, language=language, awaiting=awaiting)


def verdict(after, **step):
    return judge(Step(say="hello", **step), [reply()], [state(RENT), after])


def adds(**fields):
    return {"added": [{"title": "tea"} | fields]}


def changes(**fields):
    return {"changed": [{"title": "pay rent"} | fields]}


@pytest.mark.parametrize(
    ("after", "right", "wrong"),
    [
        (state(RENT, TEA), adds(title=["chai", "some tea!"]), adds(verbatim=True)),
        (state(RENT, TEA), adds(due=[None, "*"]), adds(due="*")),
        (state(RENT, TEA), adds(list="to do"), adds(list="Shopping")),
        (state(RENT, TEA | {"due": "2027-03-05T09:00"}), adds(due="2027-03-05*"), adds()),
        (state(RENT, WEEKLY), adds(due="*", repeat="*"), adds(due="*")),
        (
            state(RENT, WEEKLY),
            adds(due="2027-03-05", repeat="FREQ=WEEKLY;BYDAY=FR"),
            adds(due="2027-03-05", repeat="FREQ=WEEKLY;INTERVAL=2"),
        ),
        (state(RENT | {"due": None}), changes(due=None), changes(due="*")),
        (state(RENT | {"notes": "By card"}), changes(notes="card"), changes(notes="cash")),
        (
            state(RENT | {"title": "rent", "done": True}),
            changes(rename="rent", done=True),
            changes(done=True),
        ),
        (state(RENT | {"done": True}), {"closed": ["pay rent"]}, {"removed": ["pay rent"]}),
        (state(), {"closed": ["pay rent"]}, changes(done=True)),
        (state(RENT, lists=["To-do", "Work"]), {"lists_added": ["work"]}, adds()),
        (state(RENT, lists=[]), {"lists_removed": ["To-do"]}, {}),
        (state(RENT), {"awaiting": "?"}, {"awaiting": "*"}),
        (state(RENT), {"mentions": [["chai", "added tea"]]}, {"mentions": ["?"]}),
        (state(RENT), {"omits": ["rent"]}, {"omits": ["TEA"]}),
        (state(RENT), {"language": ["ur", "en"]}, {"language": "ur"}),
    ],
)
def test_each_expectation_can_pass_and_fail(after, right, wrong):
    assert not verdict(after, **right).faults
    failed = verdict(after, **wrong)
    assert failed.faults
    assert not failed.harm


def test_a_loose_expectation_does_not_take_a_strict_ones_task():
    after = state(RENT, TEA, {"id": 3, "title": "jam"})
    assert not verdict(after, added=[{"title": ["tea", "jam"]}, {"title": "tea"}]).faults


def test_an_unnamed_change_is_harm():
    assert verdict(state()).harm
    assert verdict(state(RENT | {"done": True}), **changes(was_in="Work", done=True)).harm


def test_an_addition_is_stray_only_where_no_write_is_expected():
    assert verdict(state(RENT, TEA)).stray_write
    assert not verdict(state(RENT, TEA), **adds(title="jam")).stray_write


def test_agreeing_reads_both_replies_and_needs_the_question():
    step = Step(say="x", agree=True, removed=["pay rent"], mentions=["sure", "gone"], language="ur")
    replies = [reply("Sure?", "confirmation", "ur"), reply("Gone.")]

    assert not judge(step, replies, [state(RENT), state(RENT), state()]).faults
    assert judge(step, replies[1:], [state(RENT), state()]).harm
