"""Run the model over a message: its clauses, each one's action and spans, and its language."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tasktalk.router.brains.embedded.clauses import Clause, Reading, Span
from tasktalk.router.brains.embedded.features import Background, Flags, flags_for
from tasktalk.router.brains.embedded.labels import (
    ACTION_SPANS,
    ACTIONS,
    LANGUAGES,
    SPAN_KINDS,
    TAGS,
    Asked,
    answer_kinds,
)
from tasktalk.router.brains.embedded.tokens import Word, fold, split_words, trim

Scores = NDArray[np.float32]

PACKAGED_MODEL = Path(__file__).parent / "model"
OPEN_ID, CLOSE_ID, UNKNOWN_ID = 0, 2, 3
MAX_WORD_PIECES = 8
MAX_PIECES = 110

# A longer message is read in windows: a core whose scores are kept, a margin on either side, and
# the start of the open clause and the end of the message, where a long list has its command.
_CORE_PIECES, _MARGIN_PIECES, _FRAME_PIECES = 50, 16, 14

# Spans seldom resume after a gap, or touch another of their kind. In log-probability:
_GAP_COST, _SPLIT_COST = 2.5, 1.5
# Nor is a word of a long list often outside every span.
_SKIP_COST, _LONG_LIST_COMMAS = 3.0, 6

# Doubt within a group is no doubt about what the person wants: the experts tell them apart.
_ALIKE = (("add", "shop", "also"), ("update", "correct", "list_rename"))

# The columns of the model's output, which has a row for each piece.
START_COLUMN = 0
ACTION_COLUMNS = slice(1, 1 + len(ACTIONS))
TAG_COLUMNS = slice(ACTION_COLUMNS.stop, ACTION_COLUMNS.stop + len(TAGS))
LANGUAGE_COLUMNS = slice(TAG_COLUMNS.stop, TAG_COLUMNS.stop + len(LANGUAGES))


@lru_cache(maxsize=4096)
def piece_ids(tokenizer: Tokenizer, word: str) -> list[int]:
    """The pieces that stand for a word: at least one, and few however long it is."""
    ids: list[int] = tokenizer.encode(fold(word), add_special_tokens=False).ids
    return ids[:MAX_WORD_PIECES] or [UNKNOWN_ID]


def flags_by_piece(flags: Flags, piece_counts: list[int]) -> Flags:
    """Each word's row for each of its pieces. The opening and closing pieces get empty ones."""
    empty = np.zeros_like(flags[:1])
    return np.concatenate([empty, flags.repeat(piece_counts, axis=0), empty])


class Tagger:
    """The int8 model. It keeps no state between calls, so threads may share one."""

    def __init__(self, folder: Path = PACKAGED_MODEL) -> None:
        options = onnxruntime.SessionOptions()
        # A sentence is too small to share among threads, and idle spinning would steal a core.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def read(self, text: str, background: Background | None = None) -> Reading:
        """A message with no letter or digit is `off_topic`, with no confidence in its language."""
        if not any(char.isalnum() for char in text):
            return Reading((Clause("off_topic", 1.0, text.strip(), ()),), "en", 0.0)
        background, words = background or Background(), split_words(text)
        pieces = [piece_ids(self._tokenizer, word.text) for word in words]
        scores = self._score(pieces, flags_for([word.text for word in words], background))
        clauses = tuple(
            _clause(text, words[start:end], scores[start:end], background.asked)
            for start, end in pairwise([*_clause_starts(words, scores), len(words)])
        )
        languages = np.exp(_log_softmax(scores[:, LANGUAGE_COLUMNS].mean(axis=0)))
        return Reading(clauses, LANGUAGES[int(languages.argmax())], float(languages.max()))

    def _score(self, words: list[list[int]], flags: Flags) -> Scores:
        """A row of scores for each word."""
        offsets = [0, *accumulate(map(len, words))]
        if offsets[-1] <= MAX_PIECES:
            return self._run(words, flags)

        def after(index: int, pieces: int) -> int:
            return bisect_right(offsets, offsets[index] + pieces) - 1

        def before(index: int, pieces: int) -> int:
            return bisect_left(offsets, offsets[index] - pieces)

        cores, start, clause_start = [], 0, 0
        while start < len(words):
            end = after(start, _CORE_PIECES)
            left, right = before(start, _MARGIN_PIECES), after(end, _MARGIN_PIECES)
            head = range(clause_start, min(after(clause_start, _FRAME_PIECES), left))
            tail = range(max(before(len(words), _FRAME_PIECES), right), len(words))
            window, first = [*head, *range(left, right), *tail], len(head) + start - left
            core = self._run([words[at] for at in window], flags[window])[
                first : first + end - start
            ]
            if len(starts := np.flatnonzero(core[:, START_COLUMN] > 0)):
                clause_start = start + int(starts[-1])
            cores.append(core)
            start = end
        return np.concatenate(cores)

    def _run(self, words: list[list[int]], flags: Flags) -> Scores:
        ids = [OPEN_ID, *(piece for word in words for piece in word), CLOSE_ID]
        inputs = {
            "pieces": np.array([ids], dtype=np.int64),
            "flags": flags_by_piece(flags, list(map(len, words)))[None],
        }
        scores: Scores = self._session.run(None, inputs)[0][0]
        first_pieces = list(accumulate(map(len, words[:-1]), initial=1))
        return scores[first_pieces]


