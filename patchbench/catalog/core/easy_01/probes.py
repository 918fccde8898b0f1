from buggy_code import apply_discount


def probe_ten_percent():
    return float(apply_discount(250, 10))


def probe_full_discount():
    return float(apply_discount(42.5, 100))


def probe_fractional_percent():
    return float(apply_discount(64, 12.5))


def probe_rounding():
    return [apply_discount(9.99, 33), apply_discount(7.77, 60)]


def probe_half_price():
    return apply_discount(8.5, 50)


def probe_negative_percent():
    return apply_discount(20, -1)


def probe_just_over_100_percent():
    return apply_discount(20, 100.5)


def probe_slightly_negative_price():
    return apply_discount(-0.01, 40)
