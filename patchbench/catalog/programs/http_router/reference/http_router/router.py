"""The table of routes."""

from .escaping import build_query, request_segments
from .negotiation import negotiate
from .patterns import Pattern


class NotFound(Exception):
    """No route fits the path."""


class MethodNotAllowed(Exception):
    """Routes fit the path, but none has the method."""


class NotAcceptable(Exception):
    """The route produces nothing that the client accepts."""


class _Route:
    def __init__(self, name, pattern, methods, produces):
        self.name = name
        self.pattern = Pattern(pattern)
        self.methods = {method.upper() for method in methods}
        if "GET" in self.methods:
            self.methods.add("HEAD")
        self.produces = tuple(produces)


class Router:
    """Named routes, tried from the most specific."""

    def __init__(self):
        self._routes = {}

    def add(self, name, pattern, methods=("GET",), produces=()):
        """Register a route; ValueError for a used name or a bad pattern."""
        if name in self._routes:
            raise ValueError(f"there is already a route called {name!r}")
        self._routes[name] = _Route(name, pattern, methods, produces)

    def _candidates(self, url):
        """List (route, params) for each route that fits the path, best first."""
        segments = request_segments(url)
        found = []
        for route in self._routes.values():
            params = route.pattern.match(segments)
            if params is not None:
                found.append((route, params))
        return sorted(found, key=lambda pair: pair[0].pattern.rank())

    def match(self, method, url, accept="*/*"):
        """Return (name, params, media type) for the best route that has the method."""
        candidates = self._candidates(url)
        if not candidates:
            raise NotFound(url)
        for route, params in candidates:
            if method.upper() not in route.methods:
                continue
            media_type = negotiate(accept, route.produces)
            if route.produces and media_type is None:
                raise NotAcceptable(accept)
            return route.name, params, media_type
        raise MethodNotAllowed(method)

    def allowed(self, url):
        """List, sorted, the methods of all routes that fit the path."""
        return sorted({method for route, _ in self._candidates(url) for method in route.methods})

    def url_for(self, name, /, **values):
        """Build a route's URL, with values that its pattern lacks as the query."""
        pattern = self._routes[name].pattern
        extras = {key: value for key, value in values.items() if key not in pattern.names}
        return pattern.build(values) + build_query(extras)
