"""Billing customers for goods and services."""

from .. import checks, money
from ..errors import WrongState
from .taxes import Charge
from .terms import unpaid_parts


class Invoice:
    """A demand for payment."""

    def __init__(self, customer, day, charges, bands):
        self.customer = customer
        self.day = day
        self.charges = charges
        self.bands = bands
        self.net = sum(charge.net for charge in charges)
        self.total = self.net + sum(tax for _, _, tax in bands)
        self.instalments = customer.terms.instalments(self.total, day)
        self.settled = 0

    @property
    def balance(self):
        """What is still to be paid."""
        return self.total - self.settled

    def unpaid(self):
        """List the instalments that are still to be paid."""
        return unpaid_parts(self.instalments, self.settled)

    def status(self, today):
        """Sum up the invoice in one word."""
        if self.balance == 0:
            return "paid"
        if self.unpaid()[0][0] < today:
            return "overdue"
        return "partial" if self.settled else "open"


class Invoices:
    """Issues invoices."""

    def __init__(self, house):
        self._house = house
        self._invoices = checks.Documents("invoice", "IN")
        self._billed = {}
        self._markup = 0
        self._free_from = None

    def set_freight(self, *, markup=0, free_from=None):
        """Set how freight is passed on to customers."""
        threshold = checks.optional(money.cents, free_from, "free_from")
        self._markup, self._free_from = checks.whole(markup, "markup"), threshold

    def _freight(self, shipment):
        if self._free_from is not None and shipment.revenue >= self._free_from:
            return 0
        return shipment.freight + money.percent(shipment.freight, self._markup)

    def _charges(self, customer, shipment):
        house = self._house
        charges = []
        for item, count, net in shipped_lines(house, shipment):
            points = house.taxes.points(customer, item, shipment.day)
            charges.append(Charge(item.sku, count, net, points))
        freight = self._freight(shipment)
        if freight:
            points = house.taxes.points(customer, None, shipment.day)
            charges.append(Charge("freight", 1, freight, points))
        return charges

    def raise_for(self, customer, charges):
        """File an invoice for some charges."""
        house = self._house
        return self._invoices.file(
            Invoice(customer, house.date, charges, house.taxes.assess(charges))
        )

    def _bill(self, customer, shipments):
        charges = [charge for entry in shipments for charge in self._charges(customer, entry)]
        invoice = self.raise_for(customer, charges)
        for shipment in shipments:
            self._billed[shipment] = invoice
        return invoice.number

    def issue(self, shipment):
        """Invoice one shipment and return the invoice's number."""
        record = self._house.shipping.get(shipment)
        if record in self._billed:
            raise WrongState(f"{record.number} has been invoiced")
        return self._bill(self._house.customers.require_owner(record.order), [record])

    def unbilled(self, customer):
        """List the records of a customer's shipments that await an invoice."""
        return [
            shipment
            for shipment in self._house.shipping.records()
            if shipment.order in customer.orders and shipment not in self._billed
        ]

    def run(self, customer=None):
        """Invoice all that has shipped, and list the invoices."""
        numbers = []
        for account in self._house.customers.select(customer):
            shipments = self.unbilled(account)
            if shipments:
                numbers.append(self._bill(account, shipments))
        return numbers

    def covering(self, shipment):
        """Return the record of a shipment's invoice, or None."""
        return self._billed.get(shipment)

    def get(self, number):
        """Return the live record of an invoice."""
        return self._invoices.get(number)

    def records(self, customer=None):
        """List the live records of invoices."""
        return [invoice for invoice in self._invoices if customer in (None, invoice.customer)]

    def info(self, number):
        """Describe an invoice."""
        invoice = self.get(number)
        return {
            "customer": invoice.customer.code,
            "lines": [(charge.label, charge.quantity, charge.net) for charge in invoice.charges],
            "tax": invoice.total - invoice.net,
            "total": invoice.total,
            "due": checks.iso(invoice.instalments[0][0]),
            "balance": invoice.balance,
            "status": invoice.status(self._house.date),
        }


def shipped_lines(house, shipment):
    """List the items of a shipment with their units and worth."""
    earlier = [
        other
        for other in house.shipping.records()
        if other.order is shipment.order and other.sequence < shipment.sequence
    ]
    rows = []
    for sku, count in shipment.lines.items():
        line = shipment.order.lines[sku]
        before = sum(other.lines.get(sku, 0) for other in earlier)
        rows.append((line.item, count, line.worth(before, count)))
    return rows
