"""The text form of a history."""

from .history import History
from .views import overlay

_ESCAPES = (("%", "%25"), (" ", "%20"), ("\n", "%0A"))


class LogError(Exception):
    """A log cannot be replayed."""


def _escape(text):
    for plain, escaped in _ESCAPES:
        text = text.replace(plain, escaped)
    return text


def _unescape(text):
    for plain, escaped in reversed(_ESCAPES):
        text = text.replace(escaped, plain)
    return text


def _encode(value):
    return f"i{value}" if isinstance(value, int) else "s" + _escape(value)


def _integer(text):
    if not text.removeprefix("-").isdecimal():
        raise LogError(f"{text!r} is not a number")
    return int(text)


def _decode(text):
    if text.startswith("i"):
        return _integer(text[1:])
    if text.startswith("s"):
        return _unescape(text[1:])
    raise LogError(f"{text!r} is not a value")


def dump(history):
    """Write each version as its writes, sorted by key, and a commit line."""
    lines = []
    for version, batch in history.records():
        for key, value in sorted(batch.items()):
            if value is None:
                lines.append(f"del {_escape(key)}\n")
            else:
                lines.append(f"set {_escape(key)} {_encode(value)}\n")
        lines.append(f"commit {version}\n")
    return "".join(lines)


def _records(text):
    batch = {}
    for line in text.split("\n")[:-1]:
        command, *fields = line.split(" ")
        if not all(fields):
            raise LogError(f"empty field in {line!r}")
        if command == "set" and len(fields) == 2:
            batch[_unescape(fields[0])] = _decode(fields[1])
        elif command == "del" and len(fields) == 1:
            batch[_unescape(fields[0])] = None
        elif command == "commit" and len(fields) == 1:
            yield _integer(fields[0]), batch
            batch = {}
        else:
            raise LogError(f"malformed line {line!r}")


def load(text):
    """Rebuild a history from its committed batches; LogError if the log is damaged."""
    history = History()
    for version, batch in _records(text):
        if version == history.latest + 1:
            history.append(batch)
        elif history.latest == 0 and version > 0:
            history = History(version, overlay({}, [batch]))
        else:
            raise LogError(f"version {version} cannot follow {history.latest}")
    return history
