"""Guesses the aisle of an unknown item from the products that are nearest to it in meaning."""

import asyncio
from collections import Counter
from collections.abc import Callable

import numpy as np

from tasktalk.protocol import Json
from tasktalk.services.jobs.kind import JobKind, TryAgain
from tasktalk.services.shopping import aisles, products
from tasktalk.services.text.embeddings import Encoder, Vector
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import JobRow

NEIGHBOURS = 5
MIN_SIMILARITY = 0.45
EXAMPLES_AN_AISLE = 80
"""The lexicon lists the commonest first. All of it would take seconds to encode."""


class AisleGuess(JobKind):
    name = aisles.GUESSING
    at_once = 1
    first_retry_secs = 30

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._examples: tuple[list[str], Vector] | None = None

    async def run(self, job: JobRow) -> Json:
        if (encode := self._encoder.encode) is None:
            raise TryAgain("no_model")
        return {"guesses": await asyncio.to_thread(self.guess, encode, job.payload["things"])}

    def ended(self, scope: Scope, job: JobRow) -> None:
        aisles.keep_guesses(scope, job.payload["list_id"], job.result.get("guesses", {}))

    def guess(self, encode: Callable[[str], Vector], things: list[str]) -> dict[str, str]:
        """Leaves out a thing that is like no product."""
        example_aisles, vectors = self._examples = self._examples or _encode_examples(encode)
        guesses = {}
        for thing in things:
            scores = vectors @ encode(thing)
            nearest = (
                at for at in np.argsort(-scores)[:NEIGHBOURS] if scores[at] >= MIN_SIMILARITY
            )
            if votes := Counter(example_aisles[at] for at in nearest):
                guesses[thing] = votes.most_common(1)[0][0]
        return guesses


def _encode_examples(encode: Callable[[str], Vector]) -> tuple[list[str], Vector]:
    taken: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for name, aisle in products.names("en").items():
        taken[aisle] += 1
        if taken[aisle] <= EXAMPLES_AN_AISLE:
            examples[name] = aisle
    return list(examples.values()), np.stack([encode(name) for name in examples])
