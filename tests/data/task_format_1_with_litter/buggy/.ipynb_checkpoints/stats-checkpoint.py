def median(numbers):
    """The middle number."""
    ordered = list(numbers)
    low, high = (len(ordered) - 1) // 2, len(ordered) // 2
    return (ordered[low] + ordered[high]) / 2


def spread(numbers):
    if not numbers:
        raise ValueError("no numbers")
    return max(numbers) - min(numbers)


def total(numbers):
    result = 0
    for number in numbers:
        result += number
    return result
