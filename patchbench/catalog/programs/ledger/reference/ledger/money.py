"""Reading, writing and splitting amounts of cents."""


class LedgerError(ValueError):
    """A request breaks a rule of the books."""


def parse_amount(text):
    """Return the cents in text such as "-1,234.5", which has at most two decimals."""
    cleaned = text.strip().replace(",", "")
    sign = -1 if cleaned.startswith("-") else 1
    whole, point, fraction = cleaned.removeprefix("-").partition(".")
    if not whole.isdecimal():
        raise LedgerError(f"not an amount: {text!r}")
    if point and (not fraction.isdecimal() or len(fraction) > 2):
        raise LedgerError(f"expected one or two decimals: {text!r}")
    return sign * (int(whole) * 100 + int(fraction.ljust(2, "0")))


def format_amount(cents):
    """Write cents as "1,234.50", in parentheses when negative."""
    whole, fraction = divmod(abs(cents), 100)
    text = f"{whole:,}.{fraction:02d}"
    return f"({text})" if cents < 0 else text


def allocate(cents, weights):
    """Split cents by weight; leftovers go to the largest remainders, earliest first."""
    total = sum(weights)
    if total <= 0 or min(weights) < 0:
        raise LedgerError("weights must be non-negative with a positive sum")
    if cents < 0:
        return [-share for share in allocate(-cents, weights)]
    shares = [cents * weight // total for weight in weights]
    order = sorted(range(len(weights)), key=lambda index: -(cents * weights[index] % total))
    for index in order[: cents - sum(shares)]:
        shares[index] += 1
    return shares
