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


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TASKTALK_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("tasktalk", appauthor=False))
    database_url: SecretStr | None = None
    jwt_secret: SecretStr | None = None
    encryption_secret: SecretStr | None = None
    jwt_issuer: str | None = None
    jwt_audience: str | None = None
    jwks_url: str | None = Field(None, validate_default=True)  # checked against those two
    turns_per_minute: int = Field(120, ge=0)

    history_days: int = Field(365, ge=0, le=36_500)
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    metrics_token: SecretStr | None = None
    push_contact: str = Field("mailto:tasktalk@example.com", pattern=r"^(mailto:|https://)[!-~]+$")

    brain: str = "embedded"
    brain_mode: Literal["cloud", "local-first"] = "cloud"
    brain_model: str | None = None
    brain_url: str | None = None
    brain_key: SecretStr | None = None
    brain_api_version: str | None = Field(None, pattern=r"^[\w.-]+$")
    brain_extra: Annotated[dict[str, Any], NoDecode] = Field({}, repr=False)
    brain_timeout_secs: float = Field(10, gt=0, le=25)

    speech: bool = True
    whisper_model: str = "base"
    voice: str = "en_US-ljspeech-medium"
    spoken_language: str = Field("en", pattern=r"^[a-z]{2,3}$")
    urdu_whisper_model: str = "small"
    urdu_voice: str = "ur_PK-fasih-medium"
    max_calls: int = Field(32, ge=1)

    google_key: SecretStr | None = None
    google_credentials: Path | None = None
    google_language: str | None = Field(None, pattern=r"^[a-zA-Z]{2,3}(-\w+)*$")
    google_voice: str = "en-US-Chirp3-HD-Kore"
    google_urdu_voice: str | None = None
    google_stt_url: str = "https://speech.googleapis.com"
    google_tts_url: str = "https://texttospeech.googleapis.com"
    google_timeout_secs: float = Field(4, gt=0, le=60)
    # These two come last, since they are checked against those above.
    stt: str = "local"
    tts: str = "local"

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
