from itertools import islice
from pathlib import Path
from random import Random

import pytest

from tasktalk.router.brains.embedded.labels import ACTION_SPANS, LANGUAGES, Language, answer_kinds
from training import dataset, markup
from training.grammar import Grammar
from training.markup import Sentence
from training.questions import vary_question


@pytest.fixture(scope="module")
def sentences() -> list[Sentence]:
    paths = sorted(path for one in dataset.SOURCES.values() for path in one.glob("*.txt"))
    return [sentence for path in paths for sentence in markup.read(path, "free")[0]]


@pytest.fixture
def corpora(tmp_path: Path) -> Path:
    (tmp_path / "hinglish-top.jsonl").touch()
    return tmp_path


def variants(line: str) -> set[tuple[str | None, str]]:
    random = Random(0)
    varied = (vary_question(markup.parse(line), random) for _ in range(200))
    return {(each.asked, each.clauses[0].action) for each in varied}


@pytest.mark.parametrize("language", LANGUAGES)
def test_templates_make_well_formed_sentences(language: Language) -> None:
    grammar = Grammar(Random(0))
    for _ in range(2000):
        assert not set(grammar.sentence(language).text) & set("<>{}")


def test_varied_sentences_keep_to_the_labels(sentences: list[Sentence], corpora: Path) -> None:
    for sentence in islice(dataset.Stream(sentences, corpora, seed=0), 3000):
        for clause in sentence.clauses:
            answers = clause.action == "answer"
            allowed = answer_kinds(sentence.asked) if answers else ACTION_SPANS[clause.action]
            assert set(clause.kinds) <= set(allowed), sentence


def test_a_seed_fixes_the_stream(sentences: list[Sentence], corpora: Path) -> None:
    first, second = (list(islice(dataset.Stream(sentences, corpora, 1), 200)) for _ in range(2))
    assert first == second


def test_a_sentence_stays_held_out_when_others_are_added(sentences: list[Sentence]) -> None:
    _, held_out = dataset.split(sentences)
    assert 0.03 < len(held_out) / len(sentences) < 0.07
    assert set(dataset.split(sentences[::2])[1]) <= set(held_out)


def test_a_bare_phrase_becomes_the_answer_to_a_question() -> None:
    assert variants("offer: [t fix the gate]") == {
        (None, "offer"),
        ("confirmation", "offer"),
        ("detail", "answer"),
    }


def test_delete_it_is_a_yes_only_while_a_confirmation_is_open() -> None:
    assert variants("@confirmation yes: delete it") == {("confirmation", "yes")}
    assert ("confirmation", "delete") not in variants("delete: delete [g it]")
