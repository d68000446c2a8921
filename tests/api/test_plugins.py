"""Finding plug-ins, and skipping those that are broken."""

from datetime import date
from typing import ClassVar

import pytest

from tasktalk import api
from tasktalk.app import App
from tasktalk.cli.serve import serve
from tasktalk.errors import Invalid
from tasktalk.settings import Settings
from tests.support.api import client_for
from tests.support.person import Person

GUEST = """
from tasktalk.api import *

class Sound(Expert):
    name = "sound"
    description = "Does little."
    request_model = Request
    templates = {"en": {"sound.done": "Done."}}
    def handle(self, request, turn): ...

def expert(name, **changes):
    usual = {"name": name, "templates": {"en": {name + ".done": "Done."}}}
    return type(name, (Sound,), usual | changes)

def channel(name, **changes):
    return type(name, (Channel,), {"name": name, **changes})

def fail(*_):
    raise RuntimeError("secret-key")

async def later(*_): ...

task = expert("task")
misnamed = Sound
unclosed = expert("unclosed", templates={"en": {"unclosed.done": "Done {thing"}})
prying = expert("prying", templates={"en": {"prying.done": "{thing.real}"}})
foreign = expert("foreign", templates={"en": {"task.added": "Mine."}})
french = expert("french", templates={"en": {"french.a": "A"}, "fr": {}})
wordless = expert("wordless", templates={})
slotted = expert("slotted", examples=["do [nothing now]"])
modelless = expert("modelless", request_model=dict)
waiting = expert("waiting", handle=later)
chat = channel("chat")
crashing = channel("crashing", __init__=fail)
unrouted = channel("unrouted", routes=lambda _: ["/here"])
unworded = channel("unworded", formatter="plain")
unset = channel("unset", is_configured=lambda _: False, routes=fail)
mindless = type("Mindless", (Brain,), {"name": "mindless"})
"""
BROKEN = {
    "expert": {
        "task": "another expert has that name",
        "misnamed": "must be that of its entry point",
        "unclosed": "bad blank",
        "prying": "bad blank",
        "foreign": "must begin with `foreign.`",
        "french": "one of en, ur, roman_ur",
        "wordless": "no English templates",
        "slotted": "no field nothing",
        "modelless": "request_model",
        "waiting": "must not be async",
    },
    "channel": {
        "chat": "another channel has that name",
        "crashing": "RuntimeError at",
        "fail": "not a subclass of tasktalk.api.Channel",
        "unrouted": "APIRouter",
        "unworded": "formatter",
    },
    "brain": {"mindless": "no `understand` method"},
}


@pytest.fixture
def guest(install):
    groups = {f"tasktalk.{kind}s": {n: f"guest:{n}" for n in BROKEN[kind]} for kind in BROKEN}
    groups["tasktalk.experts"] |= {"sound": "guest:Sound", "absent": "no_such_module:Absent"}
    groups["tasktalk.channels"] |= {"unset": "guest:unset", "leaving": "leaving:Leaving"}
    install({"guest": GUEST, "leaving": "raise SystemExit(1)"}, groups)


async def test_each_broken_plugin_gets_one_line_and_the_rest_works(guest, tmp_path, caplog):
    expected = {name: cause for kind in BROKEN.values() for name, cause in kind.items()}
    expected |= {"absent": "No module named 'no_such_module'", "leaving": "SystemExit"}

    async with App(Settings(data_dir=tmp_path, brain="mindless")) as app:
        answer = await (await client_for(app)).post("/chat", json={"message": "add milk"})

    assert answer.json()["wrote"]
    causes = {fault.name: fault.cause for fault in app.plugins.faults}
    assert causes.keys() == expected.keys()
    assert [name for name in causes if expected[name] not in causes[name]] == []
    lines = [one.message for one in caplog.records if one.name.startswith("tasktalk")]
    assert lines == [str(fault) for fault in app.plugins.faults]
    assert not any("\n" in line or "secret-key" in line for line in lines)
    assert not app.channels.channels


