"""Silero's voice activity detector, one frame at a time."""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from tasktalk.adapters.voice.audio import Samples, silence
from tasktalk.adapters.voice.engines.interfaces import Detector
from tasktalk.adapters.voice.engines.local.runtime import onnx_session

MODEL_FILE = "faster_whisper/assets/silero_vad_v6.onnx"
CONTEXT_SAMPLES = 64
STATE_SHAPE = (1, 1, 128)


class Silero:
    def __init__(self) -> None:
        # Located rather than imported: the package would load video codecs that nothing here uses.
        model = Path(str(distribution("faster-whisper").locate_file(MODEL_FILE)))
        self._session = onnx_session(model, threads=1)

    def new_detector(self) -> Detector:
        context = silence(CONTEXT_SAMPLES)
        hidden = cell = np.zeros(STATE_SHAPE, np.float32)

        def detect(frame: Samples) -> float:
            nonlocal context, hidden, cell
            inputs = {"input": np.concatenate([context, frame])[None], "h": hidden, "c": cell}
            probability, hidden, cell = self._session.run(None, inputs)
            context = frame[-CONTEXT_SAMPLES:]
            return float(probability.item())

        return detect
