"""Makes one small request to each outside service that the settings name, and to no other."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, closing
from dataclasses import dataclass
from functools import partial

import httpx2

from tasktalk import llm
from tasktalk.adapters.voice.audio import INPUT_HZ, SAMPLE_BYTES, from_pcm
from tasktalk.channels import telegram
from tasktalk.doctor.findings import Finding
from tasktalk.protocol import Cues
from tasktalk.services.accounts import issuer
from tasktalk.settings import Settings

WAIT_SECS = 25
_MAY_BE_LOADING = (
    "The model may be loading, or thinking first. Load it and try again, turn thinking off with "
    "TASKTALK_BRAIN_EXTRA, or raise TASKTALK_BRAIN_TIMEOUT_SECS."
)


@dataclass(frozen=True)
class _Probe:
    subject: str
    request: Callable[[], Awaitable[list[str] | None]]
    """May give remarks."""
    key: str
    """The setting to look at if it refuses."""
    address: str
    """The setting to look at if it can't be reached, or knows of no such thing."""
    extra: str = ""
    """Which of the package's extras brings its client."""


class _UnfitError(Exception):
    """It answers, but can't do the job. Takes the fact and its cure."""


def check(settings: Settings) -> list[Finding]:
    async def all_at_once() -> list[Finding]:
        return await asyncio.gather(*map(_try, _probes(settings)))

    return asyncio.run(all_at_once())


def _probes(settings: Settings) -> Iterator[_Probe]:
    if endpoint := llm.brain_endpoint(settings):
        greet = partial(_greet, endpoint, settings.brain_timeout_secs)
        yield _Probe(f"Brain ({endpoint.provider})", greet, "BRAIN_KEY", "BRAIN_URL and _MODEL")
    key = "GOOGLE_CREDENTIALS" if settings.google_credentials else "GOOGLE_KEY"
    if settings.speech and settings.stt == "google":
        hear = partial(_recognise, settings)
        yield _Probe("Google Speech-to-Text", hear, key, "GOOGLE_STT_URL and _LANGUAGE", "google")
    if settings.speech and settings.tts == "google":
        for voice in filter(None, (settings.google_voice, settings.google_urdu_voice)):
            say = partial(_synthesise, voice, settings)
            yield _Probe(f"Google's {voice}", say, key, "GOOGLE_TTS_URL and _VOICE", "google")
    if (bot := telegram.Access.from_environment()).token:
        yield _Probe(
            "Telegram", partial(_ask_bot, bot), "TELEGRAM_TOKEN", "TELEGRAM_URL", "telegram"
        )
    if settings.jwks_url:
        yield _Probe("Token issuer", partial(_keys, settings.jwks_url), "JWKS_URL", "JWKS_URL")


async def _try(probe: _Probe) -> Finding:
    try:
        async with asyncio.timeout(WAIT_SECS):
            remarks = await probe.request() or []
    except Exception as error:  # each client has errors of its own
        return Finding("problem", probe.subject, *_diagnosis(probe, error))
    return Finding("ok", probe.subject, " ".join(["It answers.", *remarks]))


def _diagnosis(probe: _Probe, error: Exception) -> tuple[str, str]:
    """Never the error's message, which may repeat the key."""
    if isinstance(error, _UnfitError):
        return error.args[0], error.args[1]
    if isinstance(error, TimeoutError):
        return "It did not answer in time.", f"Check the network, and TASKTALK_{probe.address}."
    if isinstance(error, ImportError):
        return "Its client is missing.", f"Start with ./run, or install tasktalk[{probe.extra}]."
    status = getattr(getattr(error, "response", None), "status_code", None)
    status = status or getattr(error, "code", None)
    if not isinstance(status, int):
        cure = f"Check the network, that it is running, and TASKTALK_{probe.address}."
        return f"It gave no usable answer ({type(error).__name__}).", cure
    fact = f"It answered with status {status:d}."
    if status in (401, 403) or "API_KEY_INVALID" in str(error):  # Google says so with a 400
        return fact, f"Check TASKTALK_{probe.key}, and that it may use this service."
    if status == 429:
        return fact, "Raise the account's quota, or wait."
    if status >= 500:
        return fact, f"Try again later. If it lasts, check TASKTALK_{probe.address}."
    return fact, f"Check TASKTALK_{probe.address}, and TASKTALK_{probe.key}."


async def _greet(endpoint: llm.Endpoint, timeout_secs: float) -> list[str]:
    from google.adk.models.llm_request import LlmRequest
    from google.genai import types

    from tasktalk.router.brains.cloud import ask_model

    words = {"type": "object", "properties": {"words": {"type": "string"}}, "required": ["words"]}
    tool = types.FunctionDeclaration(name="say", description="Says.", parameters_json_schema=words)
    config = types.GenerateContentConfig(
        system_instruction="Call the tool.", tools=[types.Tool(function_declarations=[tool])]
    )
    request = LlmRequest(contents=[types.UserContent("Say OK.")], config=config)
    model = llm.connect(endpoint)
    try:
        calls = await asyncio.wait_for(ask_model(model, request), timeout_secs)
    except TimeoutError:
        if endpoint.provider != "openai" or not endpoint.url:
            raise
        raise _UnfitError("It did not answer in time.", _MAY_BE_LOADING) from None
    if not calls:
        raise _UnfitError("It called no tool.", "Set TASKTALK_BRAIN_MODEL to one that can.")
    remarks = llm.quirks_of(model)
    if endpoint.provider == "azure" and endpoint.azure_resource != (endpoint.url or "").rstrip("/"):
        remarks.append(f"Its address was read as the resource {endpoint.azure_resource}.")
    return remarks


async def _recognise(settings: Settings) -> None:
    from tasktalk.adapters.voice.engines.google.recogniser import GoogleRecogniser

    with closing(GoogleRecogniser(settings).begin(Cues([], None))) as recognition:
        recognition.feed(from_pcm(bytes(SAMPLE_BYTES * INPUT_HZ // 4)))
        await recognition.so_far()


async def _synthesise(voice: str, settings: Settings) -> None:
    from tasktalk.adapters.voice.engines.google.voice import GoogleVoice

    async with aclosing(GoogleVoice(voice, settings).stream("OK.")) as phrases:
        await anext(phrases)


async def _ask_bot(bot: telegram.Access) -> None:
    import telegram as _  # noqa: F401 - the server will need it

    async with httpx2.AsyncClient(trust_env=bot.url.startswith("https:")) as http:
        (await http.post(f"{bot.url}/bot{bot.token}/getMe")).raise_for_status()


async def _keys(url: str) -> None:
    if not await asyncio.to_thread(issuer.download_keys, url):
        raise _UnfitError("It lists no usable key.", "Check TASKTALK_JWKS_URL.")
