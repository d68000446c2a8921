"""Score a model on the held-out sentences, through the tagger that the package ships.

python -m training.evaluate CORPORA [--model FOLDER] [--mistakes FILE]
"""

import argparse
import statistics
import time
from collections import Counter, defaultdict
from pathlib import Path

from tasktalk.router.brains.embedded.clauses import Reading
from tasktalk.router.brains.embedded.labels import SPAN_KINDS
from tasktalk.router.brains.embedded.tagger import PACKAGED_MODEL, Tagger
from tasktalk.router.brains.embedded.tokens import trim
from training import dataset
from training.markup import Clause, Sentence

Meaning = list[tuple[str, list[tuple[str, str]]]]

_WRITES = {
    *("add", "shop", "complete", "reopen", "update", "unset", "delete", "undo", "snooze"),
    *("list_create", "list_rename", "list_clear", "list_delete", "share", "unshare", "leave"),
    *("skip", "pause", "timer", "list_copy", "list_reset", "list_add_to"),
}


def _spans(clause: Clause) -> list[tuple[str, str]]:
    spans: list[tuple[str, str]] = []
    for part in clause.parts:
        if not part.kind:
            continue
        kind, text = SPAN_KINDS[part.kind], trim(part.text, 0, len(part.text))
        if part.continues:
            last = max(index for index, span in enumerate(spans) if span[0] == kind)
            spans[last] = (kind, f"{spans[last][1]} {text}")
        else:
            spans.append((kind, text))
    return spans


def expected(sentence: Sentence) -> Meaning:
    return [(clause.action, _spans(clause)) for clause in sentence.clauses]


def understood(reading: Reading) -> Meaning:
    return [
        (clause.action, [(span.kind, span.text) for span in clause.spans])
        for clause in reading.clauses
    ]


def report(tagger: Tagger, sentences: list[Sentence], mistakes: Path | None = None) -> str:
    """A Markdown table by source and language. Each miss is written to `mistakes`."""
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    misses, seconds = [], []
    for sentence in sentences:
        began = time.perf_counter()
        reading = tagger.read(sentence.text, sentence.background)
        seconds.append(time.perf_counter() - began)
        wanted, got = expected(sentence), understood(reading)
        wanted_actions, actions = [each[0] for each in wanted], [each[0] for each in got]
        off_topic = wanted_actions == ["off_topic"]
        tallies[sentence.source, sentence.language].update(
            all=1,
            action=int(actions == wanted_actions),
            exact=int(got == wanted),
            language=int(reading.language == sentence.language),
            off_topic=int(off_topic),
            written=int(off_topic and not _WRITES.isdisjoint(actions)),
        )
        if got != wanted:
            confidence = min(clause.confidence for clause in reading.clauses)
            misses.append(f"{sentence.source}\t{sentence}\n\t{confidence:.2f} {got}\n")
    if mistakes:
        mistakes.write_text("".join(misses), encoding="utf-8")

    lines = [
        "| Source | Language | Sentences | Action right | All exact | Language right "
        "| Off-topic taken for a write |",
        "|---|---|---|---|---|---|---|",
    ]
    for (source, language), tally in sorted(tallies.items()):
        shares = [f"{tally[key] / tally['all']:.1%}" for key in ("action", "exact", "language")]
        written = f"{tally['written']} of {tally['off_topic']}" if tally["off_topic"] else ""
        lines.append(f"| {' | '.join([source, language, str(tally['all']), *shares, written])} |")
    return "\n".join([*lines, "", f"Median {1000 * statistics.median(seconds):.1f} ms a sentence."])


def main() -> None:
    parser = argparse.ArgumentParser(description="Score a model on the held-out sentences.")
    parser.add_argument("corpora", type=Path, help="the folder of public corpora")
    parser.add_argument("--model", type=Path, default=PACKAGED_MODEL)
    parser.add_argument("--mistakes", type=Path, help="a file to list each miss in")
    options = parser.parse_args()
    _, held_out = dataset.split(dataset.load(options.corpora))
    print(report(Tagger(options.model), held_out, options.mistakes))


if __name__ == "__main__":
    main()
