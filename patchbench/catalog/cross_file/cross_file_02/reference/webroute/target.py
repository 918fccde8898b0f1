"""The path and query of a request."""

from webroute.percent import unquote


def parse_target(target):
    """Return the decoded path segments and query parameters of a request target."""
    path, _, query = target.partition("?")
    return _parse_path(path), _parse_query(query)


def _parse_path(path):
    return [unquote(segment) for segment in path.split("/") if segment]


def _parse_query(query):
    params = {}
    for pair in query.split("&"):
        if pair:
            name, _, value = pair.replace("+", " ").partition("=")
            params[unquote(name)] = unquote(value)
    return params
