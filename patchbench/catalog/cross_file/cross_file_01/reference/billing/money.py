"""Arithmetic on amounts in whole cents."""


def percent_of(cents, basis_points):
    """Return a share of an amount, rounding halves up."""
    return (cents * basis_points + 5000) // 10000


def allocate(cents, weights):
    """Split an amount in proportion to the weights."""
    total = sum(weights)
    if total == 0:
        raise ValueError("weights must not add up to zero")
    parts = [cents * weight // total for weight in weights]
    remainders = [cents * weight % total for weight in weights]
    neediest = sorted(range(len(parts)), key=lambda index: -remainders[index])
    for index in neediest[: cents - sum(parts)]:
        parts[index] += 1
    return parts


def format_cents(cents):
    """Return a non-negative amount as text, such as "1,234.50"."""
    whole, fraction = divmod(cents, 100)
    return f"{whole:,}.{fraction:02}"
