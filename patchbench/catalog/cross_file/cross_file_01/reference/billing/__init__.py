"""Invoices with coupons and sales tax."""

from billing.invoice import Invoice
from billing.money import allocate, format_cents, percent_of
from billing.receipt import receipt
from billing.tax import TaxTable

__all__ = ["Invoice", "TaxTable", "allocate", "format_cents", "percent_of", "receipt"]
