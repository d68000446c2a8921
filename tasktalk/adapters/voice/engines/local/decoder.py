"""Whisper's decoder. It takes the likeliest token at each step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from tasktalk.adapters.voice.engines.local import graphs
from tasktalk.adapters.voice.engines.local.encoder import Sound
from tasktalk.adapters.voice.engines.local.runtime import Job, Model
from tasktalk.adapters.voice.engines.local.weights import Array, Weights

MAX_POSITIONS = 448

Bias = Callable[[Array, list[int]], None]
"""Changes the logits of the next token, given the tokens so far."""


@dataclass
class Decoded:
    tokens: list[int] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    """Of each token, and last of the end."""
    first_chances: Array = field(default_factory=lambda: np.zeros(0))
    """Of every token of the vocabulary, as the first."""
    has_ended: bool = False


class Decoder:
    def __init__(
        self,
        weights: Weights,
        threads: int,
        end: int,
        never: list[int],
        never_first: list[int],
        bias: Bias | None,
    ) -> None:
        self.model = Model(graphs.decoder(weights), threads)
        self._end, self._never, self._never_first = end, never, never_first
        self._bias = bias
        self._positions = weights.floats("decoder/position_encodings/encodings")

    def decode(
        self, sound: Sound, prompt: list[int], guess: Sequence[int], most: int, job: Job
    ) -> Decoded:
        """`guess` changes only the time taken: one step checks all of it, as far as it is right."""
        most = min(most, MAX_POSITIONS - len(prompt))
        found, guess = Decoded(), list(guess[: most - 1])
        fixed = {f"sound_{n}": one for n, one in enumerate(sound)}
        past, tokens = [one[:, :0] for one in sound], [*prompt, *guess]
        while not found.has_ended and len(found.tokens) < most:
            logits, *past = self._step(tokens, len(guess) + 1, past, fixed, job)
            for row, guessed in zip(logits, [*guess, None], strict=True):
                if (token := self._choose(row, found)) != guessed:
                    break
            past = [one[:, : len(prompt) + len(found.tokens) - 1] for one in past]
            tokens, guess = [token], []
        return found

    def _step(
        self, tokens: list[int], rows: int, past: Sound, fixed: dict[str, Array], job: Job
    ) -> list[Array]:
        start, size = past[0].shape[1], len(tokens)
        inputs = {
            "tokens": np.array(tokens, np.int64),
            "positions": self._positions[start : start + size],
            "mask": np.triu(np.full((size, start + size), -np.inf, np.float32), start + 1),
            "rows": np.arange(size - rows, size, dtype=np.int64),
        }
        inputs |= {f"past_{n}": np.ascontiguousarray(one) for n, one in enumerate(past)}
        return self.model.run(inputs | fixed, job)

    def _choose(self, logits: Array, found: Decoded) -> int:
        logits[self._end + 1 :] = logits[self._never] = -np.inf  # control tokens follow the end
        if not found.tokens:
            logits[self._never_first] = -np.inf
        elif self._bias:
            self._bias(logits, found.tokens)
        token = int(logits.argmax())
        chances = np.exp(logits - logits[token])
        chances /= chances.sum()
        if not found.tokens:
            found.first_chances = chances
        found.chances.append(float(chances[token]))
        found.has_ended = token == self._end
        found.tokens += [] if found.has_ended else [token]
        return token
