"""The page's editor: Gradio's CodeMirror component, alone in a frame.

Gradio only hands out its front end. The app has no Python callback, and none of Gradio's routes for
files, uploads, proxies or events can be reached, so it needs no key and offers no way round one.
"""

import asyncio
import re

from fastapi import FastAPI
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from patchbench.errors import NotFoundError

SERVED = re.compile(r"/|/config|/theme\.css|/(assets|static)(/[\w-][\w.-]*)+")
POLICY = b"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"


def _build() -> ASGIApp:
    import gradio as gr

    with gr.Blocks(analytics_enabled=False, title="Editor", fill_width=True) as blocks:
        code = gr.Code(
            language="python", interactive=True, show_label=False, buttons=[], elem_id="code"
        )
        # static/editor.js presses these to set the component and to read it.
        gr.Button(elem_id="put").click(None, None, code, js="() => window.update")
        gr.Button(elem_id="get").click(None, code, None, js="(text) => window.deliver(text)")
    app: ASGIApp = gr.mount_gradio_app(
        FastAPI(openapi_url=None),
        blocks,
        path="",
        theme=gr.themes.Base(font=["system-ui"], font_mono=["ui-monospace", "monospace"]),
        footer_links=[],
        ssr_mode=False,
        mcp_server=False,
        pwa=False,
    )
    return app


class Editor:
    """Built at the first visit, so that a server which nobody looks at pays nothing."""

    def __init__(self) -> None:
        self._app: asyncio.Future[ASGIApp] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        path = scope["path"].removeprefix(scope["root_path"])
        if scope["method"] != "GET" or len(path) > 200 or not SERVED.fullmatch(path):
            raise NotFoundError("no such file")
        if self._app is None:
            self._app = asyncio.ensure_future(asyncio.to_thread(_build))

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"content-security-policy", POLICY)]
            await send(message)

        # Gradio would compress each asset anew, on the event loop, while steps wait.
        headers = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
        plain = {**scope, "headers": headers, "query_string": b""}
        return await (await self._app)(plain, receive, send_with_policy)
