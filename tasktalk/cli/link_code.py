"""The command that links a chat in another app."""

import typer

from tasktalk.cli.access import User
from tasktalk.cli.database import opened
from tasktalk.settings import OWNER, load_settings


def link_code(user: User = OWNER) -> None:
    """Print a code to send to a chat bot, such as Telegram's. It works once, for 15 minutes."""
    from tasktalk.services.accounts import Accounts
    from tasktalk.services.links import Links
    from tasktalk.services.transaction.scope import Scope

    settings = load_settings()
    with opened(settings) as (database, loop):
        links = Links(database, settings)
        accounts = Accounts(settings, database)
        loop.run(accounts.check_not_a_name(user))
        loop.run(accounts.ensure_user(user))
        ticket = loop.run(database.write(lambda s: links.offer(Scope(s, user, writing=True))))
    typer.echo(links.code_for(ticket.id))
