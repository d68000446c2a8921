"""Every setting, read from TASKTALK_* environment variables."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from tasktalk.errors import Invalid

OWNER = "owner"
"""The user who runs the server."""
MIN_SECRET_BYTES = 32

_STREAMING_VOICE = re.compile(r"[a-z]{2,3}-[A-Z]{2}-Chirp3-HD-\w+")
_SAFE_ADDRESS = re.compile(r"(https://[\w.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?/?")


def _setting(default: Any, meaning: str, **limits: Any) -> Any:
    """docs/settings.md is generated from each one's default and meaning."""
    return Field(default, description=meaning, **limits)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TASKTALK_", env_ignore_empty=True)

    data_dir: Path = Field(
        default_factory=lambda: user_data_path("tasktalk", appauthor=False),
        description="Holds the SQLite database and the secret. Unset: your user data folder.",
    )
    database_url: SecretStr | None = _setting(None, "`postgresql://…` or `sqlite:///FILE`")
    jwt_secret: SecretStr | None = _setting(
        None, "Signs tokens; at least 32 bytes. Unset: a random one, kept in the data folder."
    )
    encryption_secret: SecretStr | None = _setting(
        None, "Encrypts saved keys and addresses; at least 32 bytes. Unset: from the JWT secret."
    )
    jwt_issuer: str | None = _setting(None, "An outside issuer's `iss`")
    jwt_audience: str | None = _setting(None, "The `aud` of its tokens")
    jwks_url: str | None = _setting(None, "Its keys. Set all three or none.", validate_default=True)
    turns_per_minute: int = _setting(120, "For each user. 0 turns all rate limits off.", ge=0)

    history_days: int = _setting(365, "How long messages are kept. 0 is for ever.", ge=0, le=36_500)
    log_format: Literal["text", "json"] = _setting("text", "Or `json`")
    log_level: Literal["debug", "info", "warning", "error"] = _setting(
        "info", "Or `debug`, `warning` or `error`"
    )
    metrics_token: SecretStr | None = _setting(None, "Opens `/metrics` only; at least 32 bytes")
    push_contact: str = _setting(
        "mailto:tasktalk@example.com",
        "Your `mailto:` or `https://` address, for browsers' push services",
        pattern=r"^(mailto:|https://)[!-~]+$",
    )

    brain: str = _setting("embedded", "Or `gemini`, `openai`, `azure`, or a plug-in's name")
    brain_mode: Literal["cloud", "local-first"] = _setting(
        "cloud", "`local-first` sends only turns that the embedded brain is under 0.85 sure of"
    )
    brain_model: str | None = _setting(None, "The model. On Azure, the deployment.")
    brain_url: str | None = _setting(None, "Its server, unless that is the provider's own")
    brain_key: SecretStr | None = _setting(None, "Its API key")
    brain_api_version: str | None = _setting(
        None, "A dated version for Azure. Unset: its v1 API.", pattern=r"^[\w.-]+$"
    )
    brain_extra: Annotated[dict[str, Any], NoDecode] = _setting(
        {}, "A JSON object of fields to add to each request", repr=False
    )
    brain_timeout_secs: float = _setting(
        10, "The wait before the embedded brain stands in; at most 25", gt=0, le=25
    )

    speech: bool = _setting(True, "`false` downloads and loads no speech model")
    whisper_model: str = _setting(
        "base.en",
        "A size of Whisper, or a folder with a CTranslate2 model and its `tokenizer.json`. "
        "A size loses its `.en` in another language, or if it can't be downloaded",
    )
    second_whisper_model: str = _setting(
        "small.en",
        "A larger Whisper that hears again what the first doubted, or `none`. "
        "Unless you set this, there is none if you set the first",
    )
    voice: str = _setting(
        "en_US-ljspeech-medium", "A Piper voice, or an `.onnx` file with its `.onnx.json` beside it"
    )
    spoken_language: str = _setting(
        "en", "Whisper's code for the language of calls", pattern=r"^[a-z]{2,3}$"
    )
    urdu_whisper_model: str = _setting("small", "The Whisper for calls in Urdu")
    urdu_voice: str = _setting("ur_PK-fasih-medium", "The Piper voice for replies in Urdu script")
    max_calls: int = _setting(32, "Calls at once in one worker", ge=1)

    google_key: SecretStr | None = _setting(None, "An API key for Google's speech")
    google_credentials: Path | None = _setting(None, "A service account's file, used before a key")
    google_language: str | None = _setting(
        None, "The locale to recognise, such as `en-GB`", pattern=r"^[a-zA-Z]{2,3}(-\w+)*$"
    )
    google_voice: str = _setting("en-US-Chirp3-HD-Kore", "A Chirp 3 HD voice")
    google_urdu_voice: str | None = _setting(None, "One for replies in Urdu script")
    google_stt_url: str = _setting("https://speech.googleapis.com", "The endpoint that recognises")
    google_tts_url: str = _setting("https://texttospeech.googleapis.com", "The one that speaks")
    google_timeout_secs: float = _setting(4, "The wait for words or sound; at most 60", gt=0, le=60)
    # These two come last, since they are checked against those above.
    stt: str = _setting("local", "Who recognises speech: or `google`, `gemini`, or a plug-in")
    tts: str = _setting("local", "Who speaks: or `google`, or a plug-in")

    @field_validator("stt", "tts")
    @classmethod
    def _has_what_it_needs(cls, provider: str, others: ValidationInfo) -> str:
        given = others.data.get
        if provider == "gemini" and given("brain") != "gemini":
            raise ValueError("gemini needs TASKTALK_BRAIN=gemini")
        if provider == "google" and not (given("google_key") or given("google_credentials")):
            raise ValueError("google needs TASKTALK_GOOGLE_KEY or TASKTALK_GOOGLE_CREDENTIALS")
        return provider

    @field_validator("brain_extra", mode="before")
    @classmethod
    def _from_json(cls, given: object) -> object:
        try:
            return json.loads(given) if isinstance(given, str) else given
        except ValueError:
            raise ValueError("must be a JSON object") from None

    @field_validator("log_format", "log_level", mode="before")
    @classmethod
    def _in_any_case(cls, word: object) -> str:
        return str(word).lower()

    @field_validator("google_key", "metrics_token")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
            raise ValueError("must be ASCII, with no spaces or line breaks")
        return key

    @property
    def second_whisper(self) -> str | None:
        """A first Whisper of the operator's choice may be the larger one."""
        given = self.model_fields_set
        is_wanted = "second_whisper_model" in given or "whisper_model" not in given
        is_possible = self.stt == "local" and self.second_whisper_model != "none"
        return self.second_whisper_model if is_wanted and is_possible else None

    @field_validator("google_voice", "google_urdu_voice")
    @classmethod
    def _can_stream(cls, voice: str | None) -> str | None:
        if voice and not _STREAMING_VOICE.fullmatch(voice):
            raise ValueError("must be a Chirp 3 HD voice, such as ur-IN-Chirp3-HD-Kore")
        return voice

    @field_validator("google_stt_url", "google_tts_url")
    @classmethod
    def _keeps_the_key_safe(cls, url: str) -> str:
        if not _SAFE_ADDRESS.fullmatch(url):
            raise ValueError("must be https://HOST[:PORT], or http:// on this machine")
        return url

    @field_validator("jwt_secret", "encryption_secret", "metrics_token")
    @classmethod
    def _long_enough(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and len(secret.get_secret_value().encode()) < MIN_SECRET_BYTES:
            raise ValueError(f"must be at least {MIN_SECRET_BYTES} bytes long")
        return secret

    @field_validator("jwks_url")
    @classmethod
    def _names_a_whole_issuer(cls, url: str | None, others: ValidationInfo) -> str | None:
        parts = (url, others.data.get("jwt_issuer"), others.data.get("jwt_audience"))
        if any(parts) and not all(parts):
            raise ValueError("must be set together with TASKTALK_JWT_ISSUER and _JWT_AUDIENCE")
        if url and not re.fullmatch(rf"{_SAFE_ADDRESS.pattern}(/[!-~]*)?", url):
            raise ValueError("must be an https:// URL, or http:// on this machine")
        return url

    def make_data_dir(self) -> Path:
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Invalid(f"TASKTALK_DATA_DIR: can't be made a folder: {error.strerror}") from None
        return self.data_dir


def load_settings(**given: Any) -> Settings:
    """Names a bad setting in one line, without its value, which may be a secret."""
    try:
        return Settings(**given)
    except ValidationError as error:
        raise Invalid(_named(error)[0]) from None


def setting_faults() -> list[str]:
    try:
        Settings()
    except ValidationError as error:
        return _named(error)
    return []


def _named(error: ValidationError) -> list[str]:
    return [
        f"TASKTALK_{str(fault['loc'][0]).upper()}: {fault['msg'].removeprefix('Value error, ')}"
        for fault in error.errors()
    ]
