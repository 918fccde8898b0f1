"""Getting bad lots back."""

from .. import checks
from ..common.stats import rate, tally
from ..errors import InvalidInput, NotFound, WrongState
from ..store import total


class Recall:
    """The withdrawal of some lots of one item."""

    def __init__(self, item, lots):
        self.item = item
        self.lots = lots
        self.held = []
        self.recovered = {}
        self.destroyed = 0
        self.open = True


class Recalls:
    """Holds recalled lots, finds who has them and counts them back."""

    def __init__(self, house):
        self._house = house
        self._recalls = checks.Documents("recall", "RC")

    def _lots(self, sku, codes):
        lots = list(dict.fromkeys(self._house.lots.get(sku, code) for code in codes))
        if not lots:
            raise InvalidInput("a recall needs at least one lot")
        for recall in self._recalls:
            if recall.open and any(lot in recall.lots for lot in lots):
                raise WrongState(f"{recall.number} covers one of these lots")
        return lots

    def start(self, sku, lots):
        """Recall some lots and return the recall's number."""
        item = self._house.items.get(sku)
        recall = self._recalls.file(Recall(item, self._lots(sku, lots)))
        for lot in recall.lots:
            if lot.hold is None:
                self._house.lots.hold(sku, lot.code, recall.number)
                recall.held.append(lot)
        return recall.number

    def _open(self, number):
        recall = self._recalls.get(number)
        if not recall.open:
            raise WrongState(f"{recall.number} is closed")
        return recall

    def _out(self, recall):
        out = {}
        for order in self._house.orders.records():
            line = order.lines.get(recall.item.sku)
            if line is not None:
                count = total(goods for goods in line.with_customer if goods.lot in recall.lots)
                if count:
                    out[order] = count - recall.recovered.get(order, 0)
        return {order: count for order, count in out.items() if count > 0}

    def notices(self, number):
        """List who still has recalled goods."""
        rows = []
        for order, count in self._out(self._recalls.get(number)).items():
            customer = self._house.customers.owner(order)
            rows.append((order.number, None if customer is None else customer.code, count))
        return rows

    def recover(self, number, order, quantity, *, replace=False):
        """Note that a customer has given goods up, and return any replacement order."""
        house = self._house
        recall, record = self._open(number), house.orders.get(order)
        out = self._out(recall)
        if record not in out:
            raise NotFound(f"{record.number} has no recalled goods")
        count = checks.whole(recall.item.count(quantity), "quantity", 1, out[record])
        recall.recovered = tally([*recall.recovered.items(), (record, count)])
        return self._replace(record, recall.item, count) if replace else None

    def _replace(self, order, item, count):
        house = self._house
        number = house.orders.create(
            {item.sku: count},
            site=order.site.code,
            priority=1,
            discount=100,
            postcode=order.postcode,
        )
        customer = house.customers.owner(order)
        if customer is not None:
            house.customers.assign(number, customer.code)
        return number

    def _stock(self, recall):
        positions = self._house.store.positions(recall.item)
        return [position for position in positions if position.lot in recall.lots]

    def destroy(self, number):
        """Write off the recalled stock and return its cost."""
        house = self._house
        recall = self._open(number)
        cost = 0
        for position in self._stock(recall):
            if position.free and not position.bin.blocked:
                goods = house.store.take(position, position.free, "remove", recall.number)
                recall.destroyed += goods.quantity
                cost += house.costing.write_off("scrap", recall.item, goods.quantity)
        return cost

    def close(self, number, *, cleared=False):
        """End a recall."""
        recall = self._open(number)
        if cleared:
            for lot in recall.held:
                if lot.hold == recall.number:
                    self._house.lots.release(recall.item.sku, lot.code)
        elif self._stock(recall):
            raise WrongState("recalled goods are still in stock")
        recall.open = False

    def info(self, number):
        """Say how far a recall has come."""
        recall = self._recalls.get(number)
        recovered, out = sum(recall.recovered.values()), sum(self._out(recall).values())
        return {
            "status": "open" if recall.open else "closed",
            "in_stock": total(self._stock(recall)),
            "destroyed": recall.destroyed,
            "out": out,
            "percent": rate(recovered, recovered + out),
        }
