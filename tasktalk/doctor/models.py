"""Checks that the models are on this machine. It downloads none."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import constants

from tasktalk.adapters.voice.engines.local import files
from tasktalk.doctor.findings import Finding
from tasktalk.doctor.storage import MB, nearest_existing
from tasktalk.router.brains.embedded.tagger import Tagger
from tasktalk.services.text import embeddings
from tasktalk.settings import Settings

DOWNLOAD_BYTES = 2_000 * MB


def check(settings: Settings) -> Iterator[Finding]:
    yield _embedded_brain()
    wanted = {f"{embeddings.MODEL}, which matches by meaning,": embeddings.is_downloaded()}
    if settings.speech:
        for whisper in filter(None, files.whisper_names(settings)):
            wanted[f"Whisper {whisper}"] = files.kept_whisper(whisper)
        wanted[f"The voice {settings.voice}"] = files.kept_voice(settings.voice)
    for name, is_here in wanted.items():
        if is_here:
            yield Finding("ok", "Models", f"{name} is here.")
        else:
            yield Finding("warning", "Models", f"{name} is not downloaded yet.", _how_to_get())


def _embedded_brain() -> Finding:
    try:
        Tagger().read("add milk", None)
    except Exception as error:  # the runtime has errors of its own
        fact = f"The embedded brain does not run ({type(error).__name__})."
        return Finding("problem", "Models", fact, "Install TaskTalk again.")
    return Finding("ok", "Models", "The embedded brain runs.")


def _how_to_get() -> str:
    cache = nearest_existing(Path(constants.HF_HUB_CACHE))
    if constants.HF_HUB_OFFLINE:
        return "Unset HF_HUB_OFFLINE for one start, or copy the cache from another machine."
    if not os.access(cache, os.W_OK) or shutil.disk_usage(cache).free < DOWNLOAD_BYTES:
        return f"Make {DOWNLOAD_BYTES // MB} MB writable in {cache}, or point HF_HOME elsewhere."
    return "Run `tasktalk serve` where Hugging Face can be reached. Text works without it."
