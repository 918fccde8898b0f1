"""The OpenAI client for an endpoint, kept from sending it what was meant for OpenAI."""

from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from patchbench import __version__
from patchbench.evaluation.endpoint import Endpoint, is_openais

# By the last, the client knows to hand back an answer unparsed.
KEPT = ("Authorization", "Content-Length", "X-Stainless-Raw-Response")


@lru_cache(maxsize=4)
def client_for(endpoint: Endpoint) -> openai.OpenAI:
    parts = urlsplit(endpoint.url)
    # Said outright, or an Authorization line in OPENAI_CUSTOM_HEADERS would take the key's place.
    headers = {} if is_openais(endpoint.url) else {"Authorization": f"Bearer {endpoint.key}"}
    return openai.OpenAI(
        base_url=parts._replace(query="", fragment="").geturl(),
        default_query=dict(parse_qsl(parts.query)),
        default_headers=headers,
        api_key=endpoint.key,
        max_retries=0,  # The client's own retries heed neither a deadline nor an interrupt.
        http_client=openai.DefaultHttpxClient(event_hooks={"request": [_keep_to_plain_headers]}),
    )


def _keep_to_plain_headers(request: httpx2.Request) -> None:
    """The client adds headers from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and more, for any host.

    This runs for each redirect too, from which httpx has taken the key if it leaves the origin.
    """
    if is_openais(str(request.url)):
        return
    plain = {
        "Host": request.url.netloc.decode(),
        "Accept": "application/json",
        "Content-Type": "application/json",
        "User-Agent": f"patchbench/{__version__}",
    }
    kept = (name for name in KEPT if name in request.headers)
    request.headers = httpx2.Headers(plain | {name: request.headers[name] for name in kept})
