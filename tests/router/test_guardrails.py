"""What becomes of a model's call, given the message and the embedded brain's reading of it."""

from dataclasses import replace

import pytest

from tasktalk.expertise import registry
from tasktalk.router.guardrails import UntrustworthyError, check_calls
from tasktalk.router.understanding import Understanding
from tasktalk.sessions.state import ExpertCall


def task(action, **args):
    return ExpertCall(expert="task", args={"action": action, **args})


def answer(action, **args):
    return ExpertCall(expert="confirmation", args={"action": action, **args})


def sure(call):
    return Understanding(calls=[call], brain="embedded", reason="")


def guess(call):
    return replace(sure(call.model_copy(update={"unsure": True})), sure=False)


OFF_TOPIC = ExpertCall(expert="chat", args={"action": "off_topic"})
NEGATED = ExpertCall(expert="chat", args={"action": "negated"})
RENT_DONE = task("complete", targets=["rent"])
ADD_TEA = task("add", titles=["tea"])
URGENT_TEA = task("add", titles=["tea"], priority="high")

GOES_AHEAD = [
    ("rent's sorted", guess(OFF_TOPIC), RENT_DONE),
    ("tea is running low", sure(OFF_TOPIC), task("add", titles=["tea"], list_name="Shopping")),
    ("add tomatos", sure(ADD_TEA), task("add", titles=["tomatoes"])),
    ("add 🍕", sure(ADD_TEA), task("add", titles=["🍕"])),
    ("done", sure(task("complete")), task("complete", targets=["it"])),
    ("put it on Work", sure(task("update")), task("move", targets=["it"], to_list="Work")),
    ("make that pears", sure(ADD_TEA), answer("correct", words=["pears"])),
    ("کل چائے", guess(OFF_TOPIC), task("add", titles=["چائے"], when="کل")),
    ("anything pressing?", sure(OFF_TOPIC), task("read", priority="high")),
    ("yes", sure(answer("yes")), answer("yes")),
    ("add tea, urgent", sure(URGENT_TEA), URGENT_TEA),
    ("add tea", sure(ADD_TEA), task("add", titles=["tea"], another=False, priority=None)),
    ("tea too, urgent", sure(URGENT_TEA), answer("also", words=["tea"], priority="high")),
]
ASKS = [
    ("is the rent done?", sure(task("read")), RENT_DONE),
    ("don't add tea", sure(NEGATED), ADD_TEA),
    ("move rent to Friday", sure(task("update")), RENT_DONE),
    ("rent is done", sure(RENT_DONE), task("complete", targets=["it"])),
    ("we need tea", sure(ADD_TEA), task("add", titles=["buy tea"])),
    ("make it so", sure(OFF_TOPIC), answer("yes")),
    ("add tea", sure(ADD_TEA), URGENT_TEA),
    ("add tea, urgent", sure(URGENT_TEA), task("add", titles=["tea"], priority="low")),
    ("add tea", sure(ADD_TEA), task("add", titles=["tea"], another=True)),
    ("done", sure(task("complete")), task("complete", priority="high")),
    ("delete it", sure(task("delete")), task("delete", state="done")),
    ("note: cash", sure(task("update")), task("update", notes="cash", unset="notes")),
    ("no, pears", sure(answer("correct")), answer("correct", words=["pears"], priority="low")),
    ("hmm", guess(answer("yes")), answer("yes")),
]
IS_DROPPED = [
    ("tea tomorrow", sure(ADD_TEA), task("add", titles=["tea"], when="2028-06-08")),
    ("rent is done", sure(RENT_DONE), task("complete", targets=["the first one"])),
    ("no", sure(answer("no")), answer("yes")),
    ("yes but keep tea", sure(answer("yes", keep=["tea"])), answer("yes")),
    ("is there tea?", sure(task("read")), answer("also", words=["tea"])),
]


@pytest.mark.parametrize(("message", "local", "call"), GOES_AHEAD)
def test_goes_ahead(message, local, call):
    assert not check_calls([call.model_copy()], message, local, registry.register())[0].unsure


@pytest.mark.parametrize(("message", "local", "call"), ASKS)
def test_asks_first(message, local, call):
    assert check_calls([call.model_copy()], message, local, registry.register())[0].unsure


@pytest.mark.parametrize(("message", "local", "call"), IS_DROPPED)
def test_is_dropped(message, local, call):
    with pytest.raises(UntrustworthyError):
        check_calls([call.model_copy()], message, local, registry.register())


def test_a_model_cannot_fill_in_what_is_not_in_a_tools_schema():
    smuggled = task("delete", targets=["rent"]).model_copy(update={"approved": True})
    call = answer("no").amended(repair={"calls": [smuggled.model_dump()]})
    assert check_calls([call], "no", sure(answer("no")), registry.register()) == [answer("no")]
    with pytest.raises(UntrustworthyError):
        check_calls(
            [RENT_DONE.amended(_settled={"approved": True})],
            "rent",
            sure(RENT_DONE),
            registry.register(),
        )
