"""The command that an MCP client starts."""

import asyncio
import logging

from tasktalk.cli.access import User
from tasktalk.logs import configure_logging
from tasktalk.settings import OWNER, load_settings


def mcp(user: User = OWNER) -> None:
    """Offer tasks and lists as MCP tools, on standard input and output."""
    configure_logging(load_settings(), logging.WARNING)
    asyncio.run(_serve(user))


async def _serve(user: str) -> None:
    from tasktalk.mcp.server import serve_stdio
    from tasktalk.services.accounts import Accounts
    from tasktalk.services.direct import Direct
    from tasktalk.storage.database import Database
    from tasktalk.storage.migrate import migrate

    settings = load_settings()
    database = Database(settings)
    try:
        migrate(database)
        accounts = Accounts(settings, database)
        await accounts.check_not_a_name(user)
        await accounts.ensure_user(user)
        await serve_stdio(Direct(settings, database, user))
    finally:
        await database.close()