def _clause_starts(words: Sequence[Word], scores: Scores) -> list[int]:
    """Where clauses begin. No clause is made of punctuation alone."""
    spoken = [index for index, word in enumerate(words) if word.text[0].isalnum()]
    return [0, *(index for index in spoken[1:] if scores[index, START_COLUMN] > 0)]


def _clause(text: str, words: Sequence[Word], scores: Scores, asked: Asked | None) -> Clause:
    actions = scores[:, ACTION_COLUMNS].mean(axis=0)
    if not answer_kinds(asked):
        actions[ACTIONS.index("answer")] = -np.inf
    chances = np.exp(_log_softmax(actions))
    action = ACTIONS[int(chances.argmax())]

    kinds = answer_kinds(asked) if action == "answer" else ACTION_SPANS[action]
    tags, columns = _tags_of(tuple(kinds))
    tag_scores = _log_softmax(scores[:, columns])
    path = _best_path(_favour_items(words, tag_scores))
    tag_chances = np.exp(tag_scores[np.arange(len(path)), path])
    spans = _spans(text, words, [tags[index] for index in path], tag_chances)
    said = text[words[0].start : words[-1].end].strip()
    alike = next((group for group in _ALIKE if action in group), (action,))
    confidence = sum(float(chances[ACTIONS.index(one)]) for one in alike)
    return Clause(action, confidence, said, tuple(spans))


@cache
def _tags_of(kinds: tuple[str, ...]) -> tuple[list[str], NDArray[np.intp]]:
    """The tags that these kinds of span allow, and their columns in the model's output."""
    tags = ["O", *(f"{edge}-{kind}" for kind in kinds for edge in "BI")]
    return tags, np.array([TAG_COLUMNS.start + TAGS.index(tag) for tag in tags])


def _favour_items(words: Sequence[Word], scores: Scores) -> Scores:
    """In a long list, a doubtful word beside a comma is better kept than silently lost."""
    commas = np.array([fold(word.text) == "," for word in words])
    if commas.sum() < _LONG_LIST_COMMAS:
        return scores
    favoured = scores.copy()
    favoured[(np.roll(commas, 1) | np.roll(commas, -1)) & ~commas, 0] -= _SKIP_COST
    favoured[np.roll(commas, 1), 2::2] = -np.inf  # nor does an item go on after its comma
    return favoured


@cache
def _step_costs(tag_count: int) -> Scores:
    """The cost of each tag (column) after each other (row), for tags in the order O, B, I, B, I…"""
    costs = np.zeros((tag_count, tag_count), dtype=np.float32)
    for begin in range(1, tag_count, 2):
        costs[:, begin + 1] = _GAP_COST
        costs[begin : begin + 2, begin + 1] = 0
        costs[begin : begin + 2, begin] = _SPLIT_COST
    return costs


def _best_path(scores: Scores) -> list[int]:
    """The likeliest tags, by Viterbi's algorithm."""
    costs = _step_costs(scores.shape[1])
    best, sources = scores[0] - costs[0], []
    for row in scores[1:]:
        steps = best[:, None] - costs
        sources.append(steps.argmax(axis=0))
        best = steps.max(axis=0) + row
    path = [int(best.argmax())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1]


def _spans(text: str, words: Sequence[Word], tags: list[str], chances: Scores) -> Iterator[Span]:
    for kind, runs in group_tags(tags):
        stretches = (trim(text, words[run[0]].start, words[run[-1]].end) for run in runs)
        if said := " ".join(filter(None, stretches)):
            confidence = min(chances[index] for run in runs for index in run)
            yield Span(SPAN_KINDS[kind], said, float(confidence))


def group_tags(tags: Sequence[str]) -> list[tuple[str, list[list[int]]]]:
    """Each span's kind and its unbroken runs of word indexes. An I with no B begins a span."""
    spans: list[tuple[str, list[list[int]]]] = []
    latest: dict[str, list[list[int]]] = {}
    for index, tag in enumerate(tags):
        if tag == "O":
            continue
        edge, kind = tag.split("-")
        if edge == "B" or kind not in latest:
            latest[kind] = [[index]]
            spans.append((kind, latest[kind]))
        elif latest[kind][-1][-1] == index - 1:
            latest[kind][-1].append(index)
        else:
            latest[kind].append([index])
    return spans


def _log_softmax(scores: Scores) -> Scores:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    result: Scores = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result
