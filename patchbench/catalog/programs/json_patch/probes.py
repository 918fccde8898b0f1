from buggy_code import PatchError, apply, diff, equal, format_pointer, merge, parse_pointer, resolve


def attempt(call, *args):
    try:
        return call(*args)
    except PatchError:
        return "PatchError"


def sample():
    return {"tags": ["x", "y"], "user": {"name": "kim", "age": 1}}


def each(op, member, *cases):
    return [attempt(apply, sample(), [{"op": op, "path": path, member: v}]) for path, v in cases]


def probe_parsing():
    texts = ("/", "//k", "/m~0n/~10/~01x", "k/l", "/k~", "/~~0")
    return [attempt(parse_pointer, text) for text in texts]


def probe_formatting():
    return [format_pointer(tokens) for tokens in ([], [""], ["~/", 10, "k"])]


def probe_resolving():
    paths = ("", "/tags/1", "/tags/2", "/tags/00", "/tags/-", "/tags/\u0661", "/user/name/k", "/id")
    return [attempt(resolve, sample(), path) for path in paths]


def probe_equality():
    pairs = [
        (2, 2.0),
        (False, 0),
        ([3, [0]], [3, [False]]),
        ([3, 4], [3]),
        ([[3]], [[3]]),
        ("k", "l"),
        ({"k": 1, "l": 2}, {"k": True, "l": 2}),
        ({"k": 1}, {"k": 1, "l": 2}),
        (sample(), sample()),
        ({"k": 1}, ["k"]),
        (["k"], "k"),
    ]
    return [equal(a, b) for a, b in pairs]


def probe_adding():
    paths = ("/tags/1", "/tags/2", "/tags/3", "/tags/-", "/user/age", "/user/age/0", "/no/k", "")
    return each("add", "value", *[(path, 7) for path in paths])


def probe_removing():
    paths = ("/tags/0", "/user/age", "/tags/2", "/user/id", "/user/age/k", "")
    return [attempt(apply, sample(), [{"op": "remove", "path": path}]) for path in paths]


def probe_replacing():
    return each("replace", "value", ("/tags/0", None), ("/user/id", 1), ("/tags/-", 1), ("", [4]))


def probe_copying():
    operations = [
        {"op": "copy", "from": "/user", "path": "/tags/0"},
        {"op": "remove", "path": "/user/age"},
    ]
    return apply(sample(), operations), each("copy", "from", ("/k", "/none"))


def probe_moving():
    cases = [
        ("/tags/1", "/tags/0"),
        ("/users", "/user"),
        ("/user", "/user"),
        ("/k", "/k"),
        ("", "/tags"),
    ]
    inward = attempt(apply, [{}, {}], [{"op": "move", "from": "/0", "path": "/0/k"}])
    return each("move", "from", *cases), inward


def probe_testing():
    return each("test", "value", ("/user/age", 1.0), ("/user/age", True), ("/tags", ["y", "x"]))


def probe_malformed_operations():
    operations = [
        {},
        {"op": "remove"},
        {"op": "copy", "path": "/0"},
        {"op": "test", "path": ""},
        {"op": "same", "path": "/0", "value": 5},
    ]
    return [attempt(apply, [5], [operation]) for operation in operations]


def probe_no_sharing():
    document, value = [{"k": [1]}, 0], {"n": []}
    operations = [{"op": op, "path": "/1", "value": value} for op in ("replace", "add")]
    first, second, third = apply(document, operations)
    for items in (first["k"], second["n"], third["n"], diff([], [value])[0]["value"]["n"]):
        items.append(2)
    merge(value, {"m": document})["m"].append(3)
    merge(value, {})["n"].append(4)
    return document, value


def probe_dict_differences():
    new = {"user": {"age": True, "n~": 0}, "tags": ["x", "y"], "id": None}
    return diff(sample(), new), diff(sample(), sample())


def probe_list_differences():
    short, long = {"k": [[1], 5]}, {"k": [[2], 5, 6, 7]}
    return diff(short, long), diff(long, short)


def probe_type_differences():
    return diff([], {}), diff({"k": {}}, {"k": "s"}), diff(3, 3.0)


def probe_merging():
    patch = {"user": {"age": None, "id": 0}, "tags": {"k": None}, "gone": None}
    return merge(sample(), patch), merge(sample(), [None]), merge(4, {"k": False})
