"""Commands that issue tokens, sign-in links and invitations."""

from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from tasktalk.cli.database import opened
from tasktalk.plugins.discovery import Plugins
from tasktalk.settings import OWNER, load_settings

if TYPE_CHECKING:
    from tasktalk.services.accounts import Accounts

T = TypeVar("T")
User = Annotated[str, typer.Option(help="The id of the user to act as.")]
Url = Annotated[str, typer.Option(help="Where the server is.")]
LOCAL_URL = "http://127.0.0.1:8000"


def token(
    user: str,
    revoke: Annotated[bool, typer.Option("--revoke", help="End all of USER's tokens.")] = False,
) -> None:
    """Print a token for USER, good for a year."""
    if revoke:
        _with_accounts(lambda accounts: accounts.revoke_tokens(user), user)
        typer.echo(f"All of {user}'s earlier tokens have ended.")
    else:
        typer.echo(_with_accounts(lambda accounts: accounts.issue_token(user), user))


def link(user: User = OWNER, url: Url = LOCAL_URL) -> None:
    """Print a new sign-in link. It works once, for 15 minutes."""
    typer.echo(sign_in_link(url, user))


def invite(url: Url = LOCAL_URL) -> None:
    """Print a link that invites one person into the household. It works for 7 days."""
    typer.echo(url.rstrip("/") + _with_accounts(lambda accounts: accounts.invite()).path)


def sign_in_link(url: str, user: str) -> str:
    code = _with_accounts(lambda accounts: accounts.issue_code(user), user)
    return f"{url.rstrip('/')}/#code={code}"


def _with_accounts(
    work: Callable[["Accounts"], Coroutine[object, object, T]], user: str = OWNER
) -> T:
    from tasktalk.services.accounts import Accounts

    settings = load_settings()
    Plugins().check_choices(settings)
    with opened(settings) as (database, loop):
        accounts = Accounts(settings, database)
        loop.run(accounts.check_not_a_name(user))
        return loop.run(work(accounts))
