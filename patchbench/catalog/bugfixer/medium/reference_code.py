def max_subarray_sum(numbers):
    """Return the largest sum of a non-empty run of consecutive items."""
    if not numbers:
        raise ValueError("numbers must not be empty")
    best = current = numbers[0]
    for number in numbers[1:]:
        if current < 0:
            current = number
        else:
            current += number
        best = max(best, current)
    return best
