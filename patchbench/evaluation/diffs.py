"""The difference between two sets of files, as a diff that `git apply` takes.

`difflib`'s own search for matches takes cubic time on a file in which every second line changed,
and a model may send any file. So matches are found here as patience diff finds them.
"""

import difflib
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence

CONTEXT_LINES = 3
# How often the gaps between matched lines are searched again. A round reads each line once.
ROUNDS = 8
NO_FILE = "/dev/null"

Pair = tuple[int, int]  # the places of one line in the old text and in the new


def unified_diff(before: Mapping[str, str | None], after: Mapping[str, str | None]) -> str:
    """From `before` to `after`, in each of which a file that is missing or None does not exist."""
    texts = {path: (before.get(path), after.get(path)) for path in sorted({*before, *after})}
    changed = {path: pair for path, pair in texts.items() if pair[0] != pair[1]}
    # Only git's header can add or remove an empty file, and git cannot read a mix of both forms.
    in_gits_form = any(None in pair for pair in changed.values())
    lines: list[str] = []
    for path, (old, new) in changed.items():
        a, b = _quoted(f"a/{path}"), _quoted(f"b/{path}")
        if in_gits_form:
            lines.append(f"diff --git {a} {b}\n")
        if old is None or new is None:
            lines.append(f"{'new' if old is None else 'deleted'} file mode 100644\n")
        if old or new:
            end = "\t\n" if " " in path else "\n"
            lines.append(f"--- {NO_FILE if old is None else a}{end}")
            lines.append(f"+++ {NO_FILE if new is None else b}{end}")
            lines += _hunks(_lines(old or ""), _lines(new or ""))
    return "".join(lines)


def _quoted(path: str) -> str:
    if path.isprintable() and '"' not in path and "\\" not in path:
        return path
    data = path.encode(errors="surrogateescape")
    return '"{}"'.format(
        "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in data)
    )


def _lines(text: str) -> list[str]:
    """Split as git splits: at line feeds only."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + [rest] * bool(rest)


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for group in _Matcher(old, new).get_grouped_opcodes(CONTEXT_LINES):
        first, last = group[0], group[-1]
        yield f"@@ -{_span(first[1], last[2])} +{_span(first[3], last[4])} @@\n"
        for kind, i, i_end, j, j_end in group:
            sides = [("-", old[i:i_end]), ("+", new[j:j_end])]
            for mark, lines in [(" ", old[i:i_end])] if kind == "equal" else sides:
                for line in lines:
                    ended = line.endswith("\n")
                    yield mark + line + ("" if ended else "\n\\ No newline at end of file\n")


def _span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


class _Matcher(difflib.SequenceMatcher[str]):
    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new, autojunk=False)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[difflib.Match]:
        old, new = self._old, self._new
        blocks: list[difflib.Match] = []
        for i, j in _matches(old, new, range(len(old)), range(len(new)), ROUNDS):
            if blocks and (last := blocks[-1]).a + last.size == i and last.b + last.size == j:
                blocks[-1] = last._replace(size=last.size + 1)
            else:
                blocks.append(difflib.Match(i, j, 1))
        return [*blocks, difflib.Match(len(old), len(new), 0)]


def _matches(old: list[str], new: list[str], a: range, b: range, rounds: int) -> Iterator[Pair]:
    """Equal lines within the stretches `a` and `b`, in order."""
    most, head, tail = min(len(a), len(b)), 0, 0
    while head < most and old[a[head]] == new[b[head]]:
        head += 1
    while head + tail < most and old[a[-1 - tail]] == new[b[-1 - tail]]:
        tail += 1
    yield from zip(a[:head], b[:head], strict=True)
    left, right = a[head : len(a) - tail], b[head : len(b) - tail]
    if rounds and left and right and (anchors := _anchors(old, new, left, right)):
        i, j = left.start, right.start
        for anchor in anchors:
            yield from _matches(old, new, range(i, anchor[0]), range(j, anchor[1]), rounds - 1)
            yield anchor
            i, j = anchor[0] + 1, anchor[1] + 1
        yield from _matches(old, new, range(i, left.stop), range(j, right.stop), rounds - 1)
    yield from zip(a[len(a) - tail :], b[len(b) - tail :], strict=True)


def _anchors(old: list[str], new: list[str], a: range, b: range) -> list[Pair]:
    """Lines that occur once on each side; failing those, each line's nth copy with its nth."""
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    for j in b:
        places[new[j]].append(j)
    copies = Counter(old[i] for i in a)
    unique = [(i, places[old[i]][0]) for i in a if copies[old[i]] == 1 == len(places[old[i]])]
    return _longest_rise(unique or [(i, places[old[i]].popleft()) for i in a if places[old[i]]])


def _longest_rise(pairs: Sequence[Pair]) -> list[Pair]:
    """The most pairs whose second places rise, by patience sorting."""
    tops: list[Pair] = []
    earlier: dict[Pair, Pair | None] = {}
    for pair in pairs:
        pile = bisect_left(tops, pair[1], key=lambda top: top[1])
        earlier[pair] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [pair]
    rise, link = [], tops[-1] if tops else None
    while link:
        rise.append(link)
        link = earlier[link]
    return rise[::-1]
