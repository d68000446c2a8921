from pathlib import Path

import pytest

from training import dataset, markup, standoff
from training.corpora import Row, label_by_intent

LINES = [
    "add: remind me to [t ring Omar] [w tonight] [t+ about the van]",
    "complete: [g the ironing] is done, | update: and shift [g it] to [w Monday at 4].",
    "@confirmation yes: ہاں، مگر [k چاول] رہنے دو",
]


@pytest.mark.parametrize("line", LINES)
def test_a_line_is_written_as_it_was_read(line: str) -> None:
    assert str(markup.parse(line)) == line


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("just words", "action: words"),
        ("fly: to the moon", "unknown action"),
        ("@maybe yes: sure", "unknown prefix"),
        ("answer: [t tea]", "needs @choice, @date or @detail"),
        ("add: add [t tea", "stray or nested"),
        ("add: add [z tea]", "unknown kind"),
        ("add: add [g tea]", "takes"),
        ("add: add [t tea]s", "whole words"),
        ("add: add [t+ tea]", "continues nothing"),
    ],
)
def test_a_bad_line_is_refused_with_its_cause(line: str, cause: str) -> None:
    with pytest.raises(markup.MarkupError, match=cause):
        markup.parse(line)


def test_the_checker_names_the_bad_line(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    path = tmp_path / "en-sample.txt"
    path.write_text("# A comment\nadd: add [t tea]\nfly: away\n")
    assert markup.main([str(path)]) == 1
    assert "en-sample.txt:3: unknown action" in capsys.readouterr().out


@pytest.mark.parametrize(
    "path",
    sorted(path for one in dataset.SOURCES.values() for path in one.glob("*.txt")),
    ids=lambda p: p.name,
)
def test_the_training_sentences_are_well_formed(path: Path) -> None:
    assert markup.read(path)[1] == []


@pytest.mark.parametrize("line", LINES)
def test_stand_off_labels_rebuild_the_markup(line: str) -> None:
    sentence = markup.parse(line)
    assert standoff.to_markup(standoff.to_row(sentence), sentence.text) == line


def test_stand_off_labels_hold_no_text_and_ignore_case_and_spacing() -> None:
    row = standoff.to_row(markup.parse("add: add [t green tea]."))
    assert row == f"{standoff.digest('Add green tea .')}\t-\tadd:0-12 t:3-11"
    assert standoff.to_markup(row, "Add green tea .") == "add: Add [t green tea] ."


@pytest.mark.parametrize(
    ("text", "intent", "action"),
    [
        ("is it windy", "weather", "off_topic"),
        ("much obliged", "thank_you", "thanks"),
        ("wake me at six", "alarm_set", None),
        ("remind me if it is windy", "weather", None),
        ("i need to pay the milkman", "pay_bill", None),
    ],
)
def test_what_may_be_a_task_is_never_off_topic(text: str, intent: str, action: str | None) -> None:
    sentence = label_by_intent(Row("clinc150", "en", text, intent))
    assert (sentence and sentence.clauses[0].action) == action


def test_a_dialogues_turn_has_the_account_as_the_turn_before_left_it(tmp_path: Path) -> None:
    path = tmp_path / "en-one.txt"
    path.write_text(
        "== A baker\ntasks: rye\n\nadd: add [t yeast]\nalso: [t salt]\n\nread: show it\n"
    )
    _, second, third = markup.read(path)[0]
    assert (second.last, second.account.tasks, second.account.focus) == (
        "add",
        ("rye", "yeast"),
        ("yeast",),
    )
    assert (third.last, third.account.tasks) == ("", ("rye",))
