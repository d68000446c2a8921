"""Recognises speech with a quick Whisper, and has a larger one hear again what that doubted."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from tasktalk.adapters.voice.audio import Samples
from tasktalk.adapters.voice.engines.interfaces import Recognition, Transcript
from tasktalk.adapters.voice.engines.local.pieces import PiecewiseRecognition
from tasktalk.adapters.voice.engines.local.runtime import JOBS_AT_ONCE, Job, trim_heap
from tasktalk.adapters.voice.engines.local.whisper import Context, Whisper
from tasktalk.adapters.voice.input.confidence import guessed_words
from tasktalk.adapters.voice.input.transcripts import ANSWERS, COMMANDS, only_sounds, words_of
from tasktalk.protocol import Cues

HEAR_AGAIN_BELOW_CONFIDENCE = 0.8


class LocalRecogniser:
    def __init__(self, folder: Path, language: str) -> None:
        self._language = language
        self.first = self._load(folder)
        self.second: Whisper | None = None
        self._threads = ThreadPoolExecutor(JOBS_AT_ONCE, "whisper")
        self._jobs = 0

    def load_second(self, folder: Path) -> None:
        self.second = self._load(folder)

    def is_busy(self) -> bool:
        """Whether another job would have to wait for a thread."""
        return self._jobs >= JOBS_AT_ONCE

    def begin(self, cues: Cues) -> Recognition:
        return PiecewiseRecognition(partial(self._recognise, cues, self.first.context(cues)))

    def _load(self, folder: Path) -> Whisper:
        whisper = Whisper(folder, self._language)
        whisper.warm_up()
        trim_heap()
        return whisper

    async def _recognise(self, cues: Cues, context: Context, samples: Samples) -> Transcript:
        heard = await self._run(partial(self.first.hear, samples, context))
        # When busy, a doubt is left to be asked about, so that one call can't slow all the others.
        if self.second is None or self.is_busy() or not is_in_doubt(heard):
            return heard
        context = self.second.context(cues, guess=heard.text)
        return likelier_of(heard, await self._run(partial(self.second.hear, samples, context)))

    async def _run(self, hear: Callable[[Job], Transcript]) -> Transcript:
        job = Job()
        self._jobs += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, hear, job)
        finally:
            self._jobs -= 1
            job.terminate = True


def is_in_doubt(heard: Transcript) -> bool:
    """A cough is not, and nor is a short "yes" or "stop", whose confidence is always low."""
    if only_sounds(heard.text) or set(words_of(heard.text)) <= ANSWERS | COMMANDS:
        return False
    return heard.confidence < HEAR_AGAIN_BELOW_CONFIDENCE or bool(guessed_words(heard))


def likelier_of(first: Transcript, second: Transcript) -> Transcript:
    """A word that both heard keeps the higher of its two probabilities."""
    other, best = sorted((first, second), key=lambda heard: heard.confidence)
    others = {tuple(words_of(word)): chance for word, chance in other.word_chances}
    chances = tuple(
        (word, max(chance, others.get(tuple(words_of(word)), 0)))
        for word, chance in best.word_chances
    )
    return replace(best, word_chances=chances)
