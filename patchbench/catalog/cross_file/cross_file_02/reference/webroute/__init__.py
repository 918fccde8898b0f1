"""Route request targets to handlers."""

from webroute.app import App
from webroute.percent import quote, unquote
from webroute.router import Router
from webroute.target import parse_target

__all__ = ["App", "Router", "parse_target", "quote", "unquote"]
