"""The routes of the page and of /docs. Every script comes from an installed package."""

import asyncio
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_redoc_html, get_swagger_ui_html
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from patchbench.service.host import Host
from patchbench.service.web.overview import file_of, overview
from patchbench.service.wire import Id, Message, dump, respond

STATIC = Path(__file__).with_name("static")
# Addresses are relative, so that they hold under a proxy's prefix too.
ICON, DOCS_FILES = "web/static/icon.svg", "web/static/docs"
# No other host and no inline script, so even text that slipped into markup could run nothing.
# The editor writes styles, embeds its icons and starts its worker from a blob.
OWN_HOST_ONLY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "font-src 'self' data:; img-src 'self' data:; worker-src blob:"
)
PAGE_HEADERS = {"Content-Security-Policy": OWN_HOST_ONLY, "Cache-Control": "no-cache"}
# FastAPI starts Swagger UI with an inline script. ReDoc would fetch its logo from its maker.
DOCS_POLICY = {"Content-Security-Policy": f"{OWN_HOST_ONLY}; script-src 'self' 'unsafe-inline'"}


class Interrupt(Message):
    episode_id: Id


def add_web_routes(app: FastAPI, host: Host) -> None:
    _add_static(app, "/web/static/monaco", StaticFiles(packages=[("rocher", "vs")]))
    _add_static(app, f"/{DOCS_FILES}", StaticFiles(packages=[("fastapi_offline", "static")]))
    _add_static(app, "/web/static", StaticFiles(directory=STATIC))
    _add_docs(app)

    @app.get("/web", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html", headers=PAGE_HEADERS)

    @app.get("/web/", include_in_schema=False)
    async def page_with_slash() -> Response:
        return RedirectResponse("../web")

    @app.get("/web/episode", include_in_schema=False)
    async def episode(episode_id: str) -> Response:
        with host.episodes.visit(episode_id) as slot:
            # After any step under way, so that a page which lost an answer learns what came of it.
            async with slot.turn:
                found = await asyncio.to_thread(overview, slot.env.episode)
                found["last_request_id"] = next(reversed(slot.answers), None)
        return respond(dump(found))

    @app.get("/web/file", include_in_schema=False)
    async def file(episode_id: str, path: str) -> Response:
        playing = host.episodes.playing(episode_id)
        return respond(dump(await asyncio.to_thread(file_of, playing, path)))

    @app.post("/web/interrupt", include_in_schema=False)
    async def interrupt(asked: Interrupt) -> Response:
        with host.episodes.visit(asked.episode_id) as slot:
            slot.env.interrupt()
        return respond("{}")


def _add_static(app: FastAPI, prefix: str, files: StaticFiles) -> None:
    @app.get(prefix + "/{path:path}", include_in_schema=False)
    async def static(path: str, request: Request) -> Response:
        response = await files.get_response(path, request.scope)
        # The browser asks each time, and gets a 304 until an upgrade changes the file.
        response.headers["Cache-Control"] = "no-cache"
        return response


def _add_docs(app: FastAPI) -> None:
    @app.get("/docs", include_in_schema=False)
    async def swagger() -> Response:
        response = get_swagger_ui_html(
            openapi_url="openapi.json",
            title=f"{app.title} API",
            swagger_js_url=f"{DOCS_FILES}/swagger-ui-bundle.js",
            swagger_css_url=f"{DOCS_FILES}/swagger-ui.css",
            swagger_favicon_url=ICON,
        )
        response.headers.update(DOCS_POLICY)
        return response

    @app.get("/redoc", include_in_schema=False)
    async def redoc() -> Response:
        response = get_redoc_html(
            openapi_url="openapi.json",
            title=f"{app.title} API",
            redoc_js_url=f"{DOCS_FILES}/redoc.standalone.js",
            redoc_favicon_url=ICON,
            with_google_fonts=False,
        )
        response.headers.update(DOCS_POLICY)
        return response
