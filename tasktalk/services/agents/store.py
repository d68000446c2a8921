"""A user's agents."""

import uuid
from dataclasses import dataclass
from typing import cast

from sqlmodel import col, select

from tasktalk import clock
from tasktalk.errors import Conflict, Invalid, NotFound
from tasktalk.llm import BadDetail, Endpoint, Provider
from tasktalk.services.agents.models import MAX_AGENTS, Agent, AgentChanges, AgentFields, Details
from tasktalk.services.text.fuzzy import is_typo
from tasktalk.services.text.stems import vocabulary, words_of
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.services.vault import Vault
from tasktalk.settings import OWNER
from tasktalk.storage.tables import AgentRow

AGENT_WORDS = vocabulary("agents.agent_words")
_FILLERS = AGENT_WORDS | vocabulary("agents.fillers")
_SHOWN = {"name", "provider", *Details.model_fields}


@dataclass(frozen=True)
class Target:
    """All that it takes to ask a model, outside any transaction."""

    endpoint: Endpoint
    allow_private: bool
    max_tokens: int | None = None
    temperature: float | None = None


def all_of(scope: Scope) -> list[AgentRow]:
    """Oldest first."""
    query = select(AgentRow).where(AgentRow.user_id == scope.user.id)
    return list(scope.session.exec(query.order_by(col(AgentRow.created_at))))


def get(scope: Scope, agent_id: str) -> AgentRow:
    if row := next((row for row in all_of(scope) if row.id == agent_id), None):
        return row
    raise NotFound("error.no_such_agent")


def telling_words(name: str) -> list[str]:
    """Those of "the research agent" that tell it from another."""
    return [word for word in words_of(name) if word not in _FILLERS]


def called(rows: list[AgentRow], said: str) -> list[AgentRow]:
    """Those that the words fit best. Words that name none, such as "an agent", fit all."""
    if exact := [row for row in rows if words_of(row.name) == words_of(said)]:
        return exact
    wanted = telling_words(said)
    same = [row for row in rows if wanted and telling_words(row.name) == wanted]
    return same or [row for row in rows if fits(said, row.name)]


def fits(said: str, name: str) -> bool:
    return all(_is_in(word, name) for word in telling_words(said))


def _is_in(word: str, name: str) -> bool:
    return any(
        word in (one, one.removesuffix("er")) or is_typo(word, one) for one in words_of(name)
    )


def view(row: AgentRow) -> Agent:
    return Agent(id=row.id, has_key=bool(row.sealed_key), **row.model_dump(include=_SHOWN))


def target(row: AgentRow, vault: Vault) -> Target:
    endpoint = _endpoint(row, vault.open(row.sealed_key) if row.sealed_key else None)
    return Target(endpoint, row.user_id == OWNER, row.max_tokens, row.temperature)


def add(scope: Scope, fields: AgentFields, vault: Vault) -> AgentRow:
    if len(all_of(scope)) >= MAX_AGENTS:
        raise Invalid("error.too_many_agents", limit=MAX_AGENTS)
    row = AgentRow(
        id=uuid.uuid4().hex,
        user_id=scope.user.id,
        sealed_key=_sealed(fields, vault),
        created_at=clock.now(),
        **fields.model_dump(include=_SHOWN),
    )
    return _store(scope, row)


def change(scope: Scope, row: AgentRow, changes: AgentChanges, vault: Vault) -> AgentRow:
    given = changes.model_dump(include=_SHOWN, exclude_unset=True)
    if None in (given.get("name", ""), given.get("provider", "")):
        raise Invalid("error.agent_incomplete")
    sent_to = row.provider, row.endpoint or None
    row.sqlmodel_update(given)
    if "key" in changes.model_fields_set:
        row.sealed_key = _sealed(changes, vault)
    elif row.sealed_key and sent_to != (row.provider, row.endpoint or None):
        raise Invalid("error.key_needed_again")
    return _store(scope, row)


def delete(scope: Scope, row: AgentRow) -> None:
    scope.session.delete(row)
    feed.append(scope.session, [scope.user.id], "account")


def _sealed(fields: AgentFields | AgentChanges, vault: Vault) -> str | None:
    return vault.seal(fields.key.get_secret_value()) if fields.key else None


def _store(scope: Scope, row: AgentRow) -> AgentRow:
    try:
        _endpoint(row, row.sealed_key)
    except BadDetail as error:
        raise Invalid(f"{error.detail}: {error}".replace("url", "endpoint")) from None
    if not words_of(row.name):
        raise Invalid("error.name_not_speakable")
    if any(one.id != row.id and words_of(one.name) == words_of(row.name) for one in all_of(scope)):
        raise Conflict("error.agent_name_taken")
    scope.session.add(row)
    feed.append(scope.session, [scope.user.id], "account")
    return row


def _endpoint(row: AgentRow, key: str | None) -> Endpoint:
    return Endpoint(
        provider=cast(Provider, row.provider),
        model=row.model or None,
        url=row.endpoint or None,
        key=key,
        api_version=row.api_version or None,
    )
