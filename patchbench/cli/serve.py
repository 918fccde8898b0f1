"""Serve episodes over HTTP, WebSocket and MCP."""

import argparse
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from patchbench.errors import InputError
from patchbench.limits import KEEP_ALIVE_SECONDS

if TYPE_CHECKING:
    from fastapi import FastAPI

PING_SECONDS = 20
BACKLOG = 4096


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        metavar="H",
        default=os.environ.get("HOST") or "127.0.0.1",
        help="the address to listen on (default: $HOST, else 127.0.0.1)",
    )
    parser.add_argument(
        "--port",
        metavar="P",
        default=os.environ.get("PORT") or "7860",
        help="the port; 0 takes a free one (default: $PORT, else 7860)",
    )
    parser.add_argument("--tasks", metavar="DIR", help="offer these tasks beside the built-in ones")
    parser.add_argument(
        "--workers", metavar="N", type=int, help="grading processes (default: one a usable CPU)"
    )
    parser.add_argument(
        "--reward-mode",
        metavar="M",
        help="shaped, pass_fraction or progress (default: each task's own)",
    )
    parser.add_argument(
        "--require-isolation",
        action="store_true",
        help="refuse to start unless patches are fully isolated",
    )
    parser.add_argument("--no-shell", action="store_true", help="refuse the `bash` action")


def run(args: argparse.Namespace) -> int:
    from patchbench.grading.grader import Grader
    from patchbench.rewards import reward_function
    from patchbench.tasks.index import open_index

    # Whatever can be refused is refused before the seconds that importing OpenEnv takes.
    if args.workers is not None and args.workers < 1:
        raise InputError(f"--workers must be at least 1, not {args.workers}")
    if args.reward_mode is not None:
        reward_function(args.reward_mode)
    open_index(args.tasks)
    with _bind(args.host, args.port) as listener:
        grader = Grader(args.workers)
        try:
            if args.require_isolation and (level := grader.isolation()) != "full":
                print(
                    f"patchbench: isolation is {level}, and --require-isolation asks for full; "
                    "`patchbench doctor` says what is missing",
                    file=sys.stderr,
                )
                return 1
            from patchbench.service.app import create_app
            from patchbench.service.origins import is_loopback

            public, shell = not is_loopback(listener.getsockname()[0]), not args.no_shell
            app = create_app(args.tasks, args.reward_mode, grader, shell=shell, public=public)
            _serve(app, listener)
        finally:
            grader.close()
    return 0


def _bind(host: str, port: str) -> socket.socket:
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and int(port) <= 65535):
        raise InputError(f"the port must be a number from 0 to 65535, not {port!r}")
    try:
        choices = socket.getaddrinfo(host, int(port), type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(choices)  # IPv4, where a name has both
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot listen on {host}:{port} ({error}); choose another --host or --port"
        ) from None
    return listener


def _serve(app: "FastAPI", listener: socket.socket) -> None:
    import uvicorn

    config = uvicorn.Config(
        app,
        backlog=BACKLOG,
        log_level="warning",
        access_log=False,  # Each step has its own line.
        # A model may think for minutes between steps, and may block its client's event loop
        # meanwhile, so neither a quiet connection nor a late pong means that the client is gone.
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        ws_ping_interval=PING_SECONDS,
        ws_ping_timeout=KEEP_ALIVE_SECONDS,
        ws_per_message_deflate=False,
    )
    listener.listen(BACKLOG)
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    logging.getLogger("patchbench.server").info("serving on %s (play at %s/web)", url, url)
    # Once it has shut down, uvicorn raises the signal again. Being told to stop is no failure.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
