"""The route that Prometheus scrapes."""

import asyncio
import hmac
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from tasktalk import metrics
from tasktalk.app import App
from tasktalk.errors import Forbidden, Unavailable
from tasktalk.plugins.auth import Token
from tasktalk.settings import OWNER
from tasktalk.web.caller import app_of

routes = APIRouter()


@routes.get("/metrics", include_in_schema=False)
async def scrape(request: Request, token: Token) -> Response:
    app = app_of(request)
    if not _is_scrapers(app, token) and await app.accounts.identify(token) != OWNER:
        raise Forbidden("error.metrics_need_token")
    overdue_secs: dict[str, float] = {}
    with suppress(Unavailable):  # the other figures matter most when the database is away
        overdue_secs = await app.jobs.overdue_secs()
    text = await asyncio.to_thread(metrics.exposition, overdue_secs)
    return Response(text, media_type=CONTENT_TYPE_LATEST)


def _is_scrapers(app: App, token: str) -> bool:
    kept = app.settings.metrics_token
    return kept is not None and hmac.compare_digest(
        token.encode(), kept.get_secret_value().encode()
    )
