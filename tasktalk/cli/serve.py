"""The command that runs the server."""

import io
import logging
import socket
from contextlib import nullcontext
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import typer

from tasktalk.cli.access import sign_in_link
from tasktalk.errors import Invalid, Unavailable
from tasktalk.logs import configure_logging
from tasktalk.settings import OWNER, Settings, load_settings

log = logging.getLogger(__name__)

MAX_FRAME_BYTES = 2**20
SHUTDOWN_SECS = 10
KEEP_ALIVE_SECS = 130
"""Longer than a proxy keeps an idle connection, or a request sent as we close it gets a 502."""
WORKER_SILENCE_SECS = 60
"""Then uvicorn kills the worker. Loading models on a busy machine can outlast its usual 5."""
WHITE, BLACK = 231, 16
"""Of a terminal's 256 colours, which its theme leaves alone."""


def serve(
    host: Annotated[
        str | None, typer.Option(show_default="127.0.0.1, or with --lan 0.0.0.0")
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64)] = 1,
    lan: Annotated[
        bool, typer.Option("--lan", help="Serve phones on the home network too, over HTTPS.")
    ] = False,
) -> None:
    """Serve the page and the API, and print a sign-in link for the owner."""
    import uvicorn

    from tasktalk import metrics

    settings = _sound_settings()
    host = host or ("0.0.0.0" if lan else "127.0.0.1")
    _check_free(host, port)
    # With --lan this computer uses the phone's address, so that its invitations work on phones.
    url, certificate = _welcome_phone(settings, host, port) if lan else (_url(host, port), None)
    link = sign_in_link(url, OWNER)
    where = " on this computer" if lan else ""
    typer.echo(f"Open TaskTalk{where} with this link. It works once, for 15 minutes:\n\n  {link}\n")
    with metrics.shared_by_workers() if workers > 1 else nullcontext():
        uvicorn.run(
            "tasktalk.web.server:create_worker",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            log_config=None,  # its lines go through our formatter
            log_level="warning",
            access_log=False,
            ssl_certfile=certificate,
            ws_max_size=MAX_FRAME_BYTES,
            ws_per_message_deflate=False,
            timeout_keep_alive=KEEP_ALIVE_SECS,
            timeout_worker_healthcheck=WORKER_SILENCE_SECS,
            timeout_graceful_shutdown=SHUTDOWN_SECS,
        )


def _sound_settings() -> Settings:
    """In a worker, a bad setting would be a traceback, and a restart for ever."""
    from tasktalk.doctor import configuration

    settings = load_settings()
    if fault := next(configuration.faults_in(settings), None):
        raise Invalid(fault)
    configure_logging(settings)
    for finding in configuration.unknown_variables():
        if finding.verdict == "problem":
            log.warning("%s %s", finding.fact, finding.cure)
    return settings


def _welcome_phone(settings: Settings, host: str, port: int) -> tuple[str, Path]:
    """Prints how a phone gets in. Gives the server's address and its certificate's file."""
    from tasktalk.web.phone.addresses import local_names, reachable_at
    from tasktalk.web.phone.certificates import Certificates

    best, *others = reachable_at(host)
    certificates = Certificates(settings.make_data_dir())
    authority = certificates.prepare(local_names(), [best, *others, ip_address("127.0.0.1")])
    url = _url(str(best), port, "https")
    link = sign_in_link(url, OWNER)
    typer.echo("Scan this with a phone on the same Wi-Fi. It signs in once, within 15 minutes:\n")
    typer.echo(f"{_qr_code(link)}\n\n  {link}\n")
    if others:
        typer.echo(f"If it can't connect, start with --host {' or '.join(map(str, others))}.")
    typer.echo("The browser will warn you at first. Go on, and the page shows how to trust")
    typer.echo(f"the certificate “{authority.name}”, whose SHA-256 fingerprint is:\n")
    typer.echo(f"  {authority.fingerprint}\n")
    return url, certificates.server_file


def _qr_code(text: str) -> str:
    import segno

    drawing = io.StringIO()
    segno.make_qr(text).terminal(drawing, compact=True)
    rows = drawing.getvalue().splitlines()
    return "\n".join(f"  {typer.style(row, fg=WHITE, bg=BLACK)}" for row in rows)


def _url(host: str, port: int, scheme: str = "http") -> str:
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return f"{scheme}://{shown}:{port}"


def _check_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise Unavailable(f"Can't listen on {host}:{port}: {error.strerror}.") from None
