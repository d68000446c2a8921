"""Clients for Gemini and OpenAI-compatible models. None is made unless it is asked for."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, cast, get_args
from urllib.parse import unquote

from tasktalk.errors import Invalid
from tasktalk.settings import Settings

if TYPE_CHECKING:
    from google.adk.models.base_llm import BaseLlm

Provider = Literal["gemini", "openai", "azure"]

DEFAULT_GEMINI_MODEL = "gemini-3.5-flash-lite"
MAX_OUTPUT_TOKENS = 4_096

_WEB_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/\S*)?")
_IN_AZURE_ADDRESS = {
    "model": re.compile(r"/openai/deployments/([^/?]+)"),
    "api_version": re.compile(r"/openai/deployments/.*[?&]api-version=([\w.-]+)"),
}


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
    extra_fields: dict[str, Any] = field(default_factory=dict, repr=False)
    """Added to each request's body."""

    def __post_init__(self) -> None:
        if self.provider == "azure":  # its portal gives an address that holds these two
            for detail, pattern in _IN_AZURE_ADDRESS.items():
                if not getattr(self, detail) and (found := pattern.search(self.url or "")):
                    object.__setattr__(self, detail, unquote(found[1]))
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

    @property
    def azure_resource(self) -> str:
        """Its address, without the path of an API that may have been pasted with it."""
        return re.sub(r"(?<!/)/openai([/?].*)?$|/*(\?.*)?$", "", self.url or "", count=1)

    @property
    def azure_date(self) -> str | None:
        """None means the v1 API, which needs no new version for each new model."""
        return self.api_version if (self.api_version or "")[:1].isdigit() else None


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
            api_version=settings.brain_api_version if settings.brain == "azure" else None,
            extra_fields=settings.brain_extra,
        )
    except BadDetail as error:
        raise Invalid(f"TASKTALK_BRAIN_{error.detail.upper()}: {error}") from None


def connect(endpoint: Endpoint) -> "BaseLlm":
    """The client never retries: its caller has a time limit and a fallback of its own."""
    return _gemini(endpoint) if endpoint.provider == "gemini" else _openai(endpoint)


def quirks_of(model: "BaseLlm") -> list[str]:
    """What its client has had to adjust to so far, as sentences."""
    return sorted(getattr(getattr(model, "client", None), "quirks", ()))


def _gemini(endpoint: Endpoint) -> "BaseLlm":
    import httpx2
    from google.adk.models.google_llm import Gemini
    from google.genai.types import HttpOptions

    # Left to choose, it takes aiohttp wherever that is installed, which retries after a pause.
    client = httpx2.AsyncClient(timeout=None)
    options = HttpOptions(httpx_async_client=client, extra_body=endpoint.extra_fields or None)
    # Given no key and mode, the client would look for credentials on the network.
    return Gemini(
        model=endpoint.model or DEFAULT_GEMINI_MODEL,
        base_url=endpoint.url,
        client_kwargs={"api_key": endpoint.key, "enterprise": False, "http_options": options},
    )


def _openai(endpoint: Endpoint) -> "BaseLlm":
    from google.adk.integrations.openai import OpenAILlm, OpenAIResponsesLlm

    from tasktalk.llm.openai_clients import Adjusting, AdjustingAzure

    model, is_azure = endpoint.model or "", endpoint.provider == "azure"
    if is_azure and endpoint.azure_date:
        dated = AdjustingAzure(
            azure_endpoint=endpoint.azure_resource,
            api_key=endpoint.key,
            api_version=endpoint.azure_date,
            max_retries=0,
        )
        dated.extra_fields, dated.quirks = endpoint.extra_fields, set()
        return OpenAILlm(model=model, client=dated, max_tokens=MAX_OUTPUT_TOKENS)
    client = Adjusting(
        base_url=f"{endpoint.azure_resource}/openai/v1" if is_azure else endpoint.url,
        api_key=endpoint.key or "none",  # local servers take any key, but the client wants one
        max_retries=0,
    )
    client.extra_fields, client.quirks = endpoint.extra_fields, set()
    if is_azure or client.base_url.host.endswith(".openai.com"):
        # From GPT-5.6 on, Chat Completions refuses tools to a model that reasons.
        limit = {"max_output_tokens": MAX_OUTPUT_TOKENS}
        return OpenAIResponsesLlm(model=model, client=client, store=False, extra_request_args=limit)
    return OpenAILlm(model=model, client=client, max_tokens=MAX_OUTPUT_TOKENS)
