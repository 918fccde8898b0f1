"""Arranging finished pages on sheets of paper."""

import re

from ..errors import SettingsError
from ..layout.measure import widest
from ..structure.access import chunks, one_of, whole
from .columns import beside, gutter_of

_RANGE = re.compile(r"([0-9]+|last)(?: *(-) *([0-9]+|last)?)?")
PAGES_PER_SHEET = 4


def _page_number(text, count):
    return whole("a page", count if text in ("last", None) else int(text), 1, count)


def _range(text, count):
    if text in ("odd", "even"):
        return range(1 if text == "odd" else 2, count + 1, 2)
    match = _RANGE.fullmatch(text)
    if match is None:
        raise SettingsError(f"{text!r} is not a range of pages")
    first = _page_number(match.group(1), count)
    last = _page_number(match.group(3), count) if match.group(2) else first
    step = 1 if first <= last else -1
    return range(first, last + step, step)


def pick_pages(pages, ranges):
    """Some of the pages, as a print dialogue would choose them."""
    numbers = [number for text in ranges.split(",") for number in _range(text.strip(), len(pages))]
    return [list(pages[number - 1]) for number in numbers]


def _signature(numbers):
    numbers = numbers + [None] * (-len(numbers) % PAGES_PER_SHEET)
    sides = []
    for index in range(len(numbers) // 2):
        early, late = numbers[index], numbers[-1 - index]
        sides.append((early, late) if index % 2 else (late, early))
    return sides


def booklet_order(count, *, sheets=None, binding="left"):
    """Which pages share each side of the sheets of a folded booklet."""
    numbers = list(range(1, whole("count", count, 0) + 1))
    size = max(count, 1) if sheets is None else PAGES_PER_SHEET * whole("sheets", sheets, 1)
    sides = [side for group in chunks(numbers, size) for side in _signature(group)]
    if one_of("binding", binding, ("left", "right")) == "right":
        return [(right, left) for left, right in sides]
    return sides


class _Press:
    def __init__(self, pages, gap, rule):
        self._pages = pages
        self._gutter = gutter_of(gap, rule)
        self._width = max((widest(page) for page in pages), default=0)
        self._height = max((len(page) for page in pages), default=0)

    def _page(self, number):
        lines = [] if number is None else list(self._pages[number - 1])
        return lines + [""] * (self._height - len(lines))

    def row(self, numbers):
        return beside([self._page(number) for number in numbers], self._width, self._gutter)

    def grid(self, rows):
        lines = self.row(rows[0])
        for numbers in rows[1:]:
            lines += [""] + self.row(numbers)
        return lines


def booklet(pages, *, sheets=None, binding="left", gap=4, rule=False):
    """The sides of the sheets that fold into a booklet."""
    press = _Press(pages, gap, rule)
    return [press.row(side) for side in booklet_order(len(pages), sheets=sheets, binding=binding)]


def spreads(pages, *, gap=4, rule=False):
    """The pages as a reader sees them in the open book."""
    press = _Press(pages, gap, rule)
    numbers = [None, *range(1, len(pages) + 1)] if pages else []
    return [press.row((pair + [None])[:2]) for pair in chunks(numbers, 2)]


def _arranged(numbers, across, down, order):
    numbers = numbers + [None] * (across * down - len(numbers))
    if order == "rows":
        return chunks(numbers, across)
    return [numbers[row::down] for row in range(down)]


def n_up(pages, across=2, down=1, *, order="rows", gap=4, rule=False):
    """Several pages on each sheet."""
    size = whole("across", across, 1) * whole("down", down, 1)
    one_of("order", order, ("rows", "columns"))
    press = _Press(pages, gap, rule)
    groups = chunks(list(range(1, len(pages) + 1)), size)
    return [press.grid(_arranged(group, across, down, order)) for group in groups]
