"""The web application."""

import gc
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from tasktalk.app import App
from tasktalk.logs import configure_logging
from tasktalk.settings import load_settings
from tasktalk.web import (
    agenda,
    agents,
    caldav,
    chat,
    conversations,
    deleted,
    destinations,
    devices,
    events,
    household,
    jobs,
    links,
    lists,
    mcp,
    metrics,
    public,
    push,
    qr,
    sharing,
    tasks,
    transfer,
    undo,
)
from tasktalk.web.phone.routes import routes as phone_routes
from tasktalk.web.refusals import ERROR_RESPONSES, handle_refusals
from tasktalk.web.security_headers import BrowserSafety
from tasktalk.web.stopping import before_stopping
from tasktalk.web.voice import voice_routes

USERS_PREFIX = "/api/{user_id}"
USERS_ROUTES = (
    agenda.routes,
    agents.routes,
    conversations.routes,
    deleted.routes,
    destinations.routes,
    devices.routes,
    events.routes,
    household.routes,
    jobs.routes,
    links.routes,
    lists.routes,
    sharing.routes,
    push.routes,
    qr.routes,
    tasks.routes,
    transfer.routes,
    undo.routes,
)

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Python asks the system, and Windows may call a script plain text, which no browser will run."""

OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""With Python's own 700, every turn would be stopped twice."""


def create_api(app: App) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with app:
            await app.start_serving()
            gc.freeze()  # or each full collection would walk every loaded library, mid-turn
            gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
            with before_stopping(app.wind_down):
                yield

    api = FastAPIOffline(  # /docs from a CDN would run another site's code beside the token
        title="TaskTalk",
        version=version("tasktalk"),
        lifespan=lifespan,
        redoc_url=None,
        responses=ERROR_RESPONSES,
    )
    api.state.tasktalk = app
    handle_refusals(api)
    api.add_middleware(BrowserSafety)
    api.include_router(chat.routes, prefix=USERS_PREFIX)  # first, as routes are tried in order
    api.include_router(public.routes)
    api.include_router(phone_routes)
    api.include_router(voice_routes(app.calls))
    api.include_router(mcp.routes)
    api.include_router(caldav.routes)
    api.include_router(push.public_routes)
    api.include_router(metrics.routes)
    for routes in USERS_ROUTES:
        api.include_router(routes, prefix=USERS_PREFIX)
    for ending, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, ending)
    api.mount("/static", GZipMiddleware(StaticFiles(directory=public.STATIC)))
    for routes in app.channels.routes:  # last, so that none can stand in for one of the above
        api.include_router(routes)
    return api


def create_worker() -> FastAPI:
    """What each of uvicorn's workers calls."""
    settings = load_settings()
    configure_logging(settings)
    return create_api(App(settings))
