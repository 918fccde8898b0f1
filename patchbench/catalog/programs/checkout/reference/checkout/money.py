"""Arithmetic on whole cents."""


def percent_of(amount, percent):
    """Return a percentage of an amount, rounded half up."""
    return (amount * percent + 50) // 100


def allocate(amount, weights):
    """Split amount in proportion; spare cents go to the largest remainders, earliest first."""
    total = sum(weights)
    if total == 0:
        return [0] * len(weights)
    shares = [amount * weight // total for weight in weights]
    remainders = [amount * weight % total for weight in weights]
    order = sorted(range(len(weights)), key=lambda index: -remainders[index])
    for index in order[: amount - sum(shares)]:
        shares[index] += 1
    return shares
