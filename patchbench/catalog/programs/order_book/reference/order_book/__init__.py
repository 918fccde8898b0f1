"""A limit order book with price-time priority."""

from .exchange import Exchange

__all__ = ["Exchange"]
