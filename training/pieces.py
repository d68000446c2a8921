"""Cut the encoder's 250,000 pieces down to those that English and Urdu need."""

import json
import re
from collections.abc import Iterable

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from tasktalk.router.brains.embedded.tokens import fold, split_words

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Its word list says which pieces are English; the encoder's own ranks mix a hundred languages.
_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"

_SPECIAL_COUNT = 4
_LATIN, _LATIN_COUNT = re.compile(r"▁?[a-z0-9'.:/-]+"), 12_000
_URDU, _URDU_COUNT = re.compile(r"▁?[آابپتٹثجچحخدڈذرڑزژسشصضطظعغفقکگلمنںوؤہھءیئےۓۂ]+"), 5_000
_CHARACTER = re.compile(r"▁?[ -\u024f\u0600-\u06ff\u2010-\u20bf]?")


def cut_tokenizer(texts: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """The smaller tokenizer, and the encoder's id for each of its pieces."""
    full = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    full.no_padding()
    full.no_truncation()
    english = Tokenizer.from_file(hf_hub_download(_ENGLISH, "tokenizer.json")).get_vocab()
    words = {fold(word.text) for text in texts for word in split_words(text)}
    words |= {word for word in english if word.isascii() and word.isalpha()}

    spec = json.loads(full.to_str())
    pieces = spec["model"]["vocab"]
    ranked = sorted(range(len(pieces)), key=lambda index: -pieces[index][1])

    def matching(pattern: re.Pattern[str]) -> list[int]:
        return [index for index in ranked if pattern.fullmatch(pieces[index][0])]

    kept = {*range(_SPECIAL_COUNT), *matching(_CHARACTER)}
    kept.update(matching(_LATIN)[:_LATIN_COUNT], matching(_URDU)[:_URDU_COUNT])
    for encoding in full.encode_batch(sorted(words), add_special_tokens=False):
        kept.update(encoding.ids)
    ids = sorted(index for index in kept if index < len(pieces))

    spec["model"]["vocab"] = [pieces[index] for index in ids]
    # `fold` normalises, and the tagger adds the opening and closing pieces itself.
    spec.update(added_tokens=[], normalizer=None, post_processor=None)
    return Tokenizer.from_str(json.dumps(spec)), ids
