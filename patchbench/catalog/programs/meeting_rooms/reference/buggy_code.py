"""One day's meeting-room bookings, in minutes since midnight."""

DAY = 24 * 60


class Conflict(Exception):
    """The room or one of the people is not available."""


def parse_time(text):
    """Return the minutes for H:MM or HH:MM, from 0:00 to 24:00; otherwise raise ValueError."""
    hours, _, minutes = text.partition(":")
    if len(hours) not in (1, 2) or len(minutes) != 2 or not (hours + minutes).isdecimal():
        raise ValueError(f"expected HH:MM, got {text!r}")
    total = int(hours) * 60 + int(minutes)
    if int(minutes) >= 60 or total > DAY:
        raise ValueError(f"no such time: {text}")
    return total


def format_time(minutes):
    """Return HH:MM for 0 to 1440 minutes; otherwise raise ValueError."""
    if not 0 <= minutes <= DAY:
        raise ValueError("the time is outside the day")
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _overlaps(spans, start, end):
    return any(start < busy_end and busy_start < end for busy_start, busy_end in spans)


class _Room:
    def __init__(self, seats, features, turnaround):
        self.seats = seats
        self.features = set(features)
        self.turnaround = turnaround


class _Booking:
    def __init__(self, room, start, end, people):
        self.room = room
        self.start = start
        self.end = end
        self.people = set(people)


class Schedule:
    """Rooms and their bookings between an opening and a closing time."""

    def __init__(self, opens=540, closes=1020):
        if not 0 <= opens < closes <= DAY:
            raise ValueError("opening hours must be a span within the day")
        self._opens = opens
        self._closes = closes
        self._rooms = {}
        self._bookings = {}
        self._last_id = 0

    def add_room(self, name, seats, features=(), turnaround=0):
        """Add a room whose bookings must be at least turnaround minutes apart."""
        if name in self._rooms:
            raise ValueError(f"{name} already exists")
        if seats < 1 or turnaround < 0:
            raise ValueError("a room needs a seat and a turnaround of zero or more")
        self._rooms[name] = _Room(seats, features, turnaround)

    def book(self, room, start, end, people):
        """Reserve a room and return the new id; Conflict if it or anyone is unavailable."""
        booking = _Booking(room, start, end, people)
        self._check(booking)
        self._last_id += 1
        self._bookings[self._last_id] = booking
        return self._last_id

    def cancel(self, booking_id):
        """Remove a booking; KeyError if there is none with that id."""
        del self._bookings[booking_id]

    def move(self, booking_id, start, room=None):
        """Give a booking a new start, and optionally a new room, or raise and change nothing."""
        old = self._bookings[booking_id]
        end = start + old.end - old.start
        new = _Booking(old.room if room is None else room, start, end, old.people)
        self._check(new, old)
        self._bookings[booking_id] = new

    def agenda(self, person):
        """Return (start, end, room, id) for each of a person's meetings, by start."""
        return sorted(
            (booking.start, booking.end, booking.room, booking_id)
            for booking_id, booking in self._bookings.items()
            if person in booking.people
        )

    def free_slots(self, room, length=1):
        """Return the maximal (start, end) spans of at least length that the room can take."""
        return self._gaps(self._room_spans(room), length)

    def common_free(self, people, length=1):
        """Return the maximal (start, end) spans of at least length when everyone is free."""
        return self._gaps(self._people_spans(people), length)

    def find_room(self, start, end, seats, features=()):
        """Return the smallest suitable free room, the first by name among equals, or None."""
        self._check_span(start, end)
        for name in self._suitable(seats, features):
            if not _overlaps(self._room_spans(name), start, end):
                return name
        return None

    def suggest(self, people, length, features=(), not_before=0):
        """Return the earliest (start, room) at which the meeting can be booked, or None."""
        if not people or length < 1:
            raise ValueError("a meeting needs people and a length")
        busy = self._people_spans(people) + [(0, not_before)]
        best = None
        for name in self._suitable(len(set(people)), features):
            gaps = self._gaps(busy + self._room_spans(name), length)
            if gaps and (best is None or gaps[0][0] < best[0]):
                best = (gaps[0][0], name)
        return best

    def utilisation(self, room):
        """Return the share of the opening hours for which the room is booked."""
        if room not in self._rooms:
            raise KeyError(room)
        booked = sum(each.end - each.start for each in self._bookings.values() if each.room == room)
        return booked / (self._closes - self._opens)

    def peak(self):
        """Return the greatest number of people who are in meetings at the same moment."""
        changes = []
        for booking in self._bookings.values():
            changes.append((booking.start, len(booking.people)))
            changes.append((booking.end, -len(booking.people)))
        present = 0
        most = 0
        for _, change in sorted(changes):
            present += change
            most = max(most, present)
        return most

    def _check_span(self, start, end):
        if not self._opens <= start < end <= self._closes:
            raise ValueError("the span is empty or outside opening hours")

    def _check(self, booking, ignore=None):
        self._check_span(booking.start, booking.end)
        if not booking.people:
            raise ValueError("a meeting needs people")
        if len(booking.people) > self._rooms[booking.room].seats:
            raise Conflict(f"{booking.room} is too small")
        if _overlaps(self._room_spans(booking.room, ignore), booking.start, booking.end):
            raise Conflict(f"{booking.room} is taken")
        if _overlaps(self._people_spans(booking.people, ignore), booking.start, booking.end):
            raise Conflict("someone is in another meeting")

    def _room_spans(self, room, ignore=None):
        margin = self._rooms[room].turnaround
        return [
            (booking.start - margin, booking.end + margin)
            for booking in self._bookings.values()
            if booking.room == room and booking is not ignore
        ]

    def _people_spans(self, people, ignore=None):
        return [
            (booking.start, booking.end)
            for booking in self._bookings.values()
            if booking.people.intersection(people) and booking is not ignore
        ]

    def _suitable(self, seats, features):
        fits = [
            (room.seats, name)
            for name, room in self._rooms.items()
            if room.seats >= seats and room.features.issuperset(features)
        ]
        return [name for _, name in sorted(fits)]

    def _gaps(self, busy, length):
        if length < 1:
            raise ValueError("length must be at least 1")
        gaps = []
        cursor = self._opens
        for start, end in sorted(busy) + [(self._closes, self._closes)]:
            if start - cursor >= length:
                gaps.append((cursor, start))
            cursor = max(cursor, end)
        return gaps
