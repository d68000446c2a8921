"""Writes the tables in docs/commands.md and docs/settings.md from the code.

With --check it changes nothing, and exits with 1 if either is out of date.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from tasktalk.cli import commands
from tasktalk.doctor.configuration import OF_CHANNELS, PREFIX
from tasktalk.settings import Settings

DOCS = Path(__file__).parents[1] / "docs"
TABLE = re.compile(r"(?m)(^\|.*\n)+")


def command_rows() -> Iterator[str]:
    yield "| Command | Does |\n|---|---|"
    group: Any = get_command(commands)
    for name, command in group.commands.items():
        words = [
            one.name.upper() if one.param_type_name == "argument" else f"[{one.opts[0]}]"
            for one in command.params
        ]
        yield f"| `{' '.join([name, *words])}` | {' '.join(command.help.split())} |"


def setting_rows() -> Iterator[str]:
    yield "| Setting | Default | Meaning |\n|---|---|---|"
    for name, field in Settings.model_fields.items():
        default = str(field.default).lower() if field.default is True else field.default
        shown = f"`{default}`" if default and not field.default_factory else ""
        yield f"| `{PREFIX}{name.upper()}` | {shown} | {field.description} |"
    for name, meaning in OF_CHANNELS.items():
        yield f"| `{PREFIX}{name}` |  | {meaning} |"


def main() -> None:
    for name, rows in (("commands.md", command_rows()), ("settings.md", setting_rows())):
        page = (DOCS / name).read_text(encoding="utf-8")
        old = TABLE.search(page)
        assert old, f"docs/{name} has no table"
        current = page.replace(old[0], "".join(f"{row}\n" for row in rows))
        if "--check" not in sys.argv:
            (DOCS / name).write_text(current, encoding="utf-8")
        elif current != page:
            sys.exit(f"docs/{name} is out of date. Run scripts/write-tables.py.")


if __name__ == "__main__":
    main()
