"""Whisper, prompted with what the caller is likely to say."""

import json
import math
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples, silence
from tasktalk.adapters.voice.engines.interfaces import FirstWord, Transcript
from tasktalk.adapters.voice.engines.local.decoder import Decoded, Decoder
from tasktalk.adapters.voice.engines.local.encoder import FULL_WINDOW_SECS, Encoder, Padding
from tasktalk.adapters.voice.engines.local.products import ProductBias
from tasktalk.adapters.voice.engines.local.runtime import THREADS_PER_JOB, Job
from tasktalk.adapters.voice.engines.local.weights import Array, Weights
from tasktalk.adapters.voice.input.transcripts import NO, YES, only_sounds, parrots, words_of
from tasktalk.errors import Unavailable
from tasktalk.protocol import Cues

QUICK = Padding(encoded_secs=0.5, borrowed_secs=4)
CAREFUL = Padding(encoded_secs=6, borrowed_secs=FULL_WINDOW_SECS)
MAX_TOKENS_PER_SEC = 7
ENGLISH_ONLY_TOKENS = 51_864
MAX_CUE_TOKENS = 48
MAX_CUE_CHARS = 60

# Whisper hears a prompt's last word in any grunt, so "stop" must not be the last.
REQUEST_PROMPT = (
    "Stop. Add it to my list. Put it on. Remind me. Which tasks are due? "
    "Mark that task as done. Cross off, delete, move."
)
INVENTED_BELOW_CONFIDENCE = 0.4
"""Whisper fills a sound that has no words with some from its prompt, at a low confidence."""
ANSWER_PROMPT = "Answer yes or no."


@dataclass
class Context:
    """What recognition keeps between the pauses of one turn."""

    prompt: list[int]
    awaits_yes_or_no: bool = False
    last_heard: list[int] = field(default_factory=list)
    """At the last pause. The next attempt checks these in one step, and goes on from there."""


class Whisper:
    def __init__(self, folder: Path, language: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        weights, config = Weights(folder / "model.bin"), folder / "config.json"
        given = json.loads(config.read_bytes()) if config.is_file() else {}
        never, never_first = (given.get(f"suppress_ids{one}") or [] for one in ("", "_begin"))
        self._encoder = Encoder(weights, THREADS_PER_JOB)
        end = self._special("endoftext")
        size = len(weights["decoder/embeddings/weight"])
        bias = ProductBias(self._tokenizer, size) if language == "en" else None
        self._decoder = Decoder(weights, THREADS_PER_JOB, end, never, never_first, bias)
        self._english = language == "en"
        task = [language, "transcribe"] if size > ENGLISH_ONLY_TOKENS else []
        self._task = [self._special(name) for name in ("startoftranscript", *task, "notimestamps")]
        self._yes_tokens, self._no_tokens = self._spellings(YES), self._spellings(NO)

    def warm_up(self) -> None:
        """The first run is slow; no caller should be the one to wait for it."""
        self._attempt(silence(INPUT_HZ), QUICK, Context(self._task), Job())

    def context(self, cues: Cues, guess: str = "") -> Context:
        """`guess` changes only the time taken."""
        awaits_yes_or_no = self._english and cues.awaiting == "confirmation"
        return Context(self._prompt(cues), awaits_yes_or_no, self._encode(f" {guess}".rstrip()))

    def hear(self, samples: Samples, context: Context, job: Job) -> Transcript:
        """A quick attempt can fail by repeating itself; a careful one then decides."""
        heard = self._attempt(samples, QUICK, context, job)
        has_failed = repeats_itself(heard.text) and not only_sounds(heard.text)
        return self._attempt(samples, CAREFUL, context, job) if has_failed else heard

    def _attempt(
        self, samples: Samples, padding: Padding, context: Context, job: Job
    ) -> Transcript:
        sound, secs = self._encoder.encode(samples, padding, job), len(samples) / INPUT_HZ
        most = 8 + math.ceil(secs * MAX_TOKENS_PER_SEC * (1 if self._english else 3))
        found = self._decoder.decode(sound, context.prompt, context.last_heard, most, job)
        context.last_heard = found.tokens
        text = self._tokenizer.decode(found.tokens).strip()
        log_chance = float(np.log(found.chances).sum()) / max(len(found.tokens), 1)
        confidence = math.exp(log_chance) if found.has_ended else 0
        if confidence < INVENTED_BELOW_CONFIDENCE and parrots(text, REQUEST_PROMPT):
            confidence = 0
        first = self._first_word(found.first_chances) if context.awaits_yes_or_no and text else None
        return Transcript(text, confidence, first_word=first, word_chances=self._by_word(found))

    def _by_word(self, found: Decoded) -> tuple[tuple[str, float], ...]:
        words: list[tuple[list[int], float]] = []
        for token, chance in zip(found.tokens, found.chances, strict=False):
            piece = self._tokenizer.decode([token])
            if piece.startswith(" ") or not words:
                words.append(([token], chance))
            elif piece.strip(".,!?"):
                words[-1] = ([*words[-1][0], token], words[-1][1] * chance)
        return tuple((self._tokenizer.decode(tokens).strip(), chance) for tokens, chance in words)

    def _first_word(self, chances: Array) -> FirstWord:
        yes, no = (float(chances[tokens].sum()) for tokens in (self._yes_tokens, self._no_tokens))
        return FirstWord(yes, no, as_written=float(chances.max()))

    def _spellings(self, words: Collection[str]) -> list[int]:
        """The tokens that are one of these words whole, in any case."""
        cased = (form for word in words for form in (word, word.title(), word.upper()))
        return [tokens[0] for form in cased if len(tokens := self._encode(f" {form}")) == 1]

    def _prompt(self, cues: Cues) -> list[int]:
        """Whisper takes this for what was said just before, and favours its words."""
        names = ", ".join(phrase for phrase in cues.phrases if len(phrase) <= MAX_CUE_CHARS)
        context = self._encode(f" {names}.")[:MAX_CUE_TOKENS] if names else []
        if self._english:
            usual = ANSWER_PROMPT if cues.awaiting == "confirmation" else REQUEST_PROMPT
            context += self._encode(f" {usual}")
        return [self._special("startofprev"), *context, *self._task] if context else self._task

    def _encode(self, text: str) -> list[int]:
        # A title that spells a control token, such as <|endoftext|>, is only text.
        return list(self._tokenizer.encode(text.replace("<|", ""), add_special_tokens=False).ids)

    def _special(self, name: str) -> int:
        token: int | None = self._tokenizer.token_to_id(f"<|{name}|>")
        if token is None:
            raise Unavailable(f"this Whisper model does not know {name!r}")
        return token


def repeats_itself(text: str) -> bool:
    """Whether it starts over, ends on the same words twice, or is mostly one thing repeated."""
    words = words_of(text)
    for size in range(1, len(words) // 2 + 1):
        starts_over = words[:size] == words[size : 2 * size]
        ends_twice = words[-size:] == words[-2 * size : -size]
        if (size > 1 or len(words) == 2) and (starts_over or ends_twice):
            return True
    raw = text.encode()
    return len(raw) > 3 * len(zlib.compress(raw))
