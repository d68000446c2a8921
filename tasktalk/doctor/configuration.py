"""Checks of settings that need more than their values. A server's start makes them too."""

import os
from collections.abc import Callable, Iterator
from difflib import get_close_matches

from tasktalk.channels import telegram, wyoming
from tasktalk.doctor.findings import Finding
from tasktalk.errors import Invalid, Refusal
from tasktalk.llm import brain_endpoint
from tasktalk.plugins.discovery import Plugins
from tasktalk.settings import Settings

PREFIX = "TASKTALK_"
OF_CHANNELS = {
    "TELEGRAM_TOKEN": "Turns the Telegram bot on",
    "TELEGRAM_URL": "The Bot API, unless it is Telegram's own",
    "WYOMING": "`tcp://HOST:PORT` turns on the service for Home Assistant",
    "WYOMING_USER": "Whom it acts for. Unset: the owner.",
    "WYOMING_PEERS": "The IP addresses or networks that it serves, besides loopback",
}
KNOWN = (*map(str.upper, Settings.model_fields), *OF_CHANNELS)
LIKENESS = 0.75


def faults_in(settings: Settings) -> Iterator[str]:
    """Each is one line that names a setting."""
    checks: list[Callable[[Settings], object]] = [Plugins().check_choices, brain_endpoint]
    if settings.speech:
        checks += [_check_whisper, _check_voice, _check_urdu, _check_google]
    for check in checks:
        try:
            check(settings)
        except Refusal as refusal:
            yield str(refusal)
    if fault := telegram.Access.from_environment().fault:
        yield fault
    if os.environ.get("TASKTALK_WYOMING"):
        try:
            wyoming.Options.from_environment()
        except ValueError as error:
            yield str(error)


def unknown_variables() -> Iterator[Finding]:
    for variable in sorted(os.environ):
        name = variable.upper().removeprefix(PREFIX)
        if name == variable.upper() or name in KNOWN:
            continue
        fact = f"{variable} is not a setting, and is ignored."
        if meant := get_close_matches(name, KNOWN, 1, LIKENESS):
            yield Finding("problem", "Settings", fact, f"Did you mean {PREFIX}{meant[0]}?")
        else:
            yield Finding("warning", "Settings", fact, "Unset it, unless a plug-in reads it.")


def _check_whisper(settings: Settings) -> None:
    from tasktalk.adapters.voice.engines.local import files

    files.kept_whisper(settings.whisper_model)
    try:
        if settings.second_whisper:
            files.kept_whisper(settings.second_whisper)
    except Refusal as refusal:
        raise Invalid(str(refusal).replace(PREFIX, f"{PREFIX}SECOND_", 1)) from None


def _check_voice(settings: Settings) -> None:
    from tasktalk.adapters.voice.engines.local import files

    files.kept_voice(settings.voice)


def _check_urdu(settings: Settings) -> None:
    from tasktalk.adapters.voice.engines.local import files

    try:
        files.kept_whisper(settings.urdu_whisper_model)
        files.kept_voice(settings.urdu_voice)
    except Refusal as refusal:
        raise Invalid(str(refusal).replace(PREFIX, f"{PREFIX}URDU_", 1)) from None


def _check_google(settings: Settings) -> None:
    if settings.google_credentials and "google" in (settings.stt, settings.tts):
        try:
            from tasktalk.adapters.voice.engines.google.access import Access
        except ImportError:  # text still works, and the providers' check gives the cure
            return
        Access(settings.google_stt_url, settings)
