"""Money that customers pay, and the invoices that it settles."""

from .. import checks, money
from ..errors import InvalidInput, WrongState


class Payment:
    """One sum received."""

    def __init__(self, customer, day, amount):
        self.customer = customer
        self.day = day
        self.amount = amount
        self.applied = []
        self.bounced = None

    @property
    def discount(self):
        """What paying early has earned."""
        return sum(discount for _, _, discount in self.applied)

    @property
    def spare(self):
        """What no invoice needed."""
        return self.amount - sum(paid for _, paid, _ in self.applied)


class Payments:
    """Receives payments and keeps each customer's unused credit."""

    def __init__(self, house):
        self._house = house
        self._payments = checks.Documents("payment", "PY")
        self._credit = {}

    def on_account(self, customer):
        """Return a customer's unused credit."""
        return self._credit.get(self._house.customers.get(customer), 0)

    def _keep(self, customer, amount):
        self._credit[customer] = self._credit.get(customer, 0) + amount

    def credit(self, invoice, amount):
        """Set a credit against an invoice."""
        used = min(amount, invoice.balance)
        invoice.settled += used
        self._keep(invoice.customer, amount - used)

    def _open_invoices(self, customer):
        invoices = [entry for entry in self._house.invoices.records(customer) if entry.balance]
        return sorted(invoices, key=lambda invoice: invoice.unpaid()[0][0])

    def _targets(self, customer, number):
        if number is None:
            return self._open_invoices(customer)
        invoice = self._house.invoices.get(number)
        if invoice.customer is not customer:
            raise InvalidInput(f"{invoice.number} is another customer's")
        if invoice.balance == 0:
            raise WrongState(f"{invoice.number} is paid")
        return [invoice]

    def _settle(self, payment, invoice):
        discount = invoice.customer.terms.discount(invoice.balance, invoice.day, payment.day)
        if payment.spare < invoice.balance - discount:
            discount = 0
        paid = min(payment.spare, invoice.balance - discount)
        invoice.settled += paid + discount
        payment.applied.append((invoice, paid, discount))

    def receive(self, customer, amount, invoice=None):
        """Book a payment and return its number."""
        account = self._house.customers.get(customer)
        amount = checks.positive(money.cents(amount), "amount")
        payment = Payment(account, self._house.date, amount)
        for target in self._targets(account, invoice):
            if payment.spare:
                self._settle(payment, target)
        self._keep(account, payment.spare)
        return self._payments.file(payment).number

    def use_credit(self, customer):
        """Settle invoices from a customer's unused credit."""
        account = self._house.customers.get(customer)
        used = {}
        for invoice in self._open_invoices(account):
            amount = min(self.on_account(customer), invoice.balance)
            if amount:
                invoice.settled += amount
                self._keep(account, -amount)
                used[invoice.number] = amount
        return used

    def bounce(self, number):
        """Undo a payment that the bank has refused."""
        payment = self._payments.get(number)
        if payment.bounced is not None:
            raise WrongState(f"{payment.number} has bounced already")
        if payment.spare > self.on_account(payment.customer.code):
            raise WrongState(f"the rest of {payment.number} has been used")
        for invoice, paid, discount in payment.applied:
            invoice.settled -= paid + discount
        self._keep(payment.customer, -payment.spare)
        payment.bounced = self._house.date

    def records(self, customer):
        """List the live records of a customer's payments."""
        return [payment for payment in self._payments if payment.customer is customer]

    def info(self, number):
        """Describe a payment."""
        payment = self._payments.get(number)
        return {
            "applied": {invoice.number: paid for invoice, paid, _ in payment.applied},
            "discount": payment.discount,
            "spare": payment.spare,
            "bounced": payment.bounced is not None,
        }
