"""Our own graphs of Whisper, beside CTranslate2 running the same weights."""

import ctranslate2
import numpy as np
import pytest

from tasktalk.adapters.voice.engines.local.encoder import PEAK, Padding
from tasktalk.adapters.voice.engines.local.files import best_whisper_folder
from tasktalk.adapters.voice.engines.local.mel import log_mel
from tasktalk.adapters.voice.engines.local.runtime import Job
from tasktalk.adapters.voice.engines.local.weights import Weights
from tasktalk.errors import Unavailable
from tasktalk.settings import Settings


def test_the_tokens_are_ctranslate2s_whatever_is_guessed(speech, say):
    whisper, samples = speech.recogniser.first, say("Remind me to water the garden on Friday.")
    samples = samples * np.float32(PEAK / np.abs(samples).max())
    folder = best_whisper_folder(Settings().whisper_model)
    reference = ctranslate2.models.Whisper(str(folder), compute_type="int8")
    features = ctranslate2.StorageView.from_array(log_mel(samples, 80, 3000)[None])
    [tokens] = reference.generate(features, [whisper._task], beam_size=1)[0].sequences_ids
    sound = whisper._encoder.encode(samples, Padding(30, 0), Job())
    for guess in ([], tokens, tokens[:3], [*tokens[:2], 400, 401], [*tokens, 400]):
        assert whisper._decoder.decode(sound, whisper._task, guess, 50, Job()).tokens == tokens


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "model.bin").write_bytes(b"something else")
    with pytest.raises(Unavailable, match="CTranslate2"):
        Weights(tmp_path / "model.bin")
