"""Match paths against gitignore-style patterns."""

_STAR = "star"
_ANY = (True, ())


def split_path(path):
    """List a path's segments without empty and "." ones, resolving ".." (ValueError above root)."""
    segments = []
    for segment in path.split("/"):
        if segment == "..":
            if not segments:
                raise ValueError(f"{path!r} leaves the root")
            segments.pop()
        elif segment not in ("", "."):
            segments.append(segment)
    return segments


def _read_class(pattern, start):
    """Read the class whose body begins at start; return (negated, ranges) and the next index."""
    negated = pattern[start : start + 1] in ("!", "^")
    if negated:
        start += 1
    end = pattern.find("]", start + 1)
    if end < 0:
        raise ValueError(f"unclosed class in {pattern!r}")
    ranges = []
    index = start
    while index < end:
        low = high = pattern[index]
        if index + 2 < end and pattern[index + 1] == "-":
            high = pattern[index + 2]
            index += 2
        if low > high:
            raise ValueError(f"reversed range in {pattern!r}")
        ranges.append((low, high))
        index += 1
    return (negated, ranges), end + 1


def _tokenize(pattern):
    """Turn a one-segment pattern into stars and (negated, ranges) character sets."""
    tokens = []
    index = 0
    while index < len(pattern):
        char = pattern[index]
        index += 1
        if char == "*":
            tokens.append(_STAR)
        elif char == "?":
            tokens.append(_ANY)
        elif char == "[":
            token, index = _read_class(pattern, index)
            tokens.append(token)
        else:
            if char == "\\":
                if index == len(pattern):
                    raise ValueError(f"trailing backslash in {pattern!r}")
                char = pattern[index]
                index += 1
            tokens.append((False, [(char, char)]))
    return tokens


def _accepts(token, char):
    negated, ranges = token
    return any(low <= char <= high for low, high in ranges) != negated


def _match_sequence(tokens, items, accepts):
    """Match all items, where a star spans any run and other tokens take one accepted item."""
    reached = {0}
    for token in tokens:
        if token is _STAR:
            reached = set(range(min(reached), len(items) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(items) and accepts(token, items[at])}
        if not reached:
            return False
    return len(items) in reached


def _match_tokens(tokens, name):
    return _match_sequence(tokens, name, _accepts)


def _compile(pattern):
    """Turn a path pattern into one entry a segment, with a star for each "**"."""
    parts = [_STAR if part == "**" else _tokenize(part) for part in pattern.split("/") if part]
    if parts and parts[-1] is _STAR:
        parts.append([_STAR])
    return parts


def match_name(pattern, name):
    """Tell whether one whole segment matches a pattern of *, ?, [classes] and escapes."""
    return _match_tokens(_tokenize(pattern), name)


def match_path(pattern, path):
    """Tell whether a whole path matches; "**" spans any segments, at least one when last."""
    return _match_sequence(_compile(pattern), split_path(path), _match_tokens)


def _trim(line):
    """Drop trailing spaces, keeping one that a backslash precedes."""
    trimmed = line.rstrip(" ")
    if trimmed.endswith("\\") and len(trimmed) < len(line):
        return trimmed + " "
    return trimmed


class _Rule:
    def __init__(self, line, number, base):
        self.origin = (number, line)
        self.base = base
        self.negated = line.startswith("!")
        pattern = line[1:] if self.negated else line
        self.directory_only = pattern.endswith("/")
        pattern = pattern.rstrip("/")
        self.parts = _compile(pattern)
        if self.parts and "/" not in pattern:
            self.parts.insert(0, _STAR)

    def matches(self, segments, is_dir):
        """Tell whether the rule names this very path, which must lie below its base."""
        if self.directory_only and not is_dir:
            return False
        depth = len(self.base)
        if segments[:depth] != self.base:
            return False
        return _match_sequence(self.parts, segments[depth:], _match_tokens)


class IgnoreList:
    """The rules of any number of ignore files, later ones taking precedence."""

    def __init__(self):
        self._rules = []

    def __len__(self):
        return len(self._rules)

    def add(self, text, base=""):
        """Append all rules of an ignore file in base, or none on error; return how many."""
        segments = split_path(base)
        rules = []
        for number, raw in enumerate(text.splitlines(), 1):
            if raw.startswith("#"):
                continue
            rule = _Rule(_trim(raw), number, segments)
            if rule.parts:
                rules.append(rule)
        self._rules.extend(rules)
        return len(rules)

    def _last_match(self, segments, is_dir):
        for rule in reversed(self._rules):
            if rule.matches(segments, is_dir):
                return rule
        return None

    def _decide(self, path, is_dir):
        segments = split_path(path)
        for depth in range(1, len(segments)):
            rule = self._last_match(segments[:depth], True)
            if rule is not None and not rule.negated:
                return rule
        return self._last_match(segments, is_dir)

    def explain(self, path, is_dir=False):
        """Return (line number, line) of the rule that decides the path, or None."""
        rule = self._decide(path, is_dir)
        return None if rule is None else rule.origin

    def ignored(self, path, is_dir=False):
        """Tell whether the path, or a directory above it, is ignored."""
        rule = self._decide(path, is_dir)
        return rule is not None and not rule.negated

    def keep(self, paths):
        """Return the paths not ignored, in order; a trailing slash marks a directory."""
        return [path for path in paths if not self.ignored(path, path.endswith("/"))]
