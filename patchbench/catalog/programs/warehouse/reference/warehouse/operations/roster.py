"""Who works when, and what they are paid."""

from .. import checks, money
from ..calendars import Calendar, add_days
from ..common import timeslots
from ..common.periods import Span, closed_span
from ..errors import InvalidInput, WrongState

SKILLS = ("receive", "pick", "pack")
_FULL_WEEK = 40 * 60


class Worker:
    """One member of staff."""

    def __init__(self, code, site, hours, calendar):
        self.code = code
        self.site = site
        self.hours = hours
        self.calendar = calendar
        self.absences = []
        self.extra = {}

    def away(self, day):
        """Tell whether the worker is absent on a date."""
        return any(span.covers(day) for span in self.absences)

    def slots(self, day):
        """List the times worked on a date."""
        if self.away(day):
            return []
        regular = self.calendar.is_open(day) and self.site.calendar.is_open(day)
        return timeslots.merge([*(self.hours if regular else []), *self.extra.get(day, [])])

    def minutes(self, day):
        """Return the paid minutes of a date."""
        return sum(_paid(slot) for slot in self.slots(day))


def _paid(slot):
    return slot.length - 30 if slot.length > 360 else slot.length


def _skills(names):
    if not names:
        raise InvalidInput("a worker needs a skill")
    return {checks.choice(name, SKILLS, "skill") for name in names}


class Roster:
    """Keeps the staff and their hours."""

    def __init__(self, house):
        self._house = house
        self._workers = checks.Registry("worker")

    def hire(self, code, hours="08:00-16:00", *, days="mon-fri", skills=SKILLS, wage=0, site=None):
        """Take a worker on and return their code."""
        code = self._workers.fresh(code)
        place = self._house.layout.site(site)
        worker = Worker(code, place, timeslots.read_hours(hours), Calendar(days))
        worker.skills = _skills(skills)
        worker.wage = money.cents(wage, "wage")
        self._workers.add(code, worker)
        return code

    def absent(self, code, since, until=None):
        """Record an absence and return the minutes that it costs."""
        worker = self._workers.get(code)
        span = closed_span(since, until or since)
        lost = sum(worker.minutes(day) for day in span.days())
        worker.absences.append(span)
        return lost

    def add_shift(self, code, day, hours):
        """Give a worker extra hours."""
        worker = self._workers.get(code)
        day, slot = checks.day(day), timeslots.read_slot(hours)
        if worker.away(day) or any(slot.overlaps(other) for other in worker.slots(day)):
            raise WrongState(f"{worker.code} is not free then")
        worker.extra.setdefault(day, []).append(slot)

    def present(self, site, day):
        """List the records of those who work on a date."""
        return [
            worker
            for worker in self._workers.by_code()
            if worker.site is site and worker.slots(day)
        ]

    def on_duty(self, day, *, site=None):
        """Say who works on a date, and when."""
        day = checks.day(day)
        return {
            worker.code: [slot.view() for slot in worker.slots(day)]
            for worker in self.present(self._house.layout.site(site), day)
        }

    def uncovered(self, day, hours, skill, *, site=None):
        """List the times at which nobody has a skill."""
        day = checks.day(day)
        checks.choice(skill, SKILLS, "skill")
        staff = self.present(self._house.layout.site(site), day)
        covered = [slot for worker in staff if skill in worker.skills for slot in worker.slots(day)]
        return [gap.view() for gap in timeslots.subtract(timeslots.read_hours(hours), covered)]

    def pay(self, code, day):
        """Work out a week's pay."""
        worker = self._workers.get(code)
        day = checks.day(day)
        monday = add_days(day, -day.weekday())
        worked = sum(worker.minutes(each) for each in Span(monday, add_days(monday, 6)).days())
        overtime = max(worked - _FULL_WEEK, 0)
        return {
            "minutes": worked,
            "overtime": overtime,
            "pay": money.share(worker.wage, 2 * worked + overtime, 120),
        }
