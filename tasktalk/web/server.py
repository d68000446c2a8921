"""The web application."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from tasktalk.app import App
from tasktalk.logs import configure_logging
from tasktalk.settings import load_settings
from tasktalk.web import chat, lists, public, tasks
from tasktalk.web.refusals import handle_refusals
from tasktalk.web.voice import voice_routes


def create_api(app: App) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with app:
            await app.start_serving()
            gc.freeze()  # or each full collection would walk every loaded library, mid-turn
            yield

    api = FastAPI(title="TaskTalk", version=version("tasktalk"), lifespan=lifespan, redoc_url=None)
    api.state.tasktalk = app
    handle_refusals(api)
    api.include_router(public.routes)
    for module in (chat, tasks, lists):
        api.include_router(module.routes, prefix="/api/{user_id}")
    api.include_router(voice_routes(app.switchboard))
    api.mount("/static", StaticFiles(directory=public.STATIC))
    return api


def create_worker() -> FastAPI:
    """What each of uvicorn's workers calls."""
    configure_logging()
    return create_api(App(load_settings()))
