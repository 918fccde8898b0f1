"""Repository paths, glob patterns and path selections."""

import re

from .errors import PathError


def normalize_path(path):
    """Return the canonical form of a path: no empty, `.` or `..` parts."""
    if path.startswith("/") or "\n" in path or "\t" in path:
        raise PathError(f"not a repository path: {path!r}")
    parts = []
    for part in path.split("/"):
        if part == "..":
            if not parts:
                raise PathError(f"{path!r} is outside the repository")
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def file_path(path):
    """Normalize a path that has to name a file, so not the root."""
    clean = normalize_path(path)
    if not clean:
        raise PathError("the root is not a file")
    return clean


def basename(path):
    return path.rpartition("/")[2]


def folders_of(path):
    """The folders that hold a path, outermost first, without the root."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]


def is_within(path, folder):
    return not folder or path == folder or path.startswith(folder + "/")


def relative_to(path, folder):
    return path[len(folder) + 1 :] if folder else path


def clashes(paths):
    """The paths that are used both as a file and as a folder."""
    folders = {folder for path in paths for folder in folders_of(path)}
    return sorted(folders.intersection(paths))


def check_layout(paths):
    found = clashes(paths)
    if found:
        raise PathError(f"{found[0]!r} cannot be both a file and a folder")


def _character_class(body):
    negated = body.startswith("!")
    if negated:
        body = body[1:]
    members = []
    for low, high in re.findall(r"(.)(?:-(.))?", body):
        if not high:
            members.append(re.escape(low))
        elif low <= high:
            members.append(f"{re.escape(low)}-{re.escape(high)}")
    listed = f"[{''.join(members)}]" if members else "(?!)"
    return f"(?!{listed})[^/]" if negated else listed


def _translate_part(part):
    pieces = []
    for token in re.findall(r"\\.|\[[^\]]+\]|.", part):
        if token == "*":
            pieces.append("[^/]*")
        elif token == "?":
            pieces.append("[^/]")
        elif len(token) > 2:
            pieces.append(_character_class(token[1:-1]))
        else:
            pieces.append(re.escape(token[-1]))
    return "".join(pieces)


def _translate(pattern):
    *folders, last = pattern.split("/")
    source = ""
    for part in folders:
        source += "(?:[^/]+/)*" if part == "**" else _translate_part(part) + "/"
    return source + (".+" if last == "**" else _translate_part(last))


def glob_match(pattern, path, ignore_case=False):
    """Tell whether a glob matches the whole of a path."""
    flags = re.IGNORECASE if ignore_case else 0
    return re.fullmatch(_translate(pattern), path, flags) is not None


def _covers(spec, path):
    return is_within(path, spec) or glob_match(spec, path)


class Selection:
    """Files chosen by name, folder or glob, less those that a `!` entry names."""

    def __init__(self, specs):
        self.included = []
        self.excluded = []
        for spec in [specs] if isinstance(specs, str) else specs:
            if spec.startswith("!"):
                self.excluded.append(normalize_path(spec[1:]))
            else:
                self.included.append(normalize_path(spec))

    def matches(self, path):
        if any(_covers(spec, path) for spec in self.excluded):
            return False
        return not self.included or any(_covers(spec, path) for spec in self.included)

    def filter(self, paths):
        return sorted(path for path in paths if self.matches(path))

    def require(self, paths):
        """Like `filter`, but every including entry has to match something."""
        for spec in self.included:
            if spec and not any(_covers(spec, path) for path in paths):
                raise PathError(f"{spec!r} matches no file")
        return self.filter(paths)

    def restrict(self, mapping):
        return {path: mapping[path] for path in self.filter(mapping)}
