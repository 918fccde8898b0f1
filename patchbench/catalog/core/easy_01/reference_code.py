"""Discounts for the checkout."""


def apply_discount(price, percent):
    """Return the price to pay after a percentage discount, rounded to cents."""
    if price < 0:
        raise ValueError("price must not be negative")
    if not 0 <= percent <= 100:
        raise ValueError("percent must be between 0 and 100")
    return round(price * (100 - percent) / 100, 2)
