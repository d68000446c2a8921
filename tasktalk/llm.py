"""Clients for Gemini and OpenAI-compatible models. None is made unless it is asked for."""

from dataclasses import dataclass, field
from typing import Literal

from google.adk.models.base_llm import BaseLlm

from tasktalk.errors import Invalid

Provider = Literal["gemini", "openai", "azure"]

DEFAULT_GEMINI_MODEL = "gemini-3.5-flash-lite"


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    provider: Provider
    model: str | None = None
    """On Azure, the deployment."""
    url: str | None = None
    key: str | None = field(default=None, repr=False)
    api_version: str | None = None


class MissingDetail(Invalid):
    def __init__(self, provider: Provider, detail: str) -> None:
        super().__init__(f"{provider} needs a {detail}.")
        self.detail = detail


def connect(endpoint: Endpoint) -> BaseLlm:
    """The client never retries: its caller has a time limit and a fallback of its own."""
    needed = {
        "gemini": ["key"],
        "openai": ["model"] if endpoint.url else ["model", "key"],
        "azure": ["model", "url", "key"],
    }
    for detail in needed[endpoint.provider]:
        if not getattr(endpoint, detail):
            raise MissingDetail(endpoint.provider, detail)
    return _gemini(endpoint) if endpoint.provider == "gemini" else _openai(endpoint)


def _gemini(endpoint: Endpoint) -> BaseLlm:
    from google.adk.models.google_llm import Gemini

    # Given no key and mode, the client would look for credentials on the network.
    return Gemini(
        model=endpoint.model or DEFAULT_GEMINI_MODEL,
        base_url=endpoint.url,
        client_kwargs={"api_key": endpoint.key, "enterprise": False},
    )


def _openai(endpoint: Endpoint) -> BaseLlm:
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
