"""Date ranges and the booking calendar of one room."""


class DateRange:
    """The days from `start` up to but not including `end`."""

    def __init__(self, start, end):
        if end < start:
            raise ValueError("end must not be before start")
        self.start = start
        self.end = end

    def __len__(self):
        return (self.end - self.start).days

    def contains(self, day):
        """Return whether a day is in the range."""
        return self.start <= day < self.end

    def overlaps(self, other):
        """Return whether the two ranges share a day."""
        if len(self) == 0 or len(other) == 0:
            return False
        return self.contains(other.start) or other.contains(self.start)

    def intersection(self, other):
        """Return the range of shared days, or None."""
        if not self.overlaps(other):
            return None
        return DateRange(max(self.start, other.start), min(self.end, other.end))


class Calendar:
    """The stays booked for one room."""

    def __init__(self):
        self._stays = []

    def book(self, stay):
        """Record a stay unless it clashes with another, and return whether it was recorded."""
        if any(stay.overlaps(booked) for booked in self._stays):
            return False
        self._stays.append(stay)
        return True

    def is_free(self, day):
        """Return whether nobody has the room on a day."""
        return not any(stay.contains(day) for stay in self._stays)
