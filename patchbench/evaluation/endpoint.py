"""Where the model is, which key opens it, and how the key is kept out of everything stored."""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from patchbench.errors import InputError

DEFAULT_URL = "https://router.huggingface.co/v1"
DEFAULT_MODEL = "Qwen/Qwen2.5-72B-Instruct"
HUGGING_FACE_DOMAINS = ("huggingface.co", "endpoints.huggingface.cloud")
OPENAI_DOMAINS = ("api.openai.com",)
HIDDEN = "[hidden]"


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)  # It may hold a password or a key.
    key: str = field(repr=False)
    warning: str | None = None  # for the user, if the key may not be meant for this endpoint

    @property
    def public_url(self) -> str:
        parts = urlsplit(self.url)
        address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        return self.scrub_reply(address)

    def _secrets(self) -> list[str]:
        parts = urlsplit(self.url)
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        basic = base64.b64encode(f"{user}:{password}".encode()).decode() if user else ""
        # A version is no secret, and as a date it may well occur in a program.
        query = [value for name, value in parse_qsl(parts.query) if "version" not in name.lower()]
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        headers = [word for line in lines for word in line.partition(":")[2].split()]
        plain = [self.key, password or user, basic, *query, *(h for h in headers if len(h) >= 16)]
        forms = {form for secret in plain for form in (secret, quote(secret, safe=""))}
        return sorted(filter(None, forms), key=len, reverse=True)

    def scrub_error(self, text: str) -> str:
        """Endpoints quote the key that they refuse."""
        text = self.scrub_reply(text)
        for secret in self._secrets():
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
        return text

    def scrub_reply(self, text: str) -> str:
        """As `scrub_error`, but a placeholder such as "none" may be part of the model's code."""
        for secret in self._secrets():
            if len(secret) >= 16 or (len(secret) >= 8 and not secret.isalpha()):
                text = text.replace(secret, HIDDEN)
        return text


def _is_within(url: str, domains: tuple[str, ...]) -> bool:
    host = (urlsplit(url).hostname or "").rstrip(".")
    return any(f".{host}".endswith(f".{domain}") for domain in domains)


def _origin(url: str) -> tuple[str, str | None, int | None] | None:
    try:
        parts = urlsplit(url.strip())
        return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None


def is_openais(url: str) -> bool:
    """Whether the OPENAI_* variables are meant for `url`: it is OpenAI's, or OPENAI_BASE_URL's."""
    named = _origin(os.environ.get("OPENAI_BASE_URL", ""))
    return _is_within(url, OPENAI_DOMAINS) or (named is not None and named == _origin(url))


def model_name(given: str | None = None) -> str:
    return given or os.environ.get("MODEL_NAME", "").strip() or DEFAULT_MODEL


def find_endpoint(url: str | None = None) -> Endpoint:
    """The endpoint at `url`, else at API_BASE_URL, else the default, with the key meant for it."""
    url = (url or os.environ.get("API_BASE_URL", "")).strip() or DEFAULT_URL
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or not url.isprintable() or " " in url:
        raise InputError(
            "the endpoint is not a web address; give one like http://localhost:8000/v1"
        )
    name, is_meant = _key_variable(url)
    key = os.environ[name].strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{name} holds a character that no key has; copy it again")
    warning = (
        f"{name} is being sent to {parts.hostname}, which may not be whom it is for; set API_KEY "
        "to that endpoint's own key (API_KEY=none if it needs none)"
    )
    return Endpoint(url, key, None if is_meant else warning)


def _key_variable(url: str) -> tuple[str, bool]:
    """The variable whose key goes to `url`, and whether its owner surely meant it to."""
    meant: tuple[str, ...]
    others: tuple[str, ...]
    if _is_within(url, HUGGING_FACE_DOMAINS):
        meant, others = ("HF_TOKEN", "API_KEY"), ()
    elif is_openais(url):
        meant, others = ("API_KEY", "OPENAI_API_KEY"), ("HF_TOKEN",)
    else:
        meant, others = ("API_KEY",), ("OPENAI_API_KEY", "HF_TOKEN")
    for name in (*meant, *others):
        if os.environ.get(name, "").strip():
            return name, name in meant
    if os.environ.get("OPENAI_API_KEY", "").strip():
        raise InputError(
            f"OPENAI_API_KEY is never sent to {urlsplit(url).hostname}; set HF_TOKEN, or set "
            "API_BASE_URL to the endpoint that the key is for"
        )
    raise InputError(
        "no key is set; set HF_TOKEN, API_KEY or OPENAI_API_KEY (API_KEY=none for a server that "
        "needs none), or use --agent reference"
    )
