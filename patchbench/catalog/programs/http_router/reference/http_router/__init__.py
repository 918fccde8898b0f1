"""Routes requests to named endpoints and builds their URLs."""

from .escaping import quote, unquote
from .negotiation import negotiate, parse_accept
from .router import MethodNotAllowed, NotAcceptable, NotFound, Router

__all__ = [
    "MethodNotAllowed",
    "NotAcceptable",
    "NotFound",
    "Router",
    "negotiate",
    "parse_accept",
    "quote",
    "unquote",
]
