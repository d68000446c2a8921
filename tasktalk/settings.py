"""Every setting, read from TASKTALK_* environment variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from tasktalk.errors import Invalid

OWNER = "owner"
"""The user who runs the server."""
MIN_SECRET_BYTES = 32


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TASKTALK_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("tasktalk", appauthor=False))
    database_url: SecretStr | None = None
    jwt_secret: SecretStr | None = None
    turns_per_minute: int = Field(120, ge=0)

    brain: Literal["embedded", "gemini", "openai", "azure"] = "embedded"
    brain_mode: Literal["cloud", "local-first"] = "cloud"
    brain_model: str | None = None
    brain_url: str | None = None
    brain_key: SecretStr | None = None
    brain_api_version: str = "2024-10-21"
    brain_timeout_secs: float = Field(10, gt=0, le=25)

    speech: bool = True
    whisper_model: str = "base"
    voice: str = "en_US-ljspeech-medium"
    spoken_language: str = Field("en", pattern=r"^[a-z]{2,3}$")
    max_calls: int = Field(32, ge=1)

    @field_validator("jwt_secret")
    @classmethod
    def _long_enough(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and len(secret.get_secret_value().encode()) < MIN_SECRET_BYTES:
            raise ValueError(f"must be at least {MIN_SECRET_BYTES} bytes long")
        return secret

    def make_data_dir(self) -> Path:
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Invalid(f"TASKTALK_DATA_DIR: can't be made a folder: {error.strerror}") from None
        return self.data_dir


def load_settings() -> Settings:
    """Names a bad setting in one line, without its value, which may be a secret."""
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        raise Invalid(f"TASKTALK_{str(fault['loc'][0]).upper()}: {cause}") from None
