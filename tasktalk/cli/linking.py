"""The command that links a chat in another app."""

import asyncio

import typer

from tasktalk.cli.access import User
from tasktalk.settings import OWNER, load_settings


def link_code(user: User = OWNER) -> None:
    """Print a code to send to a chat bot, such as Telegram's. It works once, for 15 minutes."""
    typer.echo(asyncio.run(_new_code(user)))


async def _new_code(user_id: str) -> str:
    from tasktalk.services.accounts import Accounts
    from tasktalk.services.links import Links
    from tasktalk.services.scope import Scope
    from tasktalk.storage.database import Database
    from tasktalk.storage.migrate import migrate

    settings = load_settings()
    links = Links(database := Database(settings), settings)
    try:
        migrate(database)
        accounts = Accounts(settings, database)
        await accounts.check_not_a_name(user_id)
        await accounts.ensure_user(user_id)
        ticket = await database.write(lambda s: links.offer(Scope(s, user_id, writing=True)))
        return links.code_for(ticket.id)
    finally:
        await database.close()
