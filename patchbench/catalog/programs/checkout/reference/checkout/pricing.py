"""Puts a cart, promotions and charges together."""

from .cart import total_payable


def quote(cart, taxes, shipping, promotions=()):
    """Return lines, subtotal, discount, shipping, taxes and total; ValueError if empty."""
    lines = cart.lines()
    if not lines:
        raise ValueError("the cart is empty")
    for promotion in promotions:
        promotion.apply(lines)
    subtotal = cart.subtotal()
    goods = total_payable(lines)
    delivery = shipping.cost(cart.weight(), goods)
    due = taxes.assess(lines, delivery)
    return {
        "lines": {line.product.sku: line.payable for line in lines},
        "subtotal": subtotal,
        "discount": subtotal - goods,
        "shipping": delivery,
        "taxes": due,
        "total": goods + delivery + sum(due.values()),
    }
