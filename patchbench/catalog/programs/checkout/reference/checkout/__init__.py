"""Prices a shopping cart: promotions, shipping and tax."""

from .cart import Cart, Product
from .charges import Shipping, TaxTable
from .money import allocate
from .pricing import quote
from .promotions import MultiBuy, PercentOff, Voucher

__all__ = [
    "Cart",
    "MultiBuy",
    "PercentOff",
    "Product",
    "Shipping",
    "TaxTable",
    "Voucher",
    "allocate",
    "quote",
]
