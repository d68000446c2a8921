"""Each provider's streamed request and answer.

Not through their client libraries, which take keys, headers and proxies from the server's
environment. Those must never reach an address that a user chose.
"""

from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from tasktalk.llm import DEFAULT_GEMINI_MODEL
from tasktalk.llm.content import text_of
from tasktalk.protocol import Json
from tasktalk.services.agents.store import Target
from tasktalk.services.jobs.kind import GiveUp, TryAgain

OPENAI_URL = "https://api.openai.com/v1"
GEMINI_URL = "https://generativelanguage.googleapis.com"
_AZURE_RENAMED_THE_LIMIT = "2024-09"
_HOSTS_WITH_THE_NEW_NAME = (".openai.com", ".azure.com")
"""Their reasoning models refuse `max_tokens`, which is all that some other servers know."""


@dataclass(frozen=True)
class Post:
    url: str
    headers: dict[str, str] = field(repr=False)
    body: Json


@dataclass(frozen=True)
class Piece:
    text: str
    is_last: bool


def post_for(target: Target, prompt: str) -> Post:
    """It offers no tools, so the answer can only be text."""
    build = _gemini_post if target.endpoint.provider == "gemini" else _openai_post
    return build(target, prompt)


def read_piece(target: Target, chunk: Json) -> Piece:
    if chunk.get("error"):
        raise TryAgain("down")
    return _gemini_piece(chunk) if target.endpoint.provider == "gemini" else _openai_piece(chunk)


def _openai_post(target: Target, prompt: str) -> Post:
    endpoint = target.endpoint
    if endpoint.provider == "azure":
        url = f"{endpoint.azure_resource}/openai/v1/chat/completions"
        if date := endpoint.azure_date:
            deployment = quote(endpoint.model or "", safe="")
            path = f"deployments/{deployment}/chat/completions?api-version={quote(date, safe='')}"
            url = f"{endpoint.azure_resource}/openai/{path}"
        headers = {"api-key": endpoint.key or ""}
        has_new_name = not date or date >= _AZURE_RENAMED_THE_LIMIT
    else:
        base = (endpoint.url or OPENAI_URL).rstrip("/")
        url = f"{base}/chat/completions"
        headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        has_new_name = (urlsplit(base).hostname or "").endswith(_HOSTS_WITH_THE_NEW_NAME)
    body = {
        "model": endpoint.model,
        "messages": [{"role": "user", "content": prompt}],
        "stream": True,
        "temperature": target.temperature,
        "max_completion_tokens" if has_new_name else "max_tokens": target.max_tokens,
    }
    return Post(url, headers, _given(body))


def _gemini_post(target: Target, prompt: str) -> Post:
    endpoint = target.endpoint
    base = (endpoint.url or GEMINI_URL).rstrip("/")
    version = quote(endpoint.api_version or "v1beta", safe="")
    model = quote((endpoint.model or DEFAULT_GEMINI_MODEL).removeprefix("models/"), safe="")
    tuning = {"maxOutputTokens": target.max_tokens, "temperature": target.temperature}
    body = {
        "contents": [{"role": "user", "parts": [{"text": prompt}]}],
        "generationConfig": _given(tuning),
    }
    url = f"{base}/{version}/models/{model}:streamGenerateContent?alt=sse"
    return Post(url, {"x-goog-api-key": endpoint.key or ""}, _given(body))


def _openai_piece(chunk: Json) -> Piece:
    [choice, *_] = chunk["choices"] or [{}]  # Azure's first chunk has none
    if choice.get("finish_reason") == "content_filter":
        raise GiveUp("declined")
    said = choice.get("delta") or choice.get("message") or {}
    return Piece(text_of(said.get("content")), bool(choice.get("finish_reason")))


def _gemini_piece(chunk: Json) -> Piece:
    [candidate, *_] = chunk.get("candidates") or [{}]
    reason = candidate.get("finishReason")
    is_blocked = chunk.get("promptFeedback", {}).get("blockReason")
    if is_blocked or reason not in (None, "STOP", "MAX_TOKENS", "CONTINUATION"):
        raise GiveUp("declined")
    parts = candidate.get("content", {}).get("parts", [])
    text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
    return Piece(text, bool(reason))


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
