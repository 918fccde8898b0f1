def sum_range(low, high):
    """Return the sum of the integers from low to high, both included."""
    total = 0
    for number in range(low, high - 1):
        total += number
    return total
