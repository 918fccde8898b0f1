"""Dock doors and their appointments."""

from .. import checks, money
from ..calendars import minutes
from ..common import timeslots
from ..common.stats import rate
from ..errors import InvalidInput, NoRoom, WrongState

DIRECTIONS = ("in", "out")


class Door:
    """A place where one lorry is worked at a time."""

    def __init__(self, code, site, hours, direction, gap):
        self.code = code
        self.site = site
        self.hours = hours
        self.direction = direction
        self.gap = gap


class Appointment:
    """A lorry's time at a door."""

    def __init__(self, door, day, slot):
        self.door = door
        self.day = day
        self.slot = slot
        self.status = "booked"


class Docks:
    """Books lorries onto doors."""

    def __init__(self, house):
        self._house = house
        self._doors = checks.Registry("door")
        self._appointments = checks.Documents("appointment", "AP")

    def add_door(self, code, hours="08:00-16:00", *, site=None, direction=None, gap=0):
        """Define a door and return its code."""
        code = self._doors.fresh(code)
        door = Door(
            code,
            self._house.layout.site(site),
            timeslots.read_hours(hours),
            checks.optional(checks.choice, direction, DIRECTIONS, "direction"),
            checks.whole(gap, "gap"),
        )
        return self._doors.add(code, door).code

    def _booked(self, door, day):
        return [
            entry.slot
            for entry in self._appointments
            if entry.door is door and entry.day == day and entry.status != "cancelled"
        ]

    def _gaps(self, door, day):
        if not door.site.calendar.is_open(day):
            return []
        busy = [slot.padded(door.gap) for slot in self._booked(door, day)]
        return timeslots.subtract(door.hours, busy)

    def free(self, door, day):
        """List the times at which a door can still be booked."""
        return [gap.view() for gap in self._gaps(self._doors.get(door), checks.day(day))]

    def _openings(self, door, day, earliest, length):
        for gap in self._gaps(door, day):
            start = money.round_up_to(max(gap.start, earliest), 15)
            slot = timeslots.Slot(start, start + length)
            if gap.contains(slot):
                yield Appointment(door, day, slot)

    def book(self, day, length, *, direction="in", earliest="0:00", site=None):
        """Book a lorry in and return the appointment's number."""
        day = checks.day(day)
        if day < self._house.date:
            raise InvalidInput("that day has passed")
        place = self._house.layout.site(site)
        checks.choice(direction, DIRECTIONS, "direction")
        start, length = minutes(earliest), checks.positive(length, "length")
        options = [
            option
            for door in self._doors.by_code()
            if door.site is place and door.direction in (None, direction)
            for option in self._openings(door, day, start, length)
        ]
        if not options:
            raise NoRoom("no door is free for that long")
        best = min(options, key=lambda option: (option.slot.start, option.door.direction is None))
        return self._appointments.file(best).number

    def cancel(self, number):
        """Give up an appointment."""
        entry = self._appointments.get(number)
        if entry.status == "cancelled":
            raise WrongState(f"{entry.number} is cancelled already")
        entry.status = "cancelled"

    def info(self, number):
        """Describe an appointment."""
        entry = self._appointments.get(number)
        return {
            "door": entry.door.code,
            "date": checks.iso(entry.day),
            "time": entry.slot.view(),
            "status": entry.status,
        }

    def load(self, day, *, site=None):
        """Say how busy a site's doors are on a date."""
        day, place = checks.day(day), self._house.layout.site(site)
        doors = [door for door in self._doors if door.site is place]
        slots = [slot for door in doors for slot in self._booked(door, day)]
        booked = timeslots.duration(slots)
        return {
            "minutes": booked,
            "percent": rate(booked, sum(timeslots.duration(door.hours) for door in doors)),
            "peak": timeslots.peak(slots),
        }
