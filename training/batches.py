"""Turn sentences into tensors, packed end to end in rows so that no work goes on padding."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from random import Random

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from tasktalk.router.brains.embedded.features import FLAG_COUNT, Flags, column, flags_for
from tasktalk.router.brains.embedded.labels import ACTIONS, LANGUAGES, TAGS
from tasktalk.router.brains.embedded.tagger import (
    CLOSE_ID,
    MAX_PIECES,
    OPEN_ID,
    flags_by_piece,
    piece_ids,
)
from tasktalk.router.brains.embedded.tokens import split_words
from training.markup import Sentence

ROWS, ROW_PIECES = 10, MAX_PIECES + 2
# People leave capitals out, and buy things that the lexicon does not have.
_HIDDEN_FLAGS = {("capital",): 0.35, ("product", "same product"): 0.12, ("same product",): 0.25}


@dataclass
class Example:
    sentence: Sentence
    pieces: list[int] = field(default_factory=lambda: [OPEN_ID])
    # For each word: the place of its first piece, its clause and its tag.
    words: list[tuple[int, int, int]] = field(default_factory=list)
    flags: Flags = field(init=False)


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


def encode(sentence: Sentence, pieces_of: Callable[[str], list[int]], random: Random) -> Example:
    example, texts = Example(sentence), []
    for number, clause in enumerate(sentence.clauses):
        for part in clause.parts:
            for index, word in enumerate(split_words(part.text)):
                edge = "I" if index or part.continues else "B"
                tag = TAGS.index(f"{edge}-{part.kind}" if part.kind else "O")
                example.words.append((len(example.pieces), number, tag))
                example.pieces += pieces_of(word.text)
                texts.append(word.text)
    example.pieces.append(CLOSE_ID)
    flags = flags_for(texts, sentence.background)
    for hidden, chance in _HIDDEN_FLAGS.items():
        if random.random() < chance:
            flags[:, list(map(column, hidden))] = 0
    example.flags = flags_by_piece(flags, [len(pieces_of(text)) for text in texts])
    return example


def batches(sentences: Iterable[Sentence], tokenizer: Tokenizer, seed: int) -> Iterator[Batch]:
    pieces_of, random = cache(partial(piece_ids, tokenizer)), Random(seed)
    examples = (encode(sentence, pieces_of, random) for sentence in sentences)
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
    flags = np.zeros((len(rows) * ROW_PIECES, FLAG_COUNT), dtype=np.float32)
    for row in rows:
        for owner, example in enumerate(row):
            sentence = example.sentence
            language = LANGUAGES.index(sentence.language)
            for place, clause, tag in example.words:
                words.append((len(cells) + place, tag, len(actions) + clause, language))
            actions += [ACTIONS.index(clause.action) for clause in sentence.clauses]
            flags[len(cells) : len(cells) + len(example.pieces)] = example.flags
            cells += [(piece, at, owner) for at, piece in enumerate(example.pieces)]
        cells += [(CLOSE_ID, 0, -1)] * (-len(cells) % ROW_PIECES)
    pieces, positions, owners = torch.tensor(cells).view(-1, ROW_PIECES, 3).unbind(2)
    is_foreign = owners[:, None, :, None] != owners[:, None, None, :]
    mask = torch.where(is_foreign, -torch.inf, 0).bfloat16()
    inputs = (
        pieces,
        torch.from_numpy(flags[: len(cells)]).view(*pieces.shape, -1),
        positions,
        mask,
    )
    return Batch(inputs, *torch.tensor(words).T, torch.tensor(actions), sum(map(len, rows)))
