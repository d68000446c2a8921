"""Commands that back up, restore and delete data. All work while the server runs."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tasktalk.cli.database import opened
from tasktalk.errors import NotFound
from tasktalk.settings import load_settings

if TYPE_CHECKING:
    from tasktalk.backup.restoring import Restored

MAX_NAMED = 10
Yes = Annotated[bool, typer.Option("--yes", help="Don't ask first.")]


def backup(
    file: Path,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Write everyone's data to FILE. The server's secrets are not in it."""
    from tasktalk.backup.saving import back_up

    settings = load_settings()
    with opened(settings) as (database, _):
        contents = back_up(settings, database, file, replace=force)
    typer.echo(f"Backed up {contents} to {file}.")
    if not settings.jwt_secret:
        typer.echo(f"Sign-ins and saved keys also need {settings.data_dir / 'jwt-secret'}.")


def restore(file: Path, yes: Yes = False) -> None:
    """Replace everyone's data with the backup in FILE, and keep a copy of what was there."""
    from tasktalk.backup import files, restoring
    from tasktalk.backup.label import Label
    from tasktalk.backup.saving import Contents

    settings = load_settings()
    with (
        files.read(file, settings.make_data_dir()) as source,
        opened(settings) as (database, loop),
    ):
        typer.echo(f"{file} holds {Contents.of(source)}.")
        if label := Label.read(source):
            made_at = datetime.fromtimestamp(label.made_at).astimezone()
            typer.echo(f"It was made on {made_at:%Y-%m-%d at %H:%M %Z}.")
            for warning in label.warnings(settings):
                typer.echo(warning)
        present = loop.run(database.read(lambda session: Contents.of(session.connection())))
        if present.users and not yes:
            typer.confirm(f"Replace the {present} in the database?", abort=True)
        restored = loop.run(restoring.restore(settings, database, source))
    typer.echo("\n".join(_report(restored)))


def delete_user(user: str, yes: Yes = False) -> None:
    """Delete USER with all their data. Lists that they share pass to another member."""
    from tasktalk.services.accounts import deletion, household, users
    from tasktalk.services.transaction.scope import Scope
    from tasktalk.storage.tables import UserRow

    users.check_id(user)
    with opened(load_settings()) as (database, loop):
        loop.run(database.read(lambda session: household.check_not_a_name(session, user)))
        found = loop.run(database.read(lambda session: session.get(UserRow, user)))
        if found is None:
            raise NotFound(f"There is no user with the id {user}.")
        if not yes:
            typer.confirm(f"Delete {found.called} and all their data, for good?", abort=True)
        loop.run(database.write(lambda s: deletion.delete_account(Scope(s, user, writing=True))))
    typer.echo(f"Deleted {found.called}. Backups made before now still hold their data.")


def _report(restored: "Restored") -> Iterator[str]:
    yield "Restored."
    if restored.safety_copy:
        yield f"What was there is kept in {restored.safety_copy}. Delete it once you are sure."
    if user_ids := restored.readmitted.signed_out:
        yield f"Deleted since the backup, and now back but signed out: {_some(user_ids)}."
    if user_ids := restored.readmitted.unchecked:
        yield f"Sign-ins are as in the backup, even if revoked since, for: {_some(user_ids)}."
        yield "To end a user's, run: tasktalk token USER --revoke"


def _some(names: list[str]) -> str:
    more = len(names) - MAX_NAMED
    return ", ".join(names[:MAX_NAMED]) + (f" and {more:,} more" if more > 0 else "")
