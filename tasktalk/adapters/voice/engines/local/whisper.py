"""Whisper, prompted with what the caller is likely to say."""

import asyncio
import math
import threading
import zlib
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples, silence
from tasktalk.adapters.voice.engines.interfaces import FirstWord, Recognition, Transcript
from tasktalk.adapters.voice.engines.local.encoder import FULL_WINDOW_SECS, Encoder, Padding
from tasktalk.adapters.voice.engines.local.pieces import PiecewiseRecognition
from tasktalk.adapters.voice.engines.local.runtime import JOBS_AT_ONCE, THREADS_PER_JOB
from tasktalk.adapters.voice.input.transcripts import NO, YES, only_sounds, parrots, words_of
from tasktalk.errors import Unavailable
from tasktalk.protocol import Cues

QUICK = Padding(encoded_secs=1, borrowed_secs=8)
CAREFUL = Padding(encoded_secs=6, borrowed_secs=FULL_WINDOW_SECS)
RETRY_BELOW_CONFIDENCE = 0.45
MAX_TOKENS_PER_SEC = 7
MAX_POSITIONS = 448
MAX_CUE_TOKENS = 48
MAX_CUE_CHARS = 60
NOTHING = Transcript("", 0)

# Whisper hears a prompt's last word in any grunt, so "stop" must not be the last.
REQUEST_PROMPT = "Stop. Add it to my list. Remind me. Mark it as done, cross off, delete, move."
INVENTED_BELOW_CONFIDENCE = 0.4
"""Whisper fills a sound that has no words with some from its prompt, at a low confidence."""
ANSWER_PROMPT = "Answer yes or no."


@dataclass(frozen=True)
class _Prompt:
    tokens: list[int]
    awaits_yes_or_no: bool = False


class Whisper:
    def __init__(self, folder: Path, language: str) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder),
            compute_type="int8",
            intra_threads=THREADS_PER_JOB,
            inter_threads=JOBS_AT_ONCE,
        )
        self._encoder = Encoder(self._model)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._threads = ThreadPoolExecutor(JOBS_AT_ONCE, "whisper")
        self._english = language == "en"
        task = [language, "transcribe"] if self._model.is_multilingual else []
        self._task = [self._special(name) for name in ("startoftranscript", *task, "notimestamps")]
        self._yes_tokens, self._no_tokens = self._spellings(YES), self._spellings(NO)

    def warm_up(self) -> None:
        """The first run is slow; no caller should be the one to wait for it."""
        self._attempt(silence(INPUT_HZ), QUICK, _Prompt(self._task), threading.Event())

    def begin(self, cues: Cues) -> Recognition:
        prompt = _Prompt(self._prompt(cues), self._english and cues.awaiting == "confirmation")
        return PiecewiseRecognition(lambda samples: self._recognise(samples, prompt))

    async def _recognise(self, samples: Samples, prompt: _Prompt) -> Transcript:
        unwanted = threading.Event()
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, self._attempts, samples, prompt, unwanted
            )
        finally:
            unwanted.set()

    def _attempts(self, samples: Samples, prompt: _Prompt, unwanted: threading.Event) -> Transcript:
        """A quick attempt fails by repeating itself or by guessing; a careful one then decides."""
        heard = self._attempt(samples, QUICK, prompt, unwanted)
        if unwanted.is_set() or not _worth_retrying(heard):
            return heard
        return self._attempt(samples, CAREFUL, prompt, unwanted)

    def _attempt(
        self, samples: Samples, padding: Padding, prompt: _Prompt, unwanted: threading.Event
    ) -> Transcript:
        encoded = self._encoder.encode(samples, padding)
        if unwanted.is_set():
            return NOTHING
        secs = len(samples) / INPUT_HZ
        most_tokens = 8 + math.ceil(secs * MAX_TOKENS_PER_SEC * (1 if self._english else 3))
        [result] = self._model.generate(
            encoded,
            [prompt.tokens],
            beam_size=1,
            # CTranslate2 generates half of this at most, and no more than the prompt leaves.
            max_length=min(MAX_POSITIONS, most_tokens + max(most_tokens, len(prompt.tokens))),
            return_scores=True,
            return_logits_vocab=prompt.awaits_yes_or_no,
        )
        [tokens] = result.sequences_ids
        text = self._tokenizer.decode(tokens).strip()
        ran_on = len(tokens) >= most_tokens
        confidence = 0 if ran_on else math.exp(result.scores[0])
        if confidence < INVENTED_BELOW_CONFIDENCE and parrots(text, REQUEST_PROMPT):
            confidence = 0
        first = self._first_word(result.logits[0][0]) if prompt.awaits_yes_or_no and text else None
        return Transcript(text, confidence, first_word=first)

    def _first_word(self, scores: ctranslate2.StorageView) -> FirstWord:
        logits = np.array(scores).ravel()
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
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


def _worth_retrying(heard: Transcript) -> bool:
    """A careful attempt costs twice as much, so it is not spent on a cough."""
    if only_sounds(heard.text):
        return False
    first = heard.first_word
    if first and max(first.yes, first.no, first.as_written) < RETRY_BELOW_CONFIDENCE:
        return True
    guessed = heard.confidence < RETRY_BELOW_CONFIDENCE and len(words_of(heard.text)) > 2
    return guessed or repeats_itself(heard.text)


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
