"""What every request passes first: its key or origin, its query's names, and its body's size."""

import hmac
import os
from urllib.parse import parse_qsl

from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from patchbench.errors import InputError, PatchBenchError
from patchbench.limits import BODY_BYTES
from patchbench.service.origins import Origins
from patchbench.service.problems import NAME_CHARS, TooLargeError, WrongKeyError
from patchbench.service.wire import refuse

QUERIES = {
    "/step": ("episode_id", "request_id"),
    "/state": ("episode_id",),
    "/web/episode": ("episode_id",),
    "/web/file": ("episode_id", "path"),
}
KEYLESS = ("/health", "/web", "/web/")
STATIC = "/web/static/"
# Browsers and hosting services add parameters of their own to these.
PAGES = ("/", "/web", "/web/", "/docs", "/redoc")


class Guard:
    """Plain ASGI: `BaseHTTPMiddleware` would cost more than the rest of the server together."""

    def __init__(self, app: ASGIApp, api_key: str | None, origins: Origins) -> None:
        self._app = app
        self._origins = origins
        self._key = os.fsencode(api_key.strip()) if api_key else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        if path == "/" and b"text/html" in headers.get(b"accept", b""):
            # Before the key is checked, because it is the page that asks a visitor for it.
            return await RedirectResponse("web")(scope, receive, send)
        is_open = path in KEYLESS or path.startswith(STATIC)
        try:
            if self._key is None:  # Another site's page does not know a key.
                arrived_at = (scope.get("server") or [""])[0]
                self._origins.check(headers, arrived_at, path.startswith("/web/") and not is_open)
            elif not is_open:
                _check_key(self._key, headers.get(b"authorization", b""))
            if scope["type"] == "http":
                _check_query(path, scope["query_string"])
                body = await _read_body(headers, receive)
                if body is None:
                    return None
                receive = _replay(body, receive)
                if body and path != "/step":
                    _call_it_json(scope)
        except PatchBenchError as error:
            return await refuse(error)(scope, receive, send)
        return await self._app(scope, receive, send)


def _check_key(key: bytes, authorization: bytes) -> None:
    scheme, _, token = authorization.partition(b" ")
    if scheme.lower() != b"bearer" or not hmac.compare_digest(token.strip(), key):
        raise WrongKeyError


def _check_query(path: str, query: bytes) -> None:
    if not query or path in PAGES or path.startswith(STATIC):
        return
    known, seen = QUERIES.get(path, ()), set()
    for name, _ in parse_qsl(query.decode("latin-1"), keep_blank_values=True):
        if name not in known:
            takes = f"this route takes {' and '.join(known) or 'none'}"
            raise InputError(f"{name[:NAME_CHARS]}: unknown query parameter; {takes}")
        if name in seen:
            raise InputError(f"{name}: given twice in the query; give it once")
        seen.add(name)


async def _read_body(headers: dict[bytes, bytes], receive: Receive) -> bytes | None:
    """The whole body, or None if the client left before sending it."""
    declared = headers.get(b"content-length", b"").strip().lstrip(b"0")
    if declared.isdigit() and int(declared[:20]) > BODY_BYTES:
        raise TooLargeError
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > BODY_BYTES:
            raise TooLargeError
        if not message.get("more_body"):
            return bytes(body)
    return None


def _replay(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _call_it_json(scope: Scope) -> None:
    """`curl -d` calls its body a form, and OpenEnv's own routes would believe it."""
    others = [header for header in scope["headers"] if header[0] != b"content-type"]
    scope["headers"] = [*others, (b"content-type", b"application/json")]
