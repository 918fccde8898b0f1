"""Patterns over slash-separated resource paths."""


def _segments(path):
    return [segment for segment in path.split("/") if segment]


def _parse(pattern):
    """Return the segments before any final **, and whether there was one."""
    parts = _segments(pattern)
    if "**" in parts[:-1]:
        raise ValueError("** must be the last segment")
    if parts and parts[-1] == "**":
        return parts[:-1], True
    return parts, False


def _segment_matches(part, segment, user):
    if part == "{user}":
        return segment == user
    return part == "*" or part == segment


def matches(pattern, resource, user):
    """Return whether resource fits a pattern of names, *, {user} and a final **."""
    parts, open_ended = _parse(pattern)
    segments = _segments(resource)
    if len(segments) < len(parts):
        return False
    if len(segments) > len(parts) and not open_ended:
        return False
    return all(_segment_matches(part, segment, user) for part, segment in zip(parts, segments))


def specificity(pattern):
    """Return (named segments, * segments); ValueError if the pattern is malformed."""
    parts, _ = _parse(pattern)
    stars = parts.count("*")
    return len(parts) - stars, stars
