"""Sentence embeddings, for titles that share no word with what was said."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

log = logging.getLogger(__name__)

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
MAX_TOKENS = 48
FIRST_RETRY_SECS = 60

Vector = NDArray[np.float32]


class Encoder:
    """Downloads in the background on first use. Until it is ready, nothing matches by meaning."""

    def __init__(self) -> None:
        self.encode: Callable[[str], Vector] | None = None
        self._loading = threading.Lock()
        self._is_closed = False

    def start(self) -> None:
        threading.Thread(target=self._keep_trying, name="meaning-model", daemon=True).start()

    def _keep_trying(self) -> None:
        wait_secs = FIRST_RETRY_SECS
        self.load()
        while self.encode is None and not self._is_closed:
            time.sleep(wait_secs)
            wait_secs *= 2
            self.load()

    def load(self, *, download: bool = True) -> None:
        if not download and not is_downloaded():
            return
        try:
            paths = _download()
            with self._loading:
                if not self._is_closed:
                    self.encode = _load_encoder(*paths)
        except Exception as error:  # the hub's client raises many kinds; none may stop text turns
            log.warning("Matching by meaning is off, as %s can't be had: %s", MODEL, error)

    def close(self) -> None:
        """Waits for a load under way, since Python aborts if it exits in the middle of one."""
        with self._loading:
            self._is_closed = True


class NotEncodedError(Exception):
    """Leaves the transaction, so that no lock is held while the model runs."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts


class Meanings:
    """The embeddings that one turn has needed so far."""

    def __init__(self, encoder: Encoder) -> None:
        self._encode = encoder.encode
        self._vectors: dict[str, Vector] = {}

    def learn(self, texts: Iterable[str]) -> None:
        if self._encode:
            self._vectors |= {text: self._encode(text) for text in texts}

    def similarities(
        self, phrase: str, titles: Sequence[str], next_phrases: Iterable[str] = ()
    ) -> list[float]:
        if not self._encode or not titles:
            return [0.0] * len(titles)
        if unknown := [text for text in {phrase, *titles} if text not in self._vectors]:
            raise NotEncodedError(list({*unknown, *next_phrases} - self._vectors.keys()))
        return [float(self._vectors[phrase] @ self._vectors[title]) for title in titles]


def is_downloaded() -> bool:
    return all(map(_cached, FILES))


def _cached(name: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(MODEL, name)
    return path if isinstance(path, str) else None


def _download() -> list[str]:
    from huggingface_hub import hf_hub_download

    return [_cached(name) or hf_hub_download(MODEL, name) for name in FILES]


def _load_encoder(vocabulary: str, weights: str) -> Callable[[str], Vector]:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options)

    def encode(text: str) -> Vector:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean: Vector = session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    return encode
