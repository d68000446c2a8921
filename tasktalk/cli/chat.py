"""Commands that talk to the assistant in the terminal."""

import asyncio
import json
import logging
import sys
from collections.abc import Awaitable, Iterable, Iterator
from contextlib import aclosing
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from tasktalk.cli.access import User
from tasktalk.errors import Invalid, Refusal
from tasktalk.logs import configure_logging
from tasktalk.printable import printable
from tasktalk.protocol import Reply, Trace, Utterance
from tasktalk.settings import OWNER, load_settings

if TYPE_CHECKING:
    from tasktalk.app import App

T = TypeVar("T")
Explain = Annotated[bool, typer.Option("--explain", help="Show each stage of the turn.")]


def say(text: list[str], user: User = OWNER, explain: Explain = False) -> None:
    """Say one thing. It carries on the terminal's conversation, so "yes" can answer a question."""
    if not (message := " ".join(text).strip()):
        raise Invalid("There is nothing to say.")
    _converse([message], Utterance(user_id=user, text=message, explain=explain), forgiving=False)


def chat(user: User = OWNER, explain: Explain = False) -> None:
    """Hold a conversation. Ctrl-D ends it."""
    _converse(_typed_lines(), Utterance(user_id=user, explain=explain), forgiving=True)


def _converse(messages: Iterable[str], blank: Utterance, *, forgiving: bool) -> None:
    from tasktalk.app import App

    settings = load_settings()
    configure_logging(settings, logging.WARNING)
    app = App(settings)
    app.encoder.load(download=False)
    with asyncio.Runner() as loop:
        blank = loop.run(_worded(app, blank, _open(app, blank)))
        for text in messages:
            said = replace(blank, text=text)
            try:
                _show(loop.run(_worded(app, said, _answer(app, said))))
            except Refusal as refusal:
                if not forgiving:
                    raise
                typer.echo(printable(str(refusal)), err=True)
        loop.run(app.database.close())


async def _open(app: "App", blank: Utterance) -> Utterance:
    from tasktalk.sessions.conversations import standing_conversation

    await app.accounts.check_not_a_name(blank.user_id)
    await app.accounts.ensure_user(blank.user_id)
    conversation_id = await standing_conversation(app.database, blank.user_id, "terminal")
    return replace(blank, conversation_id=conversation_id, waits=True)


async def _answer(app: "App", said: Utterance) -> Reply:
    """No server need be running, so a question to an agent may have to be sent from here."""
    from tasktalk.router.acting import awaited_in
    from tasktalk.services.agents import queries

    reply = await app.router.respond(said)
    if asked := awaited_in(reply):
        app.jobs.start_one(asked["token"], queries.KIND)
        try:
            async with aclosing(app.router.see_through(said, reply)) as replies:
                async for grown in replies:
                    reply = grown
        finally:
            await app.jobs.close()
    return reply


async def _worded(app: "App", said: Utterance, work: Awaitable[T]) -> T:
    try:
        return await work
    except Refusal as refusal:
        raise Refusal(await app.router.word_refusal(refusal, said)) from None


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
        typer.echo(printable("\n".join(_explained(reply.trace))))


def _explained(trace: Trace) -> Iterator[str]:
    yield f"\nbrain: {trace.brain}; model calls: {trace.model_calls}"
    for stage in trace.stages:
        value = json.dumps(stage.value, ensure_ascii=False) if stage.value else ""
        yield f"{stage.name:<10} {stage.ms:7.1f} ms  {stage.reason} {value}".rstrip()
