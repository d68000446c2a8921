"""Keep labels for corpus sentences without keeping the sentences, which are not ours to ship.

    python -m training.standoff store CORPORA FILE...   markup to corpus_labels/*.tsv
    python -m training.standoff edit CORPORA FOLDER     corpus_labels/*.tsv to markup

A row is a sentence's hash, its prefixes, and its clauses, such as `add:0-21 t:3-7 l:11-17`.
The hash and the offsets ignore whitespace, and the hash ignores case.
"""

import argparse
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from training import markup
from training.corpora import Row, read_rows
from training.markup import Sentence

FOLDER = Path(__file__).parent / "corpus_labels"


def digest(text: str) -> str:
    return hashlib.sha256("".join(text.lower().split()).encode()).hexdigest()[:12]


def index(rows: Iterable[Row]) -> dict[str, str]:
    return {digest(row.text): row.text for row in rows}


def to_row(sentence: Sentence) -> str:
    clauses, position = [], 0
    for clause in sentence.clauses:
        clause_start, spans = position, []
        for part in clause.parts:
            start, position = position, position + len("".join(part.text.split()))
            if part.kind:
                spans.append(f"{part.kind}{'+' * part.continues}:{start}-{position}")
        clauses.append(" ".join([f"{clause.action}:{clause_start}-{position}", *spans]))
    return "\t".join([digest(sentence.text), sentence.prefixes.strip() or "-", *clauses])


def to_markup(row: str, text: str) -> str:
    _, prefixes, *clauses = row.split("\t")
    places = [place for place, char in enumerate(text) if not char.isspace()]

    def locate(field: str) -> tuple[str, int, int]:
        label, offsets = field.split(":")
        start, end = map(int, offsets.split("-"))
        return label, places[start], places[end - 1] + 1

    written = []
    for clause in clauses:
        (action, position, clause_end), *spans = map(locate, clause.split())
        words = ""
        for kind, start, end in spans:
            words += f"{text[position:start]}[{kind} {text[start:end]}]"
            position = end
        written.append(f"{action}: {words}{text[position:clause_end]}")
    return ("" if prefixes == "-" else f"{prefixes} ") + " | ".join(written)


def _lines(path: Path, texts: dict[str, str]) -> Iterator[str]:
    for _, row in markup.numbered_lines(path):
        if text := texts.get(row.partition("\t")[0]):
            yield to_markup(row, text)


def load(texts: dict[str, str]) -> Iterator[Sentence]:
    """Join the stored labels with the corpora. Files are named `<language>-<corpus>[-topic]`."""
    for path in sorted(FOLDER.glob("*.tsv")):
        for line in _lines(path, texts):
            yield markup.parse(line, markup.language_of(path), path.stem.split("-")[1])


def store(path: Path, texts: dict[str, str]) -> None:
    sentences, complaints = markup.read(path)
    rows = {digest(each.text): to_row(each) for each in sentences if digest(each.text) in texts}
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{path.stem}.tsv").write_text("".join(f"{row}\n" for row in rows.values()))
    strangers = sum(digest(each.text) not in texts for each in sentences)
    print(f"{path.name}: {len(rows)} stored, {len(complaints)} bad, {strangers} not in a corpus")


def edit(folder: Path, texts: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in FOLDER.glob("*.tsv"):
        lines = "".join(f"{line}\n" for line in _lines(path, texts))
        (folder / f"{path.stem}.txt").write_text(lines, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["store", "edit"])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("paths", type=Path, nargs="+")
    options = parser.parse_args()
    texts = index(read_rows(options.corpora))
    for path in options.paths:
        (store if options.command == "store" else edit)(path, texts)


if __name__ == "__main__":
    main()
