"""A set of integers stored as sorted, disjoint, half-open spans."""

from bisect import bisect_left, bisect_right


def _check_span(start, end):
    if start > end:
        raise ValueError(f"span starts at {start}, after its end {end}")


class IntervalSet:
    """Spans include their start and exclude their end; touching spans are merged."""

    def __init__(self, spans=()):
        self._starts = []
        self._ends = []
        for start, end in spans:
            self.add(start, end)

    def spans(self):
        """Return the (start, end) pairs in ascending order."""
        return list(zip(self._starts, self._ends))

    def add(self, start, end):
        """Add the points of a span, merging it with spans that it overlaps or touches."""
        _check_span(start, end)
        if start == end:
            return
        low = bisect_left(self._ends, start)
        high = bisect_right(self._starts, end)
        if low < high:
            start = min(start, self._starts[low])
            end = max(end, self._ends[high - 1])
        self._starts[low:high] = [start]
        self._ends[low:high] = [end]

    def remove(self, start, end):
        """Remove the points of a span, trimming or splitting the spans that it meets."""
        _check_span(start, end)
        low = bisect_right(self._ends, start)
        high = bisect_left(self._starts, end)
        if start == end or low >= high:
            return
        kept = []
        if self._starts[low] < start:
            kept.append((self._starts[low], start))
        if self._ends[high - 1] > end:
            kept.append((end, self._ends[high - 1]))
        self._starts[low:high] = [span[0] for span in kept]
        self._ends[low:high] = [span[1] for span in kept]

    def __contains__(self, point):
        return self.covers(point, point + 1)

    def size(self):
        """Count the points in the set."""
        return sum(end - start for start, end in self.spans())

    def bounds(self):
        """Return (first start, last end), or None when the set is empty."""
        if not self._starts:
            return None
        return self._starts[0], self._ends[-1]

    def covers(self, start, end):
        """Say whether every point of the span is present; true of an empty span."""
        _check_span(start, end)
        if start == end:
            return True
        index = bisect_right(self._starts, start) - 1
        return index >= 0 and end <= self._ends[index]

    def overlaps(self, start, end):
        """Say whether any point of the span is present; false of an empty span."""
        _check_span(start, end)
        if start == end:
            return False
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end

    def nth(self, index):
        """Return the point at a zero-based position; IndexError outside the set."""
        if index < 0:
            raise IndexError("index must not be negative")
        for start, end in self.spans():
            if index < end - start:
                return start + index
            index -= end - start
        raise IndexError("index is past the last point")

    def first_fit(self, length, earliest=0):
        """Return the lowest start, from `earliest` on, of `length` absent points in a row."""
        if length < 1:
            raise ValueError("length must be at least 1")
        candidate = earliest
        for start, end in self.spans():
            if candidate + length <= start:
                break
            candidate = max(candidate, end)
        return candidate

    def union(self, other):
        """Return the points that are in either set."""
        return IntervalSet(self.spans() + other.spans())

    def intersection(self, other):
        """Return the points that are in both sets."""
        result = IntervalSet()
        mine, theirs = self.spans(), other.spans()
        i = j = 0
        while i < len(mine) and j < len(theirs):
            start = max(mine[i][0], theirs[j][0])
            end = min(mine[i][1], theirs[j][1])
            if start < end:
                result.add(start, end)
            if mine[i][1] < theirs[j][1]:
                i += 1
            else:
                j += 1
        return result

    def difference(self, other):
        """Return the points of this set that are not in `other`."""
        result = IntervalSet(self.spans())
        for start, end in other.spans():
            result.remove(start, end)
        return result

    def symmetric_difference(self, other):
        """Return the points that are in exactly one of the sets."""
        return self.union(other).difference(self.intersection(other))

    def gaps(self, start, end):
        """Return the points of the span that are absent from this set."""
        return IntervalSet([(start, end)]).difference(self)

    def shifted(self, offset):
        """Return the set with `offset` added to every point."""
        return IntervalSet((start + offset, end + offset) for start, end in self.spans())

    def bridged(self, max_gap):
        """Return the set with inner gaps of at most `max_gap` points filled."""
        result = IntervalSet(self.spans())
        for gap_start, gap_end in zip(self._ends, self._starts[1:]):
            if gap_end - gap_start <= max_gap:
                result.add(gap_start, gap_end)
        return result

    def to_text(self):
        """Write the set as a page list with inclusive ends, such as "1-3,7"."""
        parts = []
        for start, end in self.spans():
            last = end - 1
            parts.append(str(start) if start == last else f"{start}-{last}")
        return ",".join(parts)


def parse(text):
    """Read a page list such as "1-3, 7"; ValueError for a malformed or backwards item."""
    result = IntervalSet()
    if not text.strip():
        return result
    for item in text.split(","):
        first_text, dash, last_text = item.partition("-")
        first = int(first_text)
        last = int(last_text) if dash else first
        if last < first:
            raise ValueError(f"backwards range {item!r}")
        result.add(first, last + 1)
    return result
