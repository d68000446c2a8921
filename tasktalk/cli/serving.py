"""The command that runs the server."""

import socket
from typing import Annotated

import typer

from tasktalk.cli.access import sign_in_link
from tasktalk.errors import Unavailable
from tasktalk.llm import brain_endpoint
from tasktalk.settings import OWNER, load_settings

MAX_FRAME_BYTES = 2**20
SHUTDOWN_SECS = 10


def serve(
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64)] = 1,
) -> None:
    """Serve the page and the API, and print a sign-in link for the owner."""
    import uvicorn

    brain_endpoint(load_settings())  # in a worker, a missing setting would be a traceback
    _check_free(host, port)
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    link = sign_in_link(f"http://{shown}:{port}", OWNER)
    typer.echo(f"Open TaskTalk with this link. It works once, for 15 minutes:\n\n  {link}\n")
    uvicorn.run(
        "tasktalk.web.server:create_worker",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        log_level="warning",
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=SHUTDOWN_SECS,
    )


def _check_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise Unavailable(f"Can't listen on {host}:{port}: {error.strerror}.") from None
