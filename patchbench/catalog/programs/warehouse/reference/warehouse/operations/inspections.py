"""Checking goods in quarantine before they are sold."""

from .. import checks
from ..allocation import arrange
from ..common.stats import pareto, rate, tally
from ..errors import InvalidInput, WrongState
from ..store import draw_all, total
from .sampling import SamplingPlan, inspection_level


class Inspection:
    """The check of one item in one quarantine bin."""

    def __init__(self, item, bin_, batch, sample, allowed):
        self.item = item
        self.bin = bin_
        self.batch = batch
        self.sample = sample
        self.allowed = allowed
        self.faults = {}
        self.status = "open"

    def require(self, *states):
        """Refuse a call that comes at the wrong point of the inspection."""
        if self.status not in states:
            raise WrongState(f"{self.number} is {self.status}")


class Quality:
    """Runs inspections and acts on them."""

    def __init__(self, house):
        self._house = house
        self._plans = {}
        self._results = {}
        self._inspections = checks.Documents("inspection", "QC")

    def set_plan(self, sku, plan):
        """Choose how an item is sampled."""
        self._plans[self._house.items.get(sku)] = plan

    def level(self, sku):
        """Say how closely an item is being watched."""
        return inspection_level(self._results.get(self._house.items.get(sku), []))

    def _require_idle(self, item, bin_):
        for entry in self._inspections:
            if entry.item is item and entry.bin is bin_:
                entry.require("released", "scrapped")

    def start(self, sku, bin):
        """Begin an inspection and return its number."""
        house = self._house
        item, bin_ = house.items.get(sku), house.layout.bin(bin)
        if bin_.kind != "quarantine":
            raise InvalidInput(f"{bin_.code} is not a quarantine bin")
        self._require_idle(item, bin_)
        batch = total(house.store.in_bin(bin_, item))
        if batch == 0:
            raise WrongState(f"there is no {item.sku} in {bin_.code}")
        plan, level = self._plans.get(item, SamplingPlan()), self.level(sku)
        entry = Inspection(item, bin_, batch, plan.size(batch, level), plan.allowed(batch, level))
        return self._inspections.file(entry).number

    def record(self, number, faults=None):
        """Enter what was found, and tell whether the batch passes."""
        entry = self._inspections.get(number)
        entry.require("open")
        found = tally(
            (checks.code(kind, "fault"), checks.whole(count, "faults"))
            for kind, count in (faults or {}).items()
        )
        faulty = checks.whole(sum(found.values()), "faults", 0, entry.sample)
        passed = faulty <= entry.allowed
        entry.faults = found
        entry.status = "passed" if passed else "failed"
        self._results.setdefault(entry.item, []).append(passed)
        return passed

    def _positions(self, entry):
        entry.bin.require_open()
        positions = arrange(self._house.store.in_bin(entry.bin, entry.item), "fefo")
        draw_all(entry.item, positions, entry.batch)
        return positions

    def release(self, number, bin=None):
        """Put a passed batch into stock, and list where it went."""
        house = self._house
        entry = self._inspections.get(number)
        entry.require("passed")
        positions = self._positions(entry)
        faulty = sum(entry.faults.values())
        steps = house.putaway.plan(entry.item, entry.batch - faulty, entry.bin.site, bin)
        if faulty:
            house.stock.remove(entry.item.sku, faulty, entry.bin.code, reason=entry.number)
        for target, count in steps:
            house.stock.relocate(draw_all(entry.item, positions, count), target)
        entry.status = "released"
        return [(target.code, count) for target, count in steps]

    def scrap(self, number):
        """Write a failed batch off and return its cost."""
        entry = self._inspections.get(number)
        entry.require("failed")
        stock = self._house.stock
        cost = stock.remove(entry.item.sku, entry.batch, entry.bin.code, reason=entry.number)
        entry.status = "scrapped"
        return cost

    def info(self, number):
        """Describe an inspection."""
        entry = self._inspections.get(number)
        return {
            "status": entry.status,
            "batch": entry.batch,
            "sample": entry.sample,
            "allowed": entry.allowed,
        }

    def faults(self, sku=None):
        """Sum up what inspections have found."""
        items = self._house.items.select(sku)
        done = [
            entry for entry in self._inspections if entry.item in items and entry.status != "open"
        ]
        found = tally(pair for entry in done for pair in entry.faults.items())
        sampled = sum(entry.sample for entry in done)
        return {"percent": rate(sum(found.values()), sampled), "causes": pareto(found)}
