"""The page's files, and what it shows of an episode beyond the observation."""

from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse, RedirectResponse

from patchbench.errors import NotFoundError
from patchbench.grading.feedback import short_name
from patchbench.service.host import Host
from patchbench.service.web.editor import Editor
from patchbench.service.wire import dump, respond

STATIC = Path(__file__).with_name("static")
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# No other host and no inline script, so even text that slipped into markup could do nothing.
HEADERS = {"Content-Security-Policy": "default-src 'self'", "Cache-Control": "no-cache"}


def add_web_routes(app: FastAPI, host: Host) -> None:
    files = {path.name: path for path in STATIC.iterdir() if path.suffix in TYPES}
    app.mount("/web/static/editor", Editor())

    @app.get("/web", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html", headers=HEADERS)

    @app.get("/web/", include_in_schema=False)
    async def page_with_slash() -> Response:
        return RedirectResponse("../web")

    @app.get("/web/static/{name}", include_in_schema=False)
    async def static(name: str) -> Response:
        if name not in files:
            raise NotFoundError("no such file")
        return FileResponse(files[name], headers=HEADERS, media_type=TYPES[files[name].suffix])

    @app.get("/web/episode", include_in_schema=False)
    async def overview(episode_id: str) -> Response:
        episode = host.episodes.playing(episode_id)
        failing = episode.verdict.failing.visible
        names = sorted(episode.task.record.checks.visible)
        tests = [{"name": short_name(name), "passed": name not in failing} for name in names]
        return respond(dump({"editable": sorted(episode.sources), "tests": tests}))

    @app.get("/web/file", include_in_schema=False)
    async def file(episode_id: str, path: str) -> Response:
        episode = host.episodes.playing(episode_id)
        text = episode.sources.get(path, episode.task.project.readable.get(path))
        if text is None:
            raise NotFoundError("path: not one of the episode's paths")
        return respond(dump({"text": text}))
