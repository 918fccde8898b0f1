"""Named path patterns."""

from webroute import percent


def _is_parameter(part):
    return part.startswith("<") and part.endswith(">")


def _bind(parts, segments):
    if len(parts) != len(segments):
        return None
    params = {}
    for part, segment in zip(parts, segments):
        if _is_parameter(part):
            params[part[1:-1]] = segment
        elif part != segment:
            return None
    return params


class Router:
    def __init__(self):
        self._routes = {}

    def add(self, name, pattern):
        """Register a pattern such as "/files/<name>"."""
        if name in self._routes:
            raise ValueError(f"there is already a route named {name}")
        self._routes[name] = [part for part in pattern.split("/") if part]

    def match(self, segments):
        """Return the name and parameters of the first route that fits, or None."""
        for name, parts in self._routes.items():
            params = _bind(parts, segments)
            if params is not None:
                return name, params
        return None

    def url_for(self, name, /, **params):
        """Return the path of a route with its parameters filled in."""
        parts = self._routes[name]
        values = [params[part[1:-1]] if _is_parameter(part) else part for part in parts]
        return "/" + "/".join(percent.quote(str(value)) for value in values)
