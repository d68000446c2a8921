"""Agents as clients see them, and the limits on them."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, SecretStr, StringConstraints

from tasktalk.errors import BadValue
from tasktalk.llm import Provider
from tasktalk.services.tasks.models import Storable, Trimmed

MAX_AGENTS = 20
MAX_KEY_CHARS = 2_000


def _fit_for_a_header(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if len(text) > MAX_KEY_CHARS or not re.fullmatch(r"[!-~]*", text):
        raise BadValue("error.not_short_ascii", limit=MAX_KEY_CHARS)
    return SecretStr(text)


def _holds_no_secret(url: str) -> str:
    if set(url) & set("?#@"):
        raise BadValue("error.url_has_query_or_password")
    return url


_Stripped = StringConstraints(strip_whitespace=True)
Name = Annotated[str, Trimmed, Field(max_length=60), Storable]
Description = Annotated[str, _Stripped, Field(max_length=500), Storable]
Detail = Annotated[str, _Stripped, Field(max_length=200), Storable]
Url = Annotated[str, _Stripped, Field(max_length=500), Storable, AfterValidator(_holds_no_secret)]
Key = Annotated[SecretStr, AfterValidator(_fit_for_a_header)]


class Details(BaseModel):
    """An agent's optional settings."""

    description: Description = ""
    endpoint: Url | None = Field(None, description="Left out: the provider's own")
    model: Detail | None = Field(None, description="On Azure, the deployment")
    api_version: Detail | None = None
    max_tokens: int | None = Field(None, ge=1, le=100_000)
    temperature: float | None = Field(None, ge=0, le=2)


class AgentFields(Details):
    name: Name
    provider: Provider
    key: Key | None = None


class AgentChanges(Details):
    name: Name | None = None
    provider: Provider | None = None
    key: Key | None = Field(None, description="Left out: it stays. Null: it is removed")


class Agent(Details):
    id: str
    name: str
    provider: Provider
    has_key: bool
