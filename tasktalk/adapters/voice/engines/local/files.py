"""Finds the models' files, downloading and converting them the first time."""

import logging
import os
import re
import shutil
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from platformdirs import user_cache_path

from tasktalk.errors import Unavailable
from tasktalk.settings import Settings

log = logging.getLogger(__name__)

VOICES_REPO = "rhasspy/piper-voices"
VOICE_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<name>\w+)-(?P<quality>\w+)")
VOICE_PATH = r"\g<language>/\g<locale>/\g<name>/\g<quality>/\g<0>.onnx"
WHISPER_SIZE = re.compile(r"(tiny|base|small|medium)(\.en)?|large(-v\d+)?(-turbo)?")


def whisper_names(settings: Settings) -> tuple[str, str | None]:
    """The first Whisper and any second. Neither is English-only where calls are not in English."""
    first, second = settings.whisper_model, settings.second_whisper
    if settings.spoken_language == "en":
        return first, second
    return _multilingual(first), second and _multilingual(second)


def best_whisper_folder(name: str) -> Path:
    """A server with no network may hold only the multilingual size, which hears English too."""
    try:
        return whisper_folder(name)
    except Unavailable as error:
        if _multilingual(name) == name:
            raise
        log.warning("Trying Whisper %s in place of %s: %s", _multilingual(name), name, error)
        return whisper_folder(_multilingual(name))


def whisper_folder(size_or_folder: str) -> Path:
    """A folder that holds a CTranslate2 model."""
    if WHISPER_SIZE.fullmatch(size_or_folder):
        return _converted_whisper(size_or_folder)
    folder = Path(size_or_folder).expanduser()
    if not all((folder / name).is_file() for name in ("model.bin", "tokenizer.json")):
        raise Unavailable(
            "TASKTALK_WHISPER_MODEL is neither a size, such as base, "
            "nor a folder that holds model.bin and tokenizer.json"
        )
    return folder


def voice_files(name_or_file: str) -> tuple[Path, Path]:
    """A Piper voice's model and its configuration."""
    if parts := VOICE_NAME.fullmatch(name_or_file):
        model = parts.expand(VOICE_PATH)
        return _fetch(VOICES_REPO, model), _fetch(VOICES_REPO, f"{model}.json")
    files = Path(name_or_file).expanduser(), Path(f"{name_or_file}.json").expanduser()
    if not all(file.is_file() for file in files):
        raise Unavailable(
            "TASKTALK_VOICE is neither a Piper voice, such as en_US-ljspeech-medium, "
            "nor an .onnx file with its .onnx.json beside it"
        )
    return files


def kept_whisper(size_or_folder: str) -> bool:
    """Whether it is on this machine. Downloads nothing, and refuses a name that can't be one."""
    is_size = WHISPER_SIZE.fullmatch(size_or_folder)
    return (_converted_folder if is_size else whisper_folder)(size_or_folder).is_dir()


def kept_voice(name_or_file: str) -> bool:
    """Whether it is on this machine. Downloads nothing, and refuses a name that can't be one."""
    if parts := VOICE_NAME.fullmatch(name_or_file):
        names = (parts.expand(VOICE_PATH) + ending for ending in ("", ".json"))
        return all(isinstance(try_to_load_from_cache(VOICES_REPO, name), str) for name in names)
    return bool(voice_files(name_or_file))


def _multilingual(name: str) -> str:
    return name.removesuffix(".en") if WHISPER_SIZE.fullmatch(name) else name


def _converted_folder(size: str) -> Path:
    return user_cache_path("tasktalk", appauthor=False) / f"whisper-{size}-int8"


def _converted_whisper(size: str) -> Path:
    folder = _converted_folder(size)
    if folder.is_dir():
        return folder
    from tasktalk.adapters.voice.engines.local.convert import SOURCE_FILES, convert_whisper

    sources = {name: _fetch(f"openai/whisper-{size}", name) for name in SOURCE_FILES}
    _check_writable(folder.parent, "XDG_CACHE_HOME")
    folder.parent.mkdir(parents=True, exist_ok=True)
    # One worker converts while the others wait, and the folder appears whole or not at all.
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            log.info("Converting Whisper %s; this happens once", size)
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            convert_whisper(sources, partial)
            partial.rename(folder)
    return folder


def _fetch(repo: str, name: str) -> Path:
    """The hub's client draws the progress bar, locks, and never shows a half-fetched file."""
    if isinstance(cached := try_to_load_from_cache(repo, name), str):
        return Path(cached)
    _check_writable(Path(constants.HF_HUB_CACHE), "HF_HOME")
    log.info("Downloading %s from %s", Path(name).name, repo)
    try:
        return Path(hf_hub_download(repo, name))
    except Exception as error:  # The client lets its HTTP library's errors through.
        log.warning("Could not download %s from %s: %s", name, repo, error)
        raise Unavailable(f"{repo} could not be downloaded from Hugging Face") from error


def _check_writable(cache: Path, variable: str) -> None:
    nearest = next(one for one in (cache, *cache.absolute().parents) if os.access(one, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise Unavailable(f"the cache of models can't be written to; see {variable}")
