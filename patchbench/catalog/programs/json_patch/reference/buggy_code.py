"""JSON Pointer, JSON Patch and merge patches."""


class PatchError(Exception):
    """A pointer or an operation is malformed, or does not fit the document."""


def _unescape(token):
    if token.count("~") != token.count("~0") + token.count("~1"):
        raise PatchError(f"bad escape in {token!r}")
    return token.replace("~1", "/").replace("~0", "~")


def parse_pointer(text):
    """List the unescaped tokens of a pointer; the empty pointer has none."""
    if text and not text.startswith("/"):
        raise PatchError(f"{text!r} does not start with a slash")
    return [_unescape(token) for token in text.split("/")[1:]]


def format_pointer(tokens):
    """Join strings and ints into a pointer, escaping "~" and "/"."""
    return "".join("/" + str(token).replace("~", "~0").replace("/", "~1") for token in tokens)


def _index(token, limit):
    """Read a list index that must be below limit."""
    if not (token.isascii() and token.isdigit()) or token != str(int(token)):
        raise PatchError(f"{token!r} is not an index")
    if int(token) >= limit:
        raise PatchError(f"index {token} is out of range")
    return int(token)


def _existing_key(container, token):
    if isinstance(container, list):
        return _index(token, len(container))
    if isinstance(container, dict) and token in container:
        return token
    raise PatchError(f"no member {token!r}")


def _walk(document, tokens):
    for token in tokens:
        document = document[_existing_key(document, token)]
    return document


def resolve(document, pointer):
    """Return the value at a pointer; PatchError if there is none."""
    return _walk(document, parse_pointer(pointer))


def _clone(value):
    if isinstance(value, dict):
        return {key: _clone(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_clone(item) for item in value]
    return value


def equal(a, b):
    """Compare deeply, never taking a boolean for a number."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(equal(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(equal(x, y) for x, y in zip(a, b))
    return isinstance(a, bool) == isinstance(b, bool) and a == b


def _add(document, tokens, value):
    if not tokens:
        return value
    parent, last = _walk(document, tokens[:-1]), tokens[-1]
    if isinstance(parent, dict):
        parent[last] = value
    elif not isinstance(parent, list):
        raise PatchError(f"cannot add {last!r} to a scalar")
    elif last == "-":
        parent.append(value)
    else:
        parent.insert(_index(last, len(parent) + 1), value)
    return document


def _take(document, tokens):
    if not tokens:
        raise PatchError("cannot remove the whole document")
    parent = _walk(document, tokens[:-1])
    key = _existing_key(parent, tokens[-1])
    return parent.pop(key)


def _replace(document, tokens, value):
    if not tokens:
        return value
    parent = _walk(document, tokens[:-1])
    parent[_existing_key(parent, tokens[-1])] = value
    return document


def _move(document, source, target):
    value = _walk(document, source)
    if source == target:
        return document
    if target[: len(source)] == source:
        raise PatchError("cannot move a value into itself")
    _take(document, source)
    return _add(document, target, value)


def _member(operation, name):
    if name not in operation:
        raise PatchError(f"the operation lacks {name!r}")
    return operation[name]


def _perform(document, operation):
    kind = _member(operation, "op")
    path = parse_pointer(_member(operation, "path"))
    if kind == "add":
        return _add(document, path, _clone(_member(operation, "value")))
    if kind == "replace":
        return _replace(document, path, _clone(_member(operation, "value")))
    if kind == "copy":
        return _add(document, path, _clone(resolve(document, _member(operation, "from"))))
    if kind == "move":
        return _move(document, parse_pointer(_member(operation, "from")), path)
    if kind == "remove":
        _take(document, path)
    elif kind != "test":
        raise PatchError(f"unknown operation {kind!r}")
    elif not equal(_walk(document, path), _member(operation, "value")):
        raise PatchError(f"test failed at {operation['path']!r}")
    return document


def apply(document, operations):
    """Return a copy of the document with the operations performed in order."""
    result = _clone(document)
    for operation in operations:
        result = _perform(result, operation)
    return result


def _diff_dicts(old, new, path):
    for key in sorted(old.keys() | new.keys()):
        child = path + format_pointer([key])
        if key not in new:
            yield {"op": "remove", "path": child}
        elif key not in old:
            yield {"op": "add", "path": child, "value": new[key]}
        else:
            yield from _diff(old[key], new[key], child)


def _diff_lists(old, new, path):
    shared = min(len(old), len(new))
    for index in range(shared):
        yield from _diff(old[index], new[index], f"{path}/{index}")
    for index in reversed(range(shared, len(old))):
        yield {"op": "remove", "path": f"{path}/{index}"}
    for index in range(shared, len(new)):
        yield {"op": "add", "path": f"{path}/{index}", "value": new[index]}


def _diff(old, new, path):
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _diff_dicts(old, new, path)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _diff_lists(old, new, path)
    elif not equal(old, new):
        yield {"op": "replace", "path": path, "value": new}


def diff(old, new):
    """List the operations that turn old into new, visiting keys in sorted order."""
    return list(_diff(old, _clone(new), ""))


def merge(target, patch):
    """Return target with a merge patch laid over it, where None deletes a key."""
    if not isinstance(patch, dict):
        return _clone(patch)
    result = _clone(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merge(result.get(key), value)
    return result
