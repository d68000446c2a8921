"""The command that scores a brain."""

import asyncio
import logging
from pathlib import Path
from typing import Annotated

import typer

from tasktalk.logs import configure_logging
from tasktalk.settings import load_settings


def evaluate(
    file: Annotated[Path, typer.Argument(help="Dialogues, one JSON object a line.")],
    quiet: Annotated[bool, typer.Option("--quiet", help="Show only the totals.")] = False,
) -> None:
    """Score the configured brain on a file of dialogues. Your own tasks are not touched."""
    from tasktalk.evaluation.dialogues import load

    dialogues, settings = load(file), load_settings()

    from tasktalk.evaluation import playing, report

    configure_logging(settings, logging.ERROR if quiet else logging.WARNING)
    outcomes = asyncio.run(playing.play_all(dialogues, settings))
    failures = () if quiet else report.failures(outcomes)
    typer.echo("\n".join([*failures, *report.summary(outcomes)]))
