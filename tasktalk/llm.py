"""Clients for Gemini and OpenAI-compatible models. None is made unless it is asked for."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, cast, get_args

from tasktalk.errors import Invalid
from tasktalk.settings import Settings

if TYPE_CHECKING:
    from google.adk.models.base_llm import BaseLlm

Provider = Literal["gemini", "openai", "azure"]

DEFAULT_GEMINI_MODEL = "gemini-3.5-flash-lite"

_WEB_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/\S*)?")


class BadDetail(Invalid):
    def __init__(self, detail: str, message: str) -> None:
        super().__init__(message)
        self.detail = detail


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    provider: Provider
    model: str | None = None
    """On Azure, the deployment."""
    url: str | None = None
    key: str | None = field(default=None, repr=False)
    api_version: str | None = None

    def __post_init__(self) -> None:
        needed = {
            "gemini": ["key"],
            "openai": ["model"] if self.url else ["model", "key"],
            "azure": ["model", "url", "key"],
        }
        for detail in needed[self.provider]:
            if not getattr(self, detail):
                raise BadDetail(detail, f"{self.provider} needs a {detail}.")
        if self.url and not _WEB_ADDRESS.fullmatch(self.url):
            raise BadDetail("url", "must be an http:// or https:// address.")


def brain_endpoint(settings: Settings) -> Endpoint | None:
    """None for the embedded brain or a plug-in. It loads no client, so a start can check first."""
    if settings.brain not in get_args(Provider):
        return None
    key = settings.brain_key.get_secret_value().strip() if settings.brain_key else None
    if key and not re.fullmatch(r"[ -~]+", key):
        raise Invalid("TASKTALK_BRAIN_KEY: must be ASCII, on one line.")
    try:
        return Endpoint(
            provider=cast(Provider, settings.brain),
            model=settings.brain_model,
            url=settings.brain_url,
            key=key,
            api_version=settings.brain_api_version,
        )
    except BadDetail as error:
        raise Invalid(f"TASKTALK_BRAIN_{error.detail.upper()}: {error}") from None


def connect(endpoint: Endpoint) -> "BaseLlm":
    """The client never retries: its caller has a time limit and a fallback of its own."""
    return _gemini(endpoint) if endpoint.provider == "gemini" else _openai(endpoint)


def _gemini(endpoint: Endpoint) -> "BaseLlm":
    from google.adk.models.google_llm import Gemini

    # Given no key and mode, the client would look for credentials on the network.
    return Gemini(
        model=endpoint.model or DEFAULT_GEMINI_MODEL,
        base_url=endpoint.url,
        client_kwargs={"api_key": endpoint.key, "enterprise": False},
    )


def _openai(endpoint: Endpoint) -> "BaseLlm":
    from google.adk.integrations.openai import OpenAILlm
    from openai import AsyncAzureOpenAI, AsyncOpenAI

    client: AsyncOpenAI
    if endpoint.provider == "azure":
        client = AsyncAzureOpenAI(
            azure_endpoint=endpoint.url or "",
            api_key=endpoint.key,
            api_version=endpoint.api_version,
            max_retries=0,
        )
    else:  # local servers take any key, but the client wants one
        client = AsyncOpenAI(base_url=endpoint.url, api_key=endpoint.key or "none", max_retries=0)
    return OpenAILlm(model=endpoint.model or "", client=client)
