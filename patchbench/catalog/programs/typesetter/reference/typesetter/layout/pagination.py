"""Distributing boxes, floats and footnotes over pages."""

from .galley import NOTE_RULE
from .measure import serials_in


class _Page:
    """A page being filled: floats above and below the body, and footnotes last."""

    def __init__(self, capacity, notes, carried):
        self._capacity = capacity
        self._all_notes = notes
        self._top = []
        self._body = []
        self._bottom = []
        self._notes = carried

    def is_empty(self):
        return not (self._top or self._body or self._bottom or self._notes)

    def _notes_for(self, lines):
        return [line for serial in serials_in(lines) for line in self._all_notes.get(serial, ())]

    def _height(self, parts, notes):
        filled = [part for part in parts if part]
        height = sum(len(part) for part in filled) + len(filled) - 1
        return height + len(notes) + 1 if notes else height

    def _extended(self, lines, gap):
        return self._body + gap + lines if self._body else lines

    def fits(self, lines, gap):
        parts = self._top + [self._extended(lines, gap)] + self._bottom
        return self._height(parts, self._notes + self._notes_for(lines)) <= self._capacity

    def add(self, lines, gap):
        self._body = self._extended(lines, gap)
        self._notes = self._notes + self._notes_for(lines)

    def try_float(self, box):
        notes = self._notes + self._notes_for(box.lines)
        parts = self._top + [self._body, box.lines] + self._bottom
        if self._height(parts, notes) > self._capacity:
            return False
        (self._top if box.placement == "top" else self._bottom).append(box.lines)
        self._notes = notes
        return True

    def close(self):
        """The page's lines, and the footnote lines for which there was no room."""
        upper = _parted(self._top + [self._body])
        lower = _parted(self._bottom)
        room = self._capacity - len(upper) - len(lower) - 1
        if self._notes:
            lower += [NOTE_RULE] + self._notes[:room]
        filling = [""] * (self._capacity - len(upper) - len(lower))
        return upper + filling + lower, self._notes[room:]


def _parted(parts):
    lines = []
    for part in filter(None, parts):
        if lines:
            lines.append("")
        lines.extend(part)
    return lines


class _Paginator:
    def __init__(self, capacity, notes, settings):
        self.pages = []
        self._capacity = capacity
        self._notes = notes
        self._settings = settings
        self._page = _Page(capacity, notes, [])
        self._waiting = []

    def run(self, boxes):
        for index, box in enumerate(boxes):
            if box.new_page:
                self._flush()
            if self._floats(box):
                self._place_float(box)
            elif box.lines:
                if box.sticks:
                    self._make_room(boxes[index:])
                self._place(box)
        self._flush()
        if not self.pages:
            self._turn()

    def _fits_alone(self, lines):
        return _Page(self._capacity, self._notes, []).fits(lines, [])

    def _floats(self, box):
        return box.placement != "here" and self._fits_alone(box.lines)

    def _turn(self):
        lines, carried = self._page.close()
        self.pages.append(lines)
        self._page = _Page(self._capacity, self._notes, carried)
        while self._waiting and self._page.try_float(self._waiting[0]):
            self._waiting.pop(0)

    def _flush(self):
        while not self._page.is_empty():
            self._turn()

    def _place_float(self, box):
        if self._waiting or not self._page.try_float(box):
            self._waiting.append(box)

    def _is_whole(self, box):
        return box.solid and self._fits_alone(box.lines)

    def _opening(self, box):
        """The fewest lines with which the box can begin at the foot of a page."""
        too_short = len(box.lines) < self._settings.orphans + self._settings.widows
        if too_short or self._is_whole(box):
            return box.lines
        return box.lines[: self._settings.orphans]

    def _make_room(self, boxes):
        lines = list(boxes[0].lines)
        for box in boxes[1:]:
            if box.new_page:
                break
            if self._floats(box):
                continue
            lines += box.gap + (box.lines if box.sticks else self._opening(box))
            if not box.sticks:
                break
        if self._fits_alone(lines):
            while not self._page.fits(lines, boxes[0].gap):
                self._turn()

    def _place(self, box):
        lines = box.lines
        while lines:
            count = self._share(lines, box)
            if count:
                self._page.add(lines[:count], box.gap)
                lines = lines[count:]
            if lines:
                self._turn()

    def _share(self, lines, box):
        """How many of the lines go on the current page."""
        count = 0
        while count < len(lines) and self._page.fits(lines[: count + 1], box.gap):
            count += 1
        if count == len(lines):
            return count
        if self._is_whole(box):
            return 0
        allowed = min(count, len(lines) - self._settings.widows)
        if allowed >= self._settings.orphans:
            return allowed
        return max(count, 1) if self._page.is_empty() else 0


def paginate(boxes, notes, capacity, settings):
    """Pages of exactly `capacity` lines. `notes` maps serial numbers to footnote lines."""
    paginator = _Paginator(capacity, notes, settings)
    paginator.run(boxes)
    return paginator.pages
