"""The HTTP routes that replace or add to OpenEnv's.

They read their own bodies and write their own JSON: FastAPI's way would validate each twice.
"""

import asyncio
import uuid
from dataclasses import asdict

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.routing import Route

from patchbench import __version__
from patchbench.errors import EpisodeError, InputError, SandboxError
from patchbench.models import PatchBenchState
from patchbench.service import openapi
from patchbench.service.commands import departure_of
from patchbench.service.host import Host
from patchbench.service.problems import RETRY_SECONDS
from patchbench.service.wire import (
    Batch,
    Reset,
    dump,
    envelope,
    parse_json,
    parse_step,
    respond,
    validate,
)

LISTED_SPLITS = ("core", "bugfixer")


def _patch(body: bytes) -> dict[str, str]:
    try:
        return {"patched_code": body.decode()}
    except UnicodeDecodeError as error:
        raise InputError(f"body: byte {error.start} is not UTF-8; save the file as UTF-8") from None


def add_episode_routes(app: FastAPI, host: Host) -> None:
    default_id: str | None = None

    @app.post("/step", **openapi.STEP)
    async def step(request: Request) -> Response:
        """Play one action. A `text/x-python` body is the patch itself."""
        body = await request.body()
        is_python = request.headers.get("content-type", "").lower().startswith("text/x-python")
        asked = parse_step(_patch(body) if is_python else parse_json(body), request.query_params)
        episode_id = asked.episode_id or default_id
        if episode_id is None:
            raise EpisodeError("there is no default episode; POST /reset first, or give episode_id")
        with host.episodes.visit(episode_id) as slot:
            return respond(await host.step(slot, asked, departure_of(request)))

    # The route above describes it in /docs. This one answers, without FastAPI's injection.
    app.router.routes.insert(0, Route("/step", step, methods=["POST"]))

    @app.post("/reset", **openapi.RESET)
    async def reset(request: Request) -> Response:
        """Start an episode. Without `episode_id` it gets a new id and becomes the default."""
        nonlocal default_id
        body = await request.body()
        data = parse_json(body) if body.strip() else None
        asked = validate(Reset, {} if data is None else data)
        with host.episodes.visit(asked.episode_id or str(uuid.uuid4()), create=True) as slot:
            observation = await host.reset(slot, asked)
        if asked.episode_id is None:
            default_id = slot.id
        return respond(dump(envelope(observation)))

    @app.get("/state", **openapi.STATE)
    async def state(episode_id: str | None = None) -> Response:
        """Where an episode stands; without `episode_id`, the default one."""
        episode_id = default_id if episode_id is None else episode_id
        found = PatchBenchState() if episode_id is None else host.episodes.state(episode_id)
        return respond(dump(found.model_dump()))

    @app.post("/grade", **openapi.GRADE)
    async def grade(request: Request) -> Response:
        """Grade patches with no episode. Results come in order; a bad item gets its own error."""
        batch = validate(Batch, parse_json(await request.body()))
        leaving = asyncio.ensure_future(departure_of(request)())
        try:
            return respond(dump({"results": await host.grade(batch, leaving.done)}))
        finally:
            leaving.cancel()


def add_status_routes(app: FastAPI, host: Host) -> None:
    @app.get("/", tags=["Environment Info"])
    def about() -> Response:
        """The server's name and version, its built-in tasks, and the size of each split."""
        splits = host.tasks.splits()
        listed = [name for name in LISTED_SPLITS if name in splits]
        tasks = [asdict(entry) for name in listed for entry in host.tasks.entries(name)]
        return respond(
            dump({"name": "patchbench", "version": __version__, "tasks": tasks, "splits": splits})
        )

    @app.get("/health", tags=["Health"])
    def health() -> Response:
        """Whether patches can be graded, how well they are isolated, and whether `bash` runs."""
        # Not async: if the fork server has died, this waits for the next one.
        report = {"status": "healthy", "isolation": "none", "shell": not host.why_no_shell()}
        try:
            return respond(dump(report | {"isolation": host.grader.isolation()}))
        except SandboxError as error:
            report |= {"status": "unhealthy", "detail": str(error)}
            return respond(dump(report), 503, {"Retry-After": str(RETRY_SECONDS)})

    @app.get("/metrics", tags=["Health"], response_class=Response)
    async def metrics() -> Response:
        """Prometheus metrics."""
        return Response(generate_latest(host.monitor.registry), media_type=CONTENT_TYPE_LATEST)
