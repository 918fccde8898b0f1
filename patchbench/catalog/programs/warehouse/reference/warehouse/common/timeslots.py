"""Stretches of time within a day."""

from ..calendars import minutes
from ..errors import InvalidInput


def clock(minute):
    """Write a time of day."""
    hour, rest = divmod(minute, 60)
    return f"{hour:02d}:{rest:02d}"


class Slot:
    """The minutes from a start to an end."""

    def __init__(self, start, end):
        self.start = start
        self.end = end

    @property
    def length(self):
        """The minutes in the slot."""
        return self.end - self.start

    def overlaps(self, other):
        """Tell whether two slots share any time."""
        return self.start < other.end and other.start < self.end

    def contains(self, other):
        """Tell whether another slot lies inside this one."""
        return self.start <= other.start and other.end <= self.end

    def padded(self, margin):
        """Return the slot with a margin around it."""
        return Slot(self.start - margin, self.end + margin)

    def view(self):
        """Return the slot as text."""
        return f"{clock(self.start)}-{clock(self.end)}"


def read_slot(text):
    """Read one range of times."""
    start, _, end = (part.strip() for part in text.partition("-"))
    slot = Slot(minutes(start), 1440 if end == "24:00" else minutes(end))
    if slot.length <= 0:
        raise InvalidInput(f"{text!r} does not end after it starts")
    return slot


def merge(slots):
    """Join slots into as few as cover the same time."""
    joined = []
    for slot in sorted(slots, key=lambda slot: slot.start):
        if joined and slot.start <= joined[-1].end:
            joined[-1].end = max(joined[-1].end, slot.end)
        else:
            joined.append(Slot(slot.start, slot.end))
    return joined


def read_hours(text):
    """Read a list of ranges of times."""
    return merge(read_slot(part) for part in text.split(","))


def _without(slot, busy):
    gaps = []
    cursor = slot.start
    for taken in busy:
        if not taken.overlaps(slot):
            continue
        if taken.start > cursor:
            gaps.append(Slot(cursor, taken.start))
        cursor = taken.end
    if cursor < slot.end:
        gaps.append(Slot(cursor, slot.end))
    return gaps


def subtract(slots, busy):
    """Return the parts of some slots that are not taken."""
    taken = merge(busy)
    return [gap for slot in slots for gap in _without(slot, taken)]


def duration(slots):
    """Add up the minutes in some slots."""
    return sum(slot.length for slot in slots)


def peak(slots):
    """Return the most slots that run at one moment."""
    changes = [(slot.start, 1) for slot in slots] + [(slot.end, -1) for slot in slots]
    running = most = 0
    for _, change in sorted(changes):
        running += change
        most = max(most, running)
    return most


def free_hours(hours, busy=()):
    """List the times that are left of some opening hours."""
    taken = [read_slot(text) for text in busy]
    return [gap.view() for gap in subtract(read_hours(hours), taken)]
