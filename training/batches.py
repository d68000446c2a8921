"""Turn sentences into tensors, packed end to end in rows so that no work goes on padding."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial

import torch
from tokenizers import Tokenizer
from torch import Tensor

from tasktalk.router.brains.embedded.labels import ACTIONS, LANGUAGES, QUESTIONS, TAGS
from tasktalk.router.brains.embedded.tagger import CLOSE_ID, MAX_PIECES, OPEN_ID, piece_ids
from tasktalk.router.brains.embedded.tokens import split_words
from training.markup import Sentence

ROWS, ROW_PIECES = 6, MAX_PIECES + 2


@dataclass
class Example:
    sentence: Sentence
    pieces: list[int] = field(default_factory=lambda: [OPEN_ID])
    # For each word: the place of its first piece, its clause and its tag.
    words: list[tuple[int, int, int]] = field(default_factory=list)


@dataclass(frozen=True)
class Batch:
    inputs: tuple[Tensor, Tensor, Tensor, Tensor]
    # One entry a word:
    places: Tensor
    tags: Tensor
    clauses: Tensor
    languages: Tensor
    # One entry a clause:
    actions: Tensor
    sentence_count: int


def encode(sentence: Sentence, pieces_of: Callable[[str], list[int]]) -> Example:
    example = Example(sentence)
    for number, clause in enumerate(sentence.clauses):
        for part in clause.parts:
            for index, word in enumerate(split_words(part.text)):
                edge = "I" if index or part.continues else "B"
                tag = TAGS.index(f"{edge}-{part.kind}" if part.kind else "O")
                example.words.append((len(example.pieces), number, tag))
                example.pieces += pieces_of(word.text)
    example.pieces.append(CLOSE_ID)
    return example


def batches(sentences: Iterable[Sentence], tokenizer: Tokenizer) -> Iterator[Batch]:
    pieces_of = cache(partial(piece_ids, tokenizer))
    examples = (encode(sentence, pieces_of) for sentence in sentences)
    usable = (each for each in examples if each.words and len(each.pieces) <= ROW_PIECES)
    waiting: list[Example] = []
    for example in usable:
        waiting.append(example)
        if sum(len(each.pieces) for each in waiting) > 1.4 * ROWS * ROW_PIECES:
            rows, waiting = _pack(waiting)
            yield _tensors(rows)


def _pack(examples: list[Example]) -> tuple[list[list[Example]], list[Example]]:
    """Put each example in the first row with room. Also returns those left over."""
    rows: list[list[Example]] = [[] for _ in range(ROWS)]
    room, left_over = [ROW_PIECES] * ROWS, []
    for example in examples:
        row = next((row for row in range(ROWS) if room[row] >= len(example.pieces)), None)
        if row is None:
            left_over.append(example)
        else:
            rows[row].append(example)
            room[row] -= len(example.pieces)
    return rows, left_over


def _tensors(rows: list[list[Example]]) -> Batch:
    cells, words, actions = [], [], []
    for row in rows:
        for owner, example in enumerate(row):
            sentence = example.sentence
            question = QUESTIONS.index(sentence.awaiting)
            language = LANGUAGES.index(sentence.language)
            for place, clause, tag in example.words:
                words.append((len(cells) + place, tag, len(actions) + clause, language))
            actions += [ACTIONS.index(clause.action) for clause in sentence.clauses]
            cells += [(piece, question, at, owner) for at, piece in enumerate(example.pieces)]
        cells += [(CLOSE_ID, 0, 0, -1)] * (-len(cells) % ROW_PIECES)
    pieces, questions, positions, owners = torch.tensor(cells).view(-1, ROW_PIECES, 4).unbind(2)
    is_foreign = owners[:, None, :, None] != owners[:, None, None, :]
    mask = torch.where(is_foreign, -torch.inf, 0).bfloat16()
    inputs = (pieces, questions, positions, mask)
    return Batch(inputs, *torch.tensor(words).T, torch.tensor(actions), sum(map(len, rows)))