@pytest.mark.parametrize(
    ("setting", "known"),
    [
        ("BRAIN", "embedded, gemini, openai, azure, mindless"),
        ("STT", "local, google, gemini"),
        ("TTS", "local, google"),
    ],
)
def test_an_unknown_name_stops_the_start(guest, tmp_path, monkeypatch, setting, known):
    monkeypatch.setenv("TASKTALK_DATA_DIR", str(tmp_path))
    monkeypatch.setenv(f"TASKTALK_{setting}", "nonsense")
    for start in (serve, lambda: App(Settings())):
        with pytest.raises(Invalid, match=rf"^TASKTALK_{setting}: must be one of {known}\.$"):
            start()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"dat_dir": "x"}, "no setting called dat_dir"),
        ({"max_calls": 0}, "TASKTALK_MAX_CALLS"),
        ({"plugins": [print]}, "A plug-in is a subclass"),
    ],
)
async def test_embedding_names_a_bad_argument(tmp_path, given, cause):
    with pytest.raises(api.Refusal, match=cause):
        await api.embed(data_dir=tmp_path, **given).__aenter__()


async def test_a_program_chooses_its_formatter_and_holds_a_conversation(tmp_path):
    async with api.embed(data_dir=tmp_path, formatter=api.TextFormatter) as host:
        await host.ensure_user("ann")
        added = await host.say("add milk", "ann", request_id="1")
        assert "**milk**" in added.reply
        assert await host.say("add milk", "ann", request_id="1") == added
        plain = await host.word("ann", added, api.PlainFormatter)
        assert plain.reply == added.reply.replace("**", "")
        assert not (await host.say("mark it done", "ann", place="elsewhere")).wrote
        assert (await host.say("mark it done", "ann")).wrote


async def test_a_bad_turn_is_refused_with_its_cause(tmp_path):
    bad = {
        "account": {"user_id": "nobody"},
        "timezone": {"timezone": "Mars/Olympus"},
        "128 characters": {"request_id": "x" * 129},
        "NUL": {"request_id": "\0"},
    }
    async with api.embed(data_dir=tmp_path) as host:
        for cause, given in bad.items():
            with pytest.raises(api.Refusal, match=cause):
                await host.say("add milk", **given)
        assert not (await host.say(" ")).wrote


class PackRequest(api.Request):
    place: api.Words = ""


class Packed(api.Result):
    titles: list[str] = []


class Packing(api.Expert[PackRequest]):
    name = "packing"
    description = "Starts a packing list."
    request_model = PackRequest
    examples = ("prepare my suitcase", "prepare my suitcase for [place Rome]")
    templates: ClassVar = {
        "en": {"packing.where": "Where?", "packing.sure": "Sure?", "packing.has": "Pack {titles}."}
    }

    def handle(self, request, turn):
        if not request.place:
            turn.need("place", api.Result(outcome="packing.where"))
        if turn.tasks("Packing"):
            turn.confirm(api.Result(outcome="packing.sure"))
        turn.add_task(f"map of {request.place}", "Packing", due=date(turn.now.year, 12, 1))
        turn.tell(Packed(outcome="packing.has", titles=[t.title for t in turn.tasks("Packing")]))


async def test_an_expert_asks_and_reads_and_adds_only_its_users_tasks(tmp_path):
    async with App(Settings(data_dir=tmp_path), plugins=[Packing]) as app:
        ann, bob = await Person.join(app), await Person.join(app)
        await bob.has("socks", on="Packing")

        assert (await ann.say("prepare my suitcase")).awaiting == "detail"
        assert (await ann.say("Oslo")).reply == "Pack **map of Oslo**."
        assert (await ann.say("prepare my suitcase for Lima")).awaiting == "confirmation"
        await ann.say("yes")
        lima = (await ann.tasks())["map of Lima"]
        assert (lima.list, lima.due) == ("Packing", "2028-12-01")
        await ann.say("undo")
        assert await ann.open_titles() == ["map of Oslo"]


async def test_a_brain_is_shown_the_conversation_and_can_not_invent_words(tmp_path):
    prompts = []

    class Inventive(api.Brain):
        name = "inventive"

        async def understand(self, prompt):
            prompts.append(prompt)
            return [api.Call("task", {"action": "add", "titles": ["a yacht"]})]

    async with App(Settings(data_dir=tmp_path, brain="inventive"), plugins=[Inventive]) as app:
        ann = await Person.join(app)
        asked = await ann.say("remind me tomorrow")
        await ann.say("call the bank")
        assert await ann.open_titles() == ["call the bank"]

    last = prompts[-1]
    assert (last.message, last.awaiting) == ("call the bank", "detail")
    assert last.history == [("remind me tomorrow", asked.reply)]
    assert (
        "titles" in {one["name"]: one for one in last.experts}["task"]["parameters"]["properties"]
    )
