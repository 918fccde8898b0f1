"""How long the work takes, and who should do it."""

from .. import checks, money
from ..common.stats import rate
from ..store import total
from .roster import SKILLS

_STANDARDS = {"receive": (300, 6), "pick": (30, 5), "pack": (120, 10)}


def _to_minutes(seconds):
    return money.divide_up(seconds, 60)


def _share_out(needs, staff, day):
    left = {worker: worker.minutes(day) for worker in staff}
    rows, short = [], {}
    for skill in sorted(SKILLS, key=lambda skill: sum(skill in each.skills for each in staff)):
        need = needs[skill]
        able = [worker for worker in staff if skill in worker.skills]
        for worker in sorted(able, key=lambda worker: (len(worker.skills), worker.wage)):
            given = min(left[worker], need)
            if given:
                rows.append((worker, skill, given))
                left[worker] -= given
                need -= given
        if need:
            short[skill] = need
    return rows, short, sum(left.values())


class Labour:
    """Turns orders and deliveries into minutes of work."""

    def __init__(self, house):
        self._house = house
        self._standards = dict(_STANDARDS)

    def set_standard(self, skill, per_line, per_unit):
        """Set how long one kind of work takes."""
        checks.choice(skill, SKILLS, "skill")
        self._standards[skill] = (
            checks.whole(per_line, "per_line"),
            checks.whole(per_unit, "per_unit"),
        )

    def _seconds(self, skill, counts):
        per_line, per_unit = self._standards[skill]
        return sum(per_line + count * per_unit for count in counts if count)

    def wave_minutes(self, wave, *, pace=2):
        """Estimate how long the rest of a wave takes."""
        waves = self._house.waves
        counts = [task[-1] for task in waves.tasks(wave)]
        walking = waves.info(wave)["distance"] * checks.whole(pace, "pace")
        return _to_minutes(self._seconds("pick", counts) + walking) if counts else 0

    def _deliveries(self, site, day):
        house = self._house
        return [
            count
            for item in house.items.select()
            for source in (house.purchasing, house.transfers)
            for expected, count in source.expected(item, site)
            if expected <= day
        ]

    def _lines_due(self, site, day):
        return [
            line
            for order in self._house.orders.records(site)
            if order.due <= day and not order.held
            for line in order.lines.values()
        ]

    def workload(self, day, *, site=None):
        """Total the minutes of each kind of work that is due by a date."""
        day, place = checks.day(day), self._house.layout.site(site)
        lines = self._lines_due(place, day)
        counts = {
            "receive": self._deliveries(place, day),
            "pick": [line.outstanding - line.picked for line in lines],
            "pack": [line.outstanding for line in lines],
        }
        return {skill: _to_minutes(self._seconds(skill, counts[skill])) for skill in SKILLS}

    def plan(self, day, *, site=None):
        """Share a date's work among the staff."""
        day = checks.day(day)
        staff = self._house.roster.present(self._house.layout.site(site), day)
        rows, short, idle = _share_out(self.workload(day, site=site), staff, day)
        return {
            "jobs": [(worker.code, skill, given) for worker, skill, given in rows],
            "short": short,
            "idle": idle,
            "cost": money.divide(sum(worker.wage * given for worker, _, given in rows), 60),
        }

    def productivity(self, day, *, site=None):
        """Compare the work done on a date with the hours paid for."""
        house = self._house
        day, place = checks.day(day), house.layout.site(site)
        events = house.journal.select(None, place.code, day, day)
        received = [event.quantity for event in events if event.kind in ("receipt", "arrival")]
        picked = [-event.quantity for event in events if event.kind == "pick"]
        shipments = house.shipping.records(place, day, day)
        packed = [count for shipment in shipments for count in shipment.lines.values()]
        earned = _to_minutes(
            self._seconds("receive", received)
            + self._seconds("pick", picked)
            + self._seconds("pack", packed)
        )
        paid = sum(worker.minutes(day) for worker in house.roster.present(place, day))
        return {
            "earned": earned,
            "paid": paid,
            "percent": rate(earned, paid),
            "shipped": sum(total(shipment.goods) for shipment in shipments),
        }
