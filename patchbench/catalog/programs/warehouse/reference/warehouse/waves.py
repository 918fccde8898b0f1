"""Pick waves: batches of orders that one picker collects in one walk."""

from . import checks, routes, units
from .errors import InvalidInput, NotFound, WrongState
from .store import total


class Wave:
    """A numbered list of positions to visit."""

    def __init__(self, orders, stops, distance):
        self.orders = orders
        self.stops = stops
        self.distance = distance
        self.picked = 0
        self.short = 0
        self.cancelled = False


def _by_order(reservations):
    groups = {}
    for held in sorted(reservations, key=lambda held: held.order.urgency):
        groups.setdefault(held.order, []).append(held)
    return groups


def _ready(order):
    if order.held:
        return False
    return order.partial or order.backordered == 0


def _weight(reservations):
    return sum(held.quantity * held.line.item.weight for held in reservations)


def _within(amount, limit):
    return limit is None or amount <= limit


def _fill(groups, max_orders, max_units, max_weight):
    orders, taken = [], []
    for order, reservations in groups.items():
        trial = taken + reservations
        fits = (
            _within(len(orders) + 1, max_orders)
            and _within(total(trial), max_units)
            and _within(_weight(trial), max_weight)
        )
        if fits or not orders:
            orders.append(order)
            taken = trial
    return orders, taken


def _walk(floor, reservations, method):
    positions = {held.position.key: held.position for held in reservations}
    route = floor.route([routes.spot(position.bin) for position in positions.values()], method)
    stops = sorted(
        positions.values(),
        key=lambda position: (route.index(routes.spot(position.bin)), position.key),
    )
    return stops, floor.length(route)


class Waves:
    """Plans waves and records what pickers find."""

    def __init__(self, house):
        self._house = house
        self._waves = checks.Documents("wave", "WV")

    def plan(
        self,
        *,
        site=None,
        route="serpentine",
        max_orders=None,
        max_units=None,
        max_weight=None,
        due_by=None,
    ):
        """Gather a site's reserved stock into a wave; return its number, or None if idle.

        Args:
            route: ``serpentine``, ``return`` or ``nearest``.
            max_orders: The most orders in the wave.
            max_units: The most base units in the wave.
            max_weight: The most weight in the wave.
            due_by: Take only orders that are due on or before this date.
        """
        house = self._house
        place = house.layout.site(site)
        checks.choice(route, routes.METHODS, "route")
        _, horizon = checks.period(None, due_by)
        waiting = [
            held
            for held in house.reservations.waiting(place)
            if _ready(held.order) and held.order.due <= horizon
        ]
        orders, taken = _fill(
            _by_order(waiting),
            checks.optional(checks.positive, max_orders, "max_orders"),
            checks.optional(checks.positive, max_units, "max_units"),
            checks.optional(units.grams, max_weight),
        )
        if not orders:
            return None
        stops, distance = _walk(routes.floor_of(house.layout.bins_of(place)), taken, route)
        wave = self._waves.file(Wave(orders, stops, distance))
        for held in taken:
            held.wave = wave
        return wave.number

    def _open_tasks(self, wave):
        pending = self._house.reservations.of_wave(wave)
        pending.sort(key=lambda held: held.order.urgency)
        tasks = {}
        for task, position in enumerate(wave.stops, start=1):
            here = [held for held in pending if held.position is position]
            if here:
                tasks[task] = here
        return tasks

    def tasks(self, number):
        """List ``(task, bin, sku, lot, units)`` for what is still to pick, in walking order."""
        rows = []
        for task, reservations in self._open_tasks(self._waves.get(number)).items():
            position = reservations[0].position
            rows.append(
                (task, position.bin.code, position.item.sku, position.lot_code, total(reservations))
            )
        return rows

    def pick(self, number, task, found=None):
        """Confirm a task, and return the units that each order got.

        Args:
            found: The units that were there, if fewer than asked; the rest are written off.
        """
        wave = self._waves.get(number)
        reservations = self._task(wave, task)
        position = reservations[0].position
        wanted = total(reservations)
        count = wanted if found is None else position.item.count(found, 0)
        if count > wanted:
            raise InvalidInput(f"task {task} is for only {wanted} units")
        shares = self._hand_out(reservations, count, wave.number)
        if count < wanted:
            self._house.store.take(position, wanted - count, "short", wave.number)
            self._house.costing.write_off("shrinkage", position.item, wanted - count)
        wave.picked += count
        wave.short += wanted - count
        return shares

    def _task(self, wave, task):
        if not 1 <= task <= len(wave.stops):
            raise NotFound(f"{wave.number} has no task {task}")
        tasks = self._open_tasks(wave)
        if task not in tasks:
            raise WrongState(f"task {task} has nothing left to pick")
        return tasks[task]

    def _hand_out(self, reservations, count, reference):
        shares = {}
        for held in reservations:
            taken = min(held.quantity, count)
            count -= taken
            self._house.reservations.drop([held])
            if taken:
                goods = self._house.store.take(held.position, taken, "pick", reference)
                held.line.staged.append((held.position.bin, goods))
                shares[held.order.number] = shares.get(held.order.number, 0) + taken
        return shares

    def pick_order(self, order):
        """Pick, without a wave, what waits for an order in its own site."""
        waiting = self._house.reservations.waiting(order.site)
        reservations = [held for held in waiting if held.order is order]
        self._hand_out(reservations, total(reservations), order.number)

    def complete(self, number):
        """Confirm all remaining tasks in full, and return the units picked by this call."""
        wave = self._waves.get(number)
        before = wave.picked
        for task in self._open_tasks(wave):
            self.pick(number, task)
        return wave.picked - before

    def cancel(self, number):
        """Give up the remaining tasks; their stock stays reserved for a later wave."""
        wave = self._waves.get(number)
        pending = self._house.reservations.of_wave(wave)
        if not pending:
            raise WrongState(f"{wave.number} has nothing left to pick")
        for held in pending:
            held.wave = None
        wave.cancelled = True

    def _status(self, wave):
        if wave.cancelled:
            return "cancelled"
        if not self._open_tasks(wave):
            return "done"
        return "picking" if wave.picked or wave.short else "planned"

    def info(self, number):
        """Describe a wave."""
        wave = self._waves.get(number)
        return {
            "status": self._status(wave),
            "orders": [order.number for order in wave.orders],
            "distance": wave.distance,
            "picked": wave.picked,
            "short": wave.short,
        }
