"""Products and the cart that holds them."""

MAX_QUANTITY = 99


class Product:
    """Something for sale, with a price in cents and a weight in grams."""

    def __init__(self, sku, price, grams=0, category="general"):
        if price < 0 or grams < 0:
            raise ValueError("price and weight must not be negative")
        self.sku = sku
        self.price = price
        self.grams = grams
        self.category = category


class Line:
    """A quantity of one product, and what is still payable for it."""

    def __init__(self, product, quantity):
        self.product = product
        self.quantity = quantity
        self.payable = product.price * quantity

    def discount(self, amount):
        """Take amount off what is payable, stopping at zero."""
        self.payable = max(0, self.payable - amount)


def total_payable(lines):
    """Return the sum of what is payable on the lines."""
    return sum(line.payable for line in lines)


class Cart:
    """Quantities of products, in the order they were first added."""

    def __init__(self):
        self._products = {}
        self._quantities = {}

    def add(self, product, quantity=1):
        """Add units of a product; ValueError below 1 or if the line would exceed 99."""
        if quantity < 1:
            raise ValueError("quantity must be at least 1")
        wanted = self.quantity(product.sku) + quantity
        if wanted > MAX_QUANTITY:
            raise ValueError(f"at most {MAX_QUANTITY} of each product")
        self._products[product.sku] = product
        self._quantities[product.sku] = wanted

    def remove(self, sku, quantity=None):
        """Take out some units, or all; KeyError if absent, ValueError for a bad quantity."""
        held = self._quantities[sku]
        if quantity is None:
            quantity = held
        if not 1 <= quantity <= held:
            raise ValueError(f"cannot remove {quantity} of {held}")
        if quantity == held:
            del self._quantities[sku]
        else:
            self._quantities[sku] = held - quantity

    def quantity(self, sku):
        """Return how many units of sku are in the cart."""
        return self._quantities.get(sku, 0)

    def lines(self):
        """Return fresh, undiscounted lines."""
        return [Line(self._products[sku], count) for sku, count in self._quantities.items()]

    def subtotal(self):
        """Return the list price of everything in the cart."""
        return total_payable(self.lines())

    def weight(self):
        """Return the weight of everything in the cart, in grams."""
        return sum(line.product.grams * line.quantity for line in self.lines())
