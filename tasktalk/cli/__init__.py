"""The commands. Each imports the heavy parts late, so that the light ones answer at once."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from tasktalk.cli import access, chat, doctor, evaluate, import_export, link_code, mcp, serve
from tasktalk.cli import backup as backup_commands
from tasktalk.errors import Refusal
from tasktalk.printable import printable

commands = typer.Typer(
    help="Keeps your tasks and lists by conversation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve.serve, chat.say, chat.chat, access.token, access.link, access.invite):
    commands.command()(command)
commands.command()(mcp.mcp)
commands.command("import")(import_export.import_tasks)
commands.command("export")(import_export.export_tasks)
commands.command()(link_code.link_code)
for keeper in (backup_commands.backup, backup_commands.restore, backup_commands.delete_user):
    commands.command()(keeper)
commands.command("eval")(evaluate.evaluate)
commands.command()(doctor.doctor)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"tasktalk {version('tasktalk')}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, help="Print the version.")


@commands.callback()
def _common_options(_: Annotated[bool, _VERSION] = False) -> None:
    pass


def main() -> None:
    try:
        commands(prog_name="tasktalk")
    except Refusal as refusal:
        sys.exit(printable(f"tasktalk: {refusal}"))
