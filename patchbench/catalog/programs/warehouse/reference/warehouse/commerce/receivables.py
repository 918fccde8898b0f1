"""What customers owe, and chasing it."""

from .. import checks
from ..calendars import days_between
from ..common.periods import Span
from ..common.stats import Bands
from ..common.tariffs import basis_points
from .terms import late_interest

_REMINDER_DAYS = (7, 21, 45)


def _unshipped(order):
    return sum(line.worth(line.shipped, line.outstanding) for line in order.lines.values())


def _payment_entries(payment):
    entries = [(payment.day, payment.number, -payment.amount)]
    if payment.discount:
        entries.append((payment.day, "discount", -payment.discount))
    if payment.bounced is not None:
        entries.append((payment.bounced, "bounced", payment.amount + payment.discount))
    return entries


class Receivables:
    """Answers questions about debts and sends reminders."""

    def __init__(self, house):
        self._house = house
        self._levels = {}

    def balance(self, customer):
        """Return what a customer owes."""
        house = self._house
        invoices = house.invoices.records(house.customers.get(customer))
        return sum(invoice.balance for invoice in invoices) - house.payments.on_account(customer)

    def exposure(self, customer):
        """Return what a customer owes or is going to."""
        account = self._house.customers.get(customer)
        unbilled = sum(shipment.revenue for shipment in self._house.invoices.unbilled(account))
        return self.balance(customer) + unbilled + sum(map(_unshipped, account.orders))

    def headroom(self, customer):
        """Return the credit that a customer has left, or None."""
        limit = self._house.customers.get(customer).limit
        return None if limit is None else limit - self.exposure(customer)

    def _lateness(self, invoice):
        return [(days_between(due, self._house.date), part) for due, part in invoice.unpaid()]

    def _debts(self, customer):
        account = checks.optional(self._house.customers.get, customer)
        invoices = self._house.invoices.records(account)
        return [debt for invoice in invoices for debt in self._lateness(invoice)]

    def ageing(self, customer=None, *, limits=(30, 60)):
        """Total unpaid amounts by how late they are."""
        debts = self._debts(customer)
        late = Bands(limits, 1).totals((days, part) for days, part in debts if days > 0)
        return {"current": sum(part for days, part in debts if days <= 0), **late}

    def interest(self, customer, rate, *, grace=0):
        """Return the interest that a customer's late debts have run up."""
        basis_points(rate)
        checks.whole(grace, "grace")
        debts = self._debts(customer)
        return sum(late_interest(part, rate, days) for days, part in debts if days > grace)

    def _next_level(self, invoice):
        level = self._levels.get(invoice, 0)
        if invoice.balance == 0 or level == len(_REMINDER_DAYS):
            return None
        days, _ = self._lateness(invoice)[0]
        return level + 1 if days >= _REMINDER_DAYS[level] else None

    def remind(self):
        """Send the reminders that are due, and list them."""
        rows = []
        for invoice in self._house.invoices.records():
            level = self._next_level(invoice)
            if level is None:
                continue
            self._levels[invoice] = level
            rows.append((invoice.number, level, invoice.balance))
            if level == len(_REMINDER_DAYS) and not invoice.customer.stopped:
                self._house.customers.stop(invoice.customer.code)
        return rows

    def _entries(self, account):
        house = self._house
        entries = [(doc.day, doc.number, doc.total) for doc in house.invoices.records(account)]
        entries += [(doc.day, doc.number, -doc.total) for doc in house.credits.records(account)]
        for payment in house.payments.records(account):
            entries.extend(_payment_entries(payment))
        return sorted(entries, key=lambda entry: entry[0])

    def statement(self, customer, *, since=None, until=None):
        """List the movements on an account with a running balance."""
        span = Span(since, until)
        rows = []
        balance = 0
        for day, label, amount in self._entries(self._house.customers.get(customer)):
            balance += amount
            if span.covers(day):
                rows.append((checks.iso(day), label, amount, balance))
        return rows
