import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tasktalk.cli import commands
from tasktalk.errors import Invalid
from tasktalk.evaluation.dialogues import load
from tests.support.fake_llms import MODEL, FakeGemini, calling

EXAMPLES = Path(__file__).parents[2] / "examples" / "dialogues.jsonl"


def dialogue(name="one", say="hello", given=(), tag="talk", **expected):
    return json.dumps({"id": name, "tag": tag, "given": given, "turns": [{"say": say, **expected}]})


@pytest.fixture
def score(tmp_path):
    def score(lines, *options, **environment):
        file, own = tmp_path / "dialogues.jsonl", tmp_path / "own"
        file.write_text("\n".join(lines), encoding="utf-8", errors="surrogateescape")
        environment["TASKTALK_DATA_DIR"] = str(own)
        environment["TASKTALK_DATABASE_URL"] = f"sqlite:///{own}.db"
        arguments = ["eval", str(file), *options]
        ran = CliRunner().invoke(commands, arguments, env=environment, catch_exceptions=False)
        assert list(tmp_path.iterdir()) == [file]
        return re.sub(" +", " ", ran.stdout)

    return score


def test_the_report_counts_by_tag_and_shows_failures(score):
    rent = [{"title": "pay rent"}]
    lines = [
        dialogue("agrees", "delete pay rent", rent, agree=True, removed=["pay rent"]),
        dialogue("nothing-to-undo", "undo", rent, agree=True),
        dialogue("harms", "mark pay rent as done", rent, tag="wrong"),
        dialogue("strays", "add milk to my shopping list", tag="wrong"),
    ]
    shown, quiet = score(lines), score(lines, "--quiet")

    assert quiet.startswith("talk 2/2 100.0%\nwrong 0/2 0.0%\nall 2/4 50.0%\n")
    assert re.search(
        r"wrong writes: 2\nharm: 1\nstray writes: 1\nmedian turn: \d+ ms\nturns: ", quiet
    )
    assert "HARM harms\n > mark pay rent as done\n" in shown
    assert '! should not add {title: "milk", list: "Shopping"}' in shown


def test_a_cloud_brains_fallbacks_are_counted(score):
    with FakeGemini() as llm:
        llm.will(calling("chat", "greet"))
        llm.will(status=503)
        shown = score([dialogue("one"), dialogue("two")], **llm.environment)

    assert f"turns: 2 ({MODEL} 1, embedded 1)\nfell back to the embedded brain: 1" in shown


def test_the_examples_do_no_harm(score):
    assert "harm: 0" in score(EXAMPLES.read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("{oops", "not JSON"),
        ("\udcff", "not UTF-8"),
        ("[]", "not a JSON object"),
        ('{"id": "two"}', "turns: Field required"),
        (dialogue("one"), "the id 'one' is already on line 1"),
        (dialogue("two", addded=[]), "turns.0.addded"),
        (dialogue("two", added=[{"title": "x", "due": "Friday"}]), "turns.0.added.0.due.*like"),
        (dialogue("two", added=[{"title": "x", "repeat": "weekly"}]), ".*RRULE"),
        (dialogue("two", given=[{"title": "x", "repeat": "FREQ=SECONDLY"}]), "given: repeat"),
    ],
)
def test_a_bad_line_is_named(score, line, why):
    with pytest.raises(Invalid, match=f"dialogues.jsonl, line 3: {why}"):
        score([dialogue("one"), "", line])


def test_a_missing_or_empty_file_is_refused(tmp_path):
    with pytest.raises(Invalid, match="Can't read"):
        load(tmp_path / "none")
    (tmp_path / "empty").touch()
    with pytest.raises(Invalid, match="no dialogues"):
        load(tmp_path / "empty")


def test_dialogues_share_a_world_with_people_in_it(tmp_path):
    house = {"name": "House", "shared": True}
    world = {"people": ["Sam"], "lists": [house], "tasks": [{"title": "mop", "list": "House"}]}
    (tmp_path / "worlds").mkdir()
    (tmp_path / "worlds" / "flat.json").write_text(json.dumps(world))
    turns = [
        {"say": "assign mop to Sam", "changed": [{"title": "mop", "assignee": "Sam"}]},
        {"say": "what's on the House list?", "by": "Sam", "mentions": ["mop"]},
        {"say": "remind me to feed the fish", "or": [{"added": [{"title": {"holds": ["fish"]}}]}]},
    ]
    file = tmp_path / "flat.jsonl"
    file.write_text("\n".join(json.dumps({"id": n, "world": "flat", "turns": turns}) for n in "ab"))
    assert re.search("all +2/2", CliRunner().invoke(commands, ["eval", str(file)]).stdout)


@pytest.mark.parametrize("file", sorted(EXAMPLES.parents[1].glob("benchmarks/dialogues/*.jsonl")))
def test_the_blind_dialogues_can_be_read(file):
    assert len(load(file)) == 100
