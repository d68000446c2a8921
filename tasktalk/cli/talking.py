"""Commands that talk to the assistant in the terminal."""

import asyncio
import json
import logging
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from tasktalk.cli.access import User
from tasktalk.errors import Invalid, Refusal
from tasktalk.logs import configure_logging
from tasktalk.protocol import Reply, Trace, Utterance
from tasktalk.settings import OWNER, load_settings

Explain = Annotated[bool, typer.Option("--explain", help="Show each stage of the turn.")]


def say(text: list[str], user: User = OWNER, explain: Explain = False) -> None:
    """Say one thing. It carries on the terminal's conversation, so "yes" can answer a question."""
    if not (message := " ".join(text).strip()):
        raise Invalid("There is nothing to say.")
    _converse([message], user, explain, forgiving=False)


def chat(user: User = OWNER, explain: Explain = False) -> None:
    """Hold a conversation. Ctrl-D ends it."""
    _converse(_typed_lines(), user, explain, forgiving=True)


def _converse(messages: Iterable[str], user: str, explain: bool, *, forgiving: bool) -> None:
    from tasktalk.app import App
    from tasktalk.sessions.conversations import standing_conversation

    settings = load_settings()
    configure_logging(settings, logging.WARNING)
    app = App(settings)
    app.encoder.load(download=False)
    with asyncio.Runner() as loop:
        loop.run(app.accounts.check_not_a_name(user))
        loop.run(app.accounts.ensure_user(user))
        conversation_id = loop.run(standing_conversation(app.database, user, "terminal"))
        for text in messages:
            said = Utterance(
                user_id=user, text=text, conversation_id=conversation_id, explain=explain
            )
            try:
                _show(loop.run(app.router.respond(said)))
            except Refusal as refusal:
                if not forgiving:
                    raise
                typer.echo(refusal, err=True)
        loop.run(app.database.close())


def _typed_lines() -> Iterator[str]:
    while True:
        try:
            line = input("> " if sys.stdin.isatty() else "").strip()
        except EOFError:
            return
        if line:
            yield line


def _show(reply: Reply) -> None:
    from rich.console import Console
    from rich.markdown import Markdown

    if sys.stdout.isatty():
        Console().print(Markdown(reply.reply, hyperlinks=False))
    else:
        typer.echo(reply.reply)
    if reply.trace:
        typer.echo("\n".join(_explained(reply.trace)))


def _explained(trace: Trace) -> Iterator[str]:
    yield f"\nbrain: {trace.brain}; model calls: {trace.model_calls}"
    for stage in trace.stages:
        value = json.dumps(stage.value, ensure_ascii=False) if stage.value else ""
        yield f"{stage.name:<10} {stage.ms:7.1f} ms  {stage.reason} {value}".rstrip()
