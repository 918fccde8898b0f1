import pytest
from buggy_code import PatchError, apply, diff, equal, format_pointer, merge, parse_pointer, resolve


def put(op, path, value):
    return {"op": op, "path": path, "value": value}


def send(op, source, path):
    return {"op": op, "from": source, "path": path}


def drop(path):
    return {"op": "remove", "path": path}


def refused(document, *operations):
    for operation in operations:
        with pytest.raises(PatchError):
            apply(document, [operation])


def test_escapes_round_trip():
    assert parse_pointer("/a~1b/~01/") == ["a/b", "~1", ""]
    assert format_pointer(["a/b", "~1", 3]) == "/a~1b/~01/3"
    assert parse_pointer("") == []


def test_malformed_pointers_are_refused():
    for text in ("a", "/~", "/~2"):
        with pytest.raises(PatchError):
            parse_pointer(text)


def test_only_existing_values_are_found():
    document = {"a": [5, {"b": None}]}
    assert resolve(document, "/a/0") == 5
    assert resolve(document, "/a/1/b") is None
    for pointer in ("/x", "/a/2", "/a/01", "/a/-", "/a/-1", "/a/0/b"):
        with pytest.raises(PatchError):
            resolve(document, pointer)


def test_booleans_are_not_numbers():
    assert equal({"a": [1, 2], "b": True}, {"b": True, "a": [1.0, 2]})
    for a, b in (([1, 2], [True, 2]), ({"a": 0, "b": 1}, {"a": False, "b": 1}), ([1], [1, 2])):
        assert not equal(a, b)
    for a, b in (({}, {"a": 1}), ({}, []), ([], 0), (1, 2)):
        assert not equal(a, b)


def test_lists_grow_at_any_place():
    operations = [put("add", "/a/0", 0), put("add", "/a/2", 2), put("add", "/a/-", 3)]
    assert apply({"a": [1]}, operations) == {"a": [0, 1, 2, 3]}
    refused([1], put("add", "/2", 0), put("add", "/0/-", 0))


def test_whole_document_can_be_swapped_but_not_removed():
    assert apply(1, [put("add", "", {}), put("add", "/a", None)]) == {"a": None}
    assert apply(1, [put("replace", "", 2)]) == 2
    refused({}, drop(""))


def test_only_existing_values_change():
    assert apply({"a": [1, 2, 3]}, [drop("/a/0"), put("replace", "/a/1", 9)]) == {"a": [2, 9]}
    refused({"a": 1}, drop("/b"), put("replace", "/b", 1), drop("/a/b"))


def test_copies_are_independent():
    result = apply({"a": [1]}, [send("copy", "/a", "/b"), put("add", "/b/-", 2)])
    assert result == {"a": [1], "b": [1, 2]}


def test_moving_removes_first():
    assert apply([1, 2, 3], [send("move", "/0", "/2")]) == [2, 3, 1]
    assert apply([1], [send("move", "/0", "/0")]) == [1]
    refused([[], []], send("move", "/0", "/0/0"), send("move", "/5", "/5"))


def test_checks_guard_a_patch():
    assert apply({"a": 1}, [put("test", "/a", 1)]) == {"a": 1}
    refused({"a": 1}, put("test", "/a", True))


def test_incomplete_operations_are_refused():
    refused({}, {"path": ""}, {"op": "add"}, {"op": "add", "path": "/a"}, put("check", "", {}))


def test_arguments_are_left_alone():
    document, value = {"a": [[]], "c": 0}, []
    operations = [put("add", "/b", value), put("replace", "/c", value)]
    apply(document, operations + [put("add", path, 1) for path in ("/a/0/-", "/b/-", "/c/-")])
    diff(0, value)[0]["value"].append(1)
    merge(0, value).append(1)
    merge(document, {})["a"].append(1)
    assert (document, value) == ({"a": [[]], "c": 0}, [])


def test_changed_keys_come_in_sorted_order():
    changes = diff({"c": {"x": 1, "y": 2}, "a/": 1}, {"b": 2, "c": {"x": True, "y": 2}})
    assert changes == [drop("/a~1"), put("add", "/b", 2), put("replace", "/c/x", True)]


def test_lists_shrink_from_the_end():
    assert diff([1, 2, 3], [0]) == [put("replace", "/0", 0), drop("/2"), drop("/1")]
    assert diff([1], [1, 2, 3]) == [put("add", "/1", 2), put("add", "/2", 3)]


def test_change_of_type_is_one_replacement():
    assert diff({"a": 1}, [1]) == [put("replace", "", [1])]
    assert diff([1], 1) == [put("replace", "", 1)]


def test_null_deletes_when_merging():
    target = {"a": {"b": 1, "c": 2}, "d": 3, "e": [1]}
    patch = {"a": {"b": None}, "d": {"x": None, "y": 0}, "e": [2]}
    assert merge(target, patch) == {"a": {"c": 2}, "d": {"y": 0}, "e": [2]}
