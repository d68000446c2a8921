"""The command that an MCP client starts."""

import logging

from tasktalk.cli.access import User
from tasktalk.cli.database import opened
from tasktalk.logs import configure_logging
from tasktalk.settings import OWNER, load_settings


def mcp(user: User = OWNER) -> None:
    """Offer tasks and lists as MCP tools, on standard input and output."""
    from tasktalk.mcp.server import serve_stdio
    from tasktalk.services.accounts import Accounts
    from tasktalk.services.transaction.direct import Direct

    settings = load_settings()
    configure_logging(settings, logging.WARNING)
    with opened(settings) as (database, loop):
        accounts = Accounts(settings, database)
        loop.run(accounts.check_not_a_name(user))
        loop.run(accounts.ensure_user(user))
        loop.run(serve_stdio(Direct(settings, database, user)))
