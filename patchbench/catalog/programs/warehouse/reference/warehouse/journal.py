"""The record of every movement into or out of a bin."""

from . import checks

KINDS = (
    "add",
    "remove",
    "move",
    "receipt",
    "pick",
    "unpick",
    "short",
    "count",
    "expire",
    "assemble",
    "disassemble",
    "dispatch",
    "arrival",
    "return",
)


class Event:
    """One signed change to what a bin holds."""

    def __init__(self, sequence, day, kind, position, quantity, reference):
        self.sequence = sequence
        self.day = day
        self.kind = kind
        self.item = position.item
        self.bin = position.bin
        self.lot = position.lot_code
        self.quantity = quantity
        self.reference = reference

    def view(self):
        """Return the event as plain data."""
        return {
            "sequence": self.sequence,
            "date": checks.iso(self.day),
            "kind": self.kind,
            "sku": self.item.sku,
            "bin": self.bin.code,
            "lot": self.lot,
            "quantity": self.quantity,
            "reference": self.reference,
        }


class Journal:
    """Keeps events in order and answers questions about the past."""

    def __init__(self, house):
        self._house = house
        self._events = []

    def record(self, kind, position, quantity, reference):
        """Append an event dated today."""
        sequence = len(self._events) + 1
        self._events.append(Event(sequence, self._house.date, kind, position, quantity, reference))

    def select(self, sku=None, site=None, since=None, until=None):
        """List the live events of an item, a site and a period."""
        item = checks.optional(self._house.items.get, sku)
        place = self._house.layout.site_filter(site)
        first, last = checks.period(since, until)
        return [
            event
            for event in self._events
            if item in (None, event.item)
            and place in (None, event.bin.site)
            and first <= event.day <= last
        ]

    def events(
        self, sku=None, *, site=None, kind=None, reference=None, since=None, until=None, last=None
    ):
        """List events, the oldest first.

        Args:
            kind: Keep one kind of event.
            reference: Keep the events of one document or reason.
            since: The first date to keep.
            until: The last date to keep.
            last: Keep only this many of the newest events that match.
        """
        found = self.select(sku, site, since, until)
        if kind is not None:
            checks.choice(kind, KINDS, "event kind")
            found = [event for event in found if event.kind == kind]
        if reference is not None:
            found = [event for event in found if event.reference == reference]
        if last is not None:
            found = found[-checks.positive(last, "last") :]
        return [event.view() for event in found]

    def balance(self, sku, day, *, site=None):
        """Return the units that were in bins at the end of a date."""
        return sum(event.quantity for event in self.select(sku, site, until=day))

    def snapshot(self, day, *, site=None):
        """Return what each bin held at the end of a date, as ``{bin: {sku: units}}``."""
        totals = {}
        for event in self.select(site=site, until=day):
            key = (event.bin.code, event.item.sku)
            totals[key] = totals.get(key, 0) + event.quantity
        bins = {}
        for (bin_code, sku), quantity in sorted(totals.items()):
            if quantity:
                bins.setdefault(bin_code, {})[sku] = quantity
        return bins

    def summary(self, sku, *, site=None, since=None, until=None):
        """Total what came in and went out in a period; moves between bins are left out."""
        first, last = checks.period(since, until)
        opening = inward = outward = 0
        for event in self.select(sku, site, until=last):
            if event.day < first:
                opening += event.quantity
            elif event.kind == "move":
                continue
            elif event.quantity > 0:
                inward += event.quantity
            else:
                outward -= event.quantity
        return {
            "opening": opening,
            "in": inward,
            "out": outward,
            "closing": opening + inward - outward,
        }

    def last_issue(self, sku, site):
        """Return the date on which an item was last picked or used in a kit, or None."""
        days = [
            event.day
            for event in self.select(sku, site)
            if event.kind in ("pick", "assemble") and event.quantity < 0
        ]
        return max(days, default=None)
