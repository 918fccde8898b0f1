from buggy_code import (
    PatchError,
    apply,
    diff,
    format_patch,
    hunks,
    invert,
    parse_patch,
    similarity,
    stats,
)


def attempt(call, *args):
    try:
        return call(*args)
    except PatchError:
        return "PatchError"


def patch(old, new, context):
    return hunks(list(old), list(new), context)


def probe_scripts():
    return [diff(list(a), list(b)) for a, b in (("kitten", "sitting"), ("pqrs", "spqr"))]


def probe_ties():
    return [diff(list(a), list(b)) for a, b in (("xyz", "zyx"), ("mm", "m"), ("uvu", "vuv"))]


def probe_empty_sides():
    return diff([], ["one"]), diff(["one", "two", "six"], []), diff([], [])


def probe_similarity():
    pairs = [("night", "nacht"), ("", ""), ("", "q"), ("qrs", "q"), ("wxyz", "xyzw")]
    return [similarity(list(a), list(b)) for a, b in pairs]


def probe_default_context():
    return hunks(list("0123456789"), list("01234x56789"))


def probe_joining():
    return patch("1234", "x1234y", 2), patch("12345", "x12345y", 2), patch("12", "12", 2)


def probe_negative_context():
    return patch("12", "13", -1)


def probe_formatting():
    return [format_patch(patch("12345", "x124y5", context)) for context in (0, 1)]


def probe_formatting_whole_files():
    return format_patch(patch("", "pq", 3)), format_patch(patch("p", "", 3)), format_patch([])


def probe_parsing():
    return parse_patch("diff\n+++ x\n@@ -2,0 +3 @@\n+new\n@@ -10,3 +12,2 @@ tail\n top\n\n-end\n")


def probe_malformed():
    texts = ["@@ -1 @@", "@@ -2 +2 @@\n*k", "@@ -2 +2 @@\n-k", "@@ -2 +2 @@\n+k", "plain"]
    return [attempt(parse_patch, text) for text in texts]


def probe_inverse_and_stats():
    changes = patch("12345", "x3yz5", 0)
    return invert(changes), stats(changes), stats([])


def probe_applying():
    lines = list("1234567")
    return [apply(lines, patch(lines, "x12457", context)) for context in (0, 1)], lines


def probe_offsets():
    changes = patch("__pq", "__p", 1)
    texts = ("pq", "_pq", "___pq_", "_____pq")
    exact = attempt(apply, list("_pq"), changes)
    return exact, [attempt(apply, list(text), changes, 2) for text in texts]


def probe_nearest_match():
    changes = [(2, 2, [("-", "k"), ("+", "K")])]
    return [apply(list(text), changes, 2) for text in ("k123k", "k12k4")]


def probe_drift():
    changes = [(1, 1, [("-", "p")]), (3, 2, [("-", "q")])]
    return attempt(apply, list("012p456q"), changes, 2), attempt(apply, list("p1qq"), changes, 1)


def probe_bounds():
    twice = [(1, 1, [("-", "z")])] * 2
    ends = [attempt(apply, list("12"), [(at, at, [("+", "3")])]) for at in (0, 2, 3)]
    return attempt(apply, list("0z2"), twice, 1), attempt(apply, list("0zz"), twice, 1), ends
