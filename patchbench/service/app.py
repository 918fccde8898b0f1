"""Puts the server together on OpenEnv's app."""

import os

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from openenv.core.env_server.http_server import create_fastapi_app

from patchbench.errors import InputError, PatchBenchError
from patchbench.grading.grader import Grader
from patchbench.models import PatchBenchAction, PatchBenchObservation, PatchBenchState
from patchbench.service import lifecycle, openapi
from patchbench.service.guard import Guard
from patchbench.service.host import Host
from patchbench.service.mcp import add_mcp_routes
from patchbench.service.origins import SETTING, Origins
from patchbench.service.problems import invalid
from patchbench.service.routes import add_episode_routes, add_status_routes
from patchbench.service.sockets import add_socket_routes
from patchbench.service.web.routes import add_web_routes
from patchbench.service.wire import refuse
from patchbench.tasks.index import open_index

# OpenEnv's make a new environment for each request, or drop the connection on a bad message.
REPLACED = ("/reset", "/step", "/state", "/health", "/ws", "/mcp")


def create_app(
    tasks: str | os.PathLike[str] | None = None,
    reward_mode: str | None = None,
    grader: Grader | None = None,
    *,
    shell: bool = True,
    public: bool = False,
) -> FastAPI:
    """The ASGI app. It asks for `PATCHBENCH_API_KEY` if that is set, and closes its grader.

    Args:
        public: The server listens beyond loopback, so it answers to any name even on loopback.
    """
    origins = Origins(os.environ.get(SETTING, ""), public)
    lifecycle.log_to_stderr()
    host = Host(open_index(tasks), grader or Grader(), reward_mode, shell)
    app: FastAPI = create_fastapi_app(
        host.make_env,
        PatchBenchAction,
        PatchBenchObservation,
        env_name="patchbench",
        state_cls=PatchBenchState,
        mode="simulation",
    )
    # `version` stays OpenEnv's: its validator reads the protocol's version there.
    app.title, app.description = "PatchBench", openapi.DESCRIPTION
    app.contact = app.license_info = None
    app.router.lifespan_context = lambda _: lifecycle.running(host)

    routes = app.router.routes
    kept = [route for route in routes if getattr(route, "path", "") not in REPLACED]
    routes.clear()  # Routes are tried in order, so the busy ones go first.
    add_episode_routes(app, host)
    add_socket_routes(app, host)
    add_status_routes(app, host)
    add_mcp_routes(app, host)
    add_web_routes(app, host)
    routes.extend(kept)

    app.add_exception_handler(PatchBenchError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_exception_handler(400, _refuse)
    app.add_middleware(Guard, api_key=os.environ.get("PATCHBENCH_API_KEY"), origins=origins)
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = invalid(error.errors())
    elif not isinstance(error, PatchBenchError):  # FastAPI's own parser gave up.
        error = InputError("body: not valid JSON")
    return refuse(error)
