from buggy_code import sum_range


def probe_first_hundred():
    return sum_range(1, 100)


def probe_one_number_and_none():
    return [sum_range(7, 7), sum_range(7, 6), sum_range(9, 2)]


def probe_negative_numbers():
    return sum_range(-6, -2)


def probe_across_zero():
    return sum_range(-3, 8)
