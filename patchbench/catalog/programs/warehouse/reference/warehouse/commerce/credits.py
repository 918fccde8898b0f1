"""Credit notes for returns and for goodwill."""

from .. import checks, money
from ..errors import InvalidInput, WrongState
from .taxes import Charge


class CreditNote:
    """An amount given back against an invoice."""

    def __init__(self, invoice, day, bands, source):
        self.invoice = invoice
        self.day = day
        self.bands = bands
        self.source = source
        self.net = sum(net for _, net, _ in bands)
        self.total = self.net + sum(tax for _, _, tax in bands)


class Credits:
    """Issues credit notes."""

    def __init__(self, house):
        self._house = house
        self._notes = checks.Documents("credit note", "CN")

    def _invoice_for(self, order, sku):
        house = self._house
        for number in house.shipping.of_order(order):
            shipment = house.shipping.get(number)
            invoice = house.invoices.covering(shipment)
            if invoice is not None and sku in shipment.lines:
                return invoice
        raise WrongState(f"{sku} has not been invoiced on {order}")

    def _file(self, invoice, charges, source):
        house = self._house
        note = CreditNote(invoice, house.date, house.taxes.assess(charges), source)
        self._notes.file(note)
        house.payments.credit(invoice, note.total)
        return note.number

    def for_return(self, number):
        """Credit the refund for a return, and return the note's number."""
        entry = self._house.returns.info(number)
        source = checks.code(number)
        if entry["status"] != "received":
            raise WrongState(f"{source} has not been received")
        if any(note.source == source for note in self._notes):
            raise WrongState(f"{source} has been credited")
        invoice = self._invoice_for(entry["order"], entry["sku"])
        billed = next(charge for charge in invoice.charges if charge.label == entry["sku"])
        charge = Charge(billed.label, entry["quantity"], entry["refund"], billed.points)
        return self._file(invoice, [charge], source)

    def _creditable(self, invoice):
        given = sum(note.net for note in self._notes if note.invoice is invoice)
        return invoice.net - given

    def allow(self, invoice, amount):
        """Take something off an invoice, and return the note's number."""
        record = self._house.invoices.get(invoice)
        amount = checks.positive(money.cents(amount), "amount")
        if amount > self._creditable(record):
            raise InvalidInput(f"that is more than is left of {record.number}")
        parts = money.apportion(amount, [net for _, net, _ in record.bands])
        charges = [
            Charge("allowance", 1, part, points)
            for (points, _, _), part in zip(record.bands, parts, strict=True)
        ]
        return self._file(record, charges, None)

    def rebate(self, customer, tariff, *, since=None, until=None):
        """Work out what a customer has earned by buying in bulk."""
        account = self._house.customers.get(customer)
        first, last = checks.period(since, until)
        turnover = sum(
            self._creditable(invoice)
            for invoice in self._house.invoices.records(account)
            if first <= invoice.day <= last
        )
        return tariff.charge(max(turnover, 0))

    def records(self, customer=None):
        """List the live records of credit notes."""
        return [note for note in self._notes if customer in (None, note.invoice.customer)]

    def info(self, number):
        """Describe a credit note."""
        note = self._notes.get(number)
        return {
            "invoice": note.invoice.number,
            "return": note.source,
            "net": note.net,
            "total": note.total,
        }
