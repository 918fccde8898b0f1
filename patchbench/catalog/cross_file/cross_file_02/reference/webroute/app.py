"""Dispatch requests."""

from webroute.router import Router
from webroute.target import parse_target


class App:
    def __init__(self):
        self._router = Router()
        self._handlers = {}

    def route(self, name, pattern, handler):
        """Send the requests that fit a pattern to handler(params, query)."""
        self._router.add(name, pattern)
        self._handlers[name] = handler

    def url_for(self, name, /, **params):
        """Return a link to a route."""
        return self._router.url_for(name, **params)

    def handle(self, target):
        """Return the status and body that answer a request target."""
        segments, query = parse_target(target)
        found = self._router.match(segments)
        if found is None:
            return 404, None
        name, params = found
        return 200, self._handlers[name](params, query)
