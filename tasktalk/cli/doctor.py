"""The command that examines an installation."""

import logging

import typer

COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}
MARGIN = 9


def doctor() -> None:
    """Check the settings, database, models and providers. Exit with 1 if there is a problem."""
    from tasktalk.doctor.examination import examine

    logging.root.addHandler(logging.NullHandler())  # the findings say it all, and with no secret
    problems = 0
    for finding in examine():
        verdict = typer.style(finding.verdict.ljust(MARGIN), fg=COLOURS[finding.verdict])
        typer.echo(f"{verdict}{finding.subject}: {finding.fact}")
        if finding.cure:
            typer.echo(f"{'':{MARGIN}}{finding.cure}")
        problems += finding.verdict == "problem"
    typer.echo(f"\nProblems found: {problems}." if problems else "\nNo problems found.")
    raise typer.Exit(1 if problems else 0)
