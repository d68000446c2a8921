"""Routes to experts that the tagger was never trained on, by their example sentences."""

from tasktalk.expertise.registry import Experts
from tasktalk.router.brains.embedded.example import Example, key_of, words_in
from tasktalk.router.brains.embedded.paraphrase import Paraphrases, is_amount
from tasktalk.services.text.embeddings import Encoder, Vector
from tasktalk.sessions.state import ExpertCall

MAX_WORDS = 40
MIN_SIMILARITY = 0.7
MIN_SHARED_WORDS = 0.6


class Examples:
    def __init__(self, experts: Experts, encoder: Encoder) -> None:
        self._examples = [
            Example.parse(expert, line) for expert in experts.values() for line in expert.examples
        ]
        self._examples.sort(key=lambda example: -len(example.telling_keys))
        self._paraphrases = [
            Paraphrases(example, [one for one in self._examples if one.expert is example.expert])
            for example in self._examples
        ]
        self._encoder = encoder
        self._vectors: dict[str, Vector] = {}

    def worded_alike(self, text: str) -> ExpertCall | None:
        """The text is an example with other words in its slots, or one that ends before them."""
        words = self._words_to_match(text)
        for example in self._examples:
            values = example.values_in(words)
            if values is None or _are_swapped(example, values):
                continue
            if call := example.call(values):
                return call
        return None

    def carried_on(self, first: ExpertCall, text: str) -> ExpertCall | None:
        """After "log 5 minutes of yoga", "10 minutes of piano" leaves the opening words out."""
        for example in self._examples:
            if example.expert.name == first.expert and len(example.slots) > 1:
                values = example.values_in(self._words_to_match(f"{example.around[0]} {text}"))
                if values and example.fixed.items() <= first.args.items():
                    return example.call(values, unsure=True)
        return None

    def meant_alike(self, text: str) -> ExpertCall | None:
        """The text is a paraphrase. Its arguments are a guess, so the call is unsure."""
        words = self._words_to_match(text)
        if not words:
            return None
        best = max(self._paraphrases, key=lambda one: one.fit(words))
        if best.fit(words):
            return best.call(words)
        allowed = [one for one in self._paraphrases if one.allows(words)]
        margins = self._margins(text, [one.example for one in allowed])
        if max(margins, default=-1) < 0:
            return None
        return allowed[margins.index(max(margins))].call(words)

    def _words_to_match(self, text: str) -> list[str]:
        words = words_in(text) if self._examples else []
        return words if len(words) <= MAX_WORDS else []

    def _margins(self, text: str, examples: list[Example]) -> list[float]:
        """How far past its threshold each example's likeness is, by words or by meaning."""
        keys = {key_of(word) for word in words_in(text)}
        by_words = [
            len(keys & one.telling_keys) / max(len(one.telling_keys), 2) - MIN_SHARED_WORDS
            for one in examples
        ]
        encode = self._encoder.encode
        if not encode or not text.isascii():  # the encoder knows only English
            return by_words
        # With their slots filled, examples would draw in anything on the same subject.
        wordings = [" ".join(one.wording) for one in examples]
        self._vectors |= {one: encode(one) for one in wordings if one not in self._vectors}
        said = encode(text)
        by_meaning = [float(said @ self._vectors[one]) - MIN_SIMILARITY for one in wordings]
        return [max(pair) for pair in zip(by_words, by_meaning, strict=True)]


def _are_swapped(example: Example, values: list[list[str]]) -> bool:
    """As in "log 10 minutes for yoga", beside "log [habit yoga] for [length an hour]"."""
    pairs = zip(example.samples, values, strict=False)
    kinds = {(is_amount(sample), is_amount(" ".join(value))) for sample, value in pairs}
    return {(True, False), (False, True)} <= kinds
