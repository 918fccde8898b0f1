"""Where the model is, which key opens it, and how the key is kept out of everything stored."""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from patchbench.errors import InputError

DEFAULT_URL = "https://router.huggingface.co/v1"
DEFAULT_MODEL = "Qwen/Qwen2.5-72B-Instruct"
KEY_VARIABLES = ("HF_TOKEN", "API_KEY", "OPENAI_API_KEY")
HIDDEN = "[hidden]"


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)  # It may hold a password or a key.
    key: str = field(repr=False)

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
        plain = [self.key, password or user, basic, *query]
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


def model_name(given: str | None = None) -> str:
    return given or os.environ.get("MODEL_NAME", "").strip() or DEFAULT_MODEL


def find_endpoint(url: str | None = None) -> Endpoint:
    """The endpoint at `url`, else at API_BASE_URL, else the default, with the first key set."""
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
    name = next((name for name in KEY_VARIABLES if os.environ.get(name, "").strip()), None)
    if name is None:
        raise InputError(
            "no key is set; set HF_TOKEN, API_KEY or OPENAI_API_KEY (API_KEY=none for a server "
            "that needs none), or use --agent reference"
        )
    is_default = (parts.hostname or "").rstrip(".") == urlsplit(DEFAULT_URL).hostname
    if name == "OPENAI_API_KEY" and is_default:
        raise InputError(
            f"OPENAI_API_KEY is never sent to {DEFAULT_URL}; set HF_TOKEN, or set API_BASE_URL to "
            "the endpoint that the key is for"
        )
    key = os.environ[name].strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{name} holds a character that no key has; copy it again")
    return Endpoint(url, key)
