"""How an error becomes an answer, the same on every transport."""

from collections.abc import Mapping, Sequence
from typing import Any

from patchbench.errors import (
    EpisodeError,
    InputError,
    NotFoundError,
    PatchBenchError,
    UnmetNeedError,
)
from patchbench.limits import BODY_BYTES, MIB

RETRY_SECONDS = 1
FIELDS_NAMED = 5
NAME_CHARS = 80


class BusyError(PatchBenchError):
    """There is no room now. Nothing was spent, so the same request can be sent again."""


class NotJSONError(InputError):
    """A body or a message cannot be parsed."""


class TooLargeError(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"the request is over {BODY_BYTES // MIB} MiB; send a diff or a smaller batch"
        )


class WrongKeyError(PatchBenchError):
    def __init__(self) -> None:
        super().__init__("this server needs its API key; send `Authorization: Bearer KEY`")


class ForeignError(PatchBenchError):
    def __init__(self, header: str, value: str, setting: str) -> None:
        super().__init__(
            f"the {header} {value[:NAME_CHARS]!a} is not this server's, so another site's page may "
            f"have sent this; if the name is yours, start the server with {setting}=NAME"
        )


_STATUSES = (
    (WrongKeyError, 401),
    (ForeignError, 403),
    (NotFoundError, 404),
    (EpisodeError, 409),
    (TooLargeError, 413),
    (InputError, 422),
    (UnmetNeedError, 424),  # Not a 5xx, which clients and proxies would send again.
)


def status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 503)


def invalid(errors: Sequence[Mapping[str, Any]], within: str = "") -> InputError:
    """Pydantic's errors as one line that names each field and repeats none of its value."""
    lines = []
    for error in errors[:FIELDS_NAMED]:
        field = ".".join(str(part)[:NAME_CHARS] for part in (within, *error["loc"]) if part != "")
        cause = {
            "extra_forbidden": "unknown field",
            "model_type": "must be a JSON object",
        }.get(error["type"], error["msg"])
        lines.append(f"{field or 'body'}: {cause}")
    if len(errors) > FIELDS_NAMED:
        lines.append(f"and {len(errors) - FIELDS_NAMED} more")
    return InputError("; ".join(lines))
