"""Commands that move tasks in and out. They need the database, and no brain."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from zoneinfo import ZoneInfo

import typer
from pydantic import ValidationError

from tasktalk import clock
from tasktalk.cli.access import User
from tasktalk.cli.database import opened
from tasktalk.errors import Invalid
from tasktalk.printable import printable
from tasktalk.settings import OWNER, load_settings

if TYPE_CHECKING:
    from rich.progress import Progress

    from tasktalk.transfer.preparing import Options
    from tasktalk.transfer.report import Report


def import_tasks(
    file: Annotated[str, typer.Argument(help="A file, or - for standard input.")],
    *,
    user: User = OWNER,
    list_name: Annotated[str | None, typer.Option("--list", help="Put every task here.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and store nothing.")] = False,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read 03/04.")
    ] = None,
    timezone: Annotated[str | None, typer.Option(help="For times that name no zone.")] = None,
) -> None:
    """Add the tasks in FILE, whatever its format. `tasktalk say undo` takes them back."""
    from tasktalk.transfer import importing, preparing
    from tasktalk.transfer.records import AmbiguousDates

    options, zone = _options(file, list_name, date_order), _zone(timezone)
    data = _contents(file)
    with _acting_as(user) as act, _progress_bar() as bar:
        now = clock.moment(zone or act(lambda scope: scope.zone))
        stage = bar.add_task("Reading", total=None)
        try:
            prepared = preparing.prepare(data, options, now, partial(bar.track, task_id=stage))
        except AmbiguousDates as refusal:
            raise Invalid(f"{refusal} Add --date-order dmy or --date-order mdy.") from None
        bar.add_task("Comparing" if dry_run else "Saving", total=None)
        report = act(lambda scope: importing.apply(scope, prepared), writing=not dry_run)
    for line in _lines(report):
        typer.echo(printable(" ".join(line.splitlines())))


def export_tasks(
    to: Annotated[
        Literal["json", "ical", "todotxt", "csv"],
        typer.Option("--format", help="Only json loses nothing."),
    ] = "json",
    output: Annotated[
        Path | None, typer.Option(help="A file, in place of standard output.")
    ] = None,
    user: User = OWNER,
) -> None:
    """Write out every task."""
    from tasktalk.transfer.exporting import export

    with _acting_as(user, may_be_new=user == OWNER) as act:
        data = act(lambda scope: export(scope, to))
    if output is None:
        typer.echo(printable(data.decode()) if sys.stdout.isatty() else data, nl=False)
        return
    try:
        output.write_bytes(data)
    except OSError as error:
        raise Invalid(f"Can't write {output}: {error.strerror}.") from None


def _options(
    file: str, list_name: str | None, date_order: Literal["dmy", "mdy"] | None
) -> "Options":
    from tasktalk.transfer.preparing import Options

    filename = "" if file == "-" else Path(file).name.encode(errors="replace").decode()
    try:
        return Options(filename=filename[-255:], list=list_name, date_order=date_order)
    except ValidationError as error:
        raise Invalid(f"--list: {error.errors()[0]['msg']}") from None


def _zone(name: str | None) -> ZoneInfo | None:
    from tasktalk.services.tasks.models import known_zone

    try:
        return None if name is None else ZoneInfo(known_zone(name))
    except ValueError as error:
        raise Invalid(f"--timezone: {error}") from None


def _contents(file: str) -> bytes:
    """A pipe has no size to check, so it is read to just past the limit."""
    from tasktalk.transfer.preparing import MAX_FILE_BYTES, check_size

    if file == "-":
        return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    try:
        with Path(file).open("rb") as stream:
            check_size(os.fstat(stream.fileno()).st_size)
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Invalid(f"Can't read {file}: {error.strerror}.") from None


@contextmanager
def _acting_as(user: str, *, may_be_new: bool = True) -> Iterator[Callable[..., Any]]:
    """Gives a function that runs some work in the user's scope, as one undoable change."""
    from sqlmodel import Session

    from tasktalk.services.accounts import Accounts
    from tasktalk.services.transaction.scope import Scope
    from tasktalk.storage.tables import UserRow

    def act(work: Callable[[Scope], object], *, writing: bool = False) -> object:
        def sealed(session: Session) -> object:
            scope = Scope(session, user, writing=writing)
            answer = work(scope)
            scope.journal.seal()
            return answer

        return loop.run((database.write if writing else database.read)(sealed))

    settings = load_settings()
    with opened(settings) as (database, loop):
        accounts = Accounts(settings, database)
        loop.run(accounts.check_not_a_name(user))
        if may_be_new:
            loop.run(accounts.ensure_user(user))
        elif not loop.run(database.read(lambda session: session.get(UserRow, user))):
            raise Invalid(f"There is no user called {user}.")
        yield act


def _progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def _lines(report: "Report") -> Iterator[str]:
    yield f"Read as {report.format}." + " This is a dry run: nothing was stored." * report.dry_run
    parts = {
        "Tasks to add" if report.dry_run else "Tasks added": report.added,
        "New lists": report.new_lists,
        "Skipped, as you have them already": report.skipped,
        "Left out or changed": report.left_out,
    }
    for heading, some in parts.items():
        if some.count or some is report.added:
            yield f"{heading}: {some.count:,}"
            yield from (f"  {name}" for name in some.first)
        if more := some.count - len(some.first):
            yield f"  and {more:,} more"
    for home in report.existing_lists:
        sharing = f", shared with {', '.join(home.shared_with)}" if home.shared_with else ""
        yield f"{home.added:,} for your list {home.name}{sharing}"
    if not report.dry_run and (report.added.count or report.new_lists.count):
        yield "To take it all back, say “undo”."
