from buggy_code import Loan, affordable, interest, payment


def attempt(call, *args):
    try:
        return call(*args)
    except ValueError:
        return "ValueError"


def probe_interest():
    return [interest(balance, 6) for balance in (0, 99, 100, 500, 899, 1_234_567)]


def probe_decimal_rates():
    return [attempt(interest, 987_654, rate) for rate in ("3.875", "0.5", "7", 0, "-0.1")]


def probe_payments():
    return [payment(*terms) for terms in ((2_500_000, "4.9", 60), (5_050, 24, 2), (1, 9, 1))]


def probe_zero_rate():
    return payment(90, 0, 9), payment(91, "0.0", 9), Loan(50, 0, 4).schedule()


def probe_affordable():
    return [affordable(*terms) for terms in ((45_000, "5.5", 48), (2_601, 24, 2), (1, 0, 7))]


def probe_bad_terms():
    cases = ((0, 3, 6), (-5, 3, 6), (70, "-2", 6), (70, 3, 0), (70, 3, -1))
    return [attempt(call, *terms) for call in (payment, affordable) for terms in cases]


def probe_bad_loans():
    def build(*terms):
        Loan(*terms)
        return "accepted"

    cases = ((0, 3, 6), (9, -3, 6), (9, 3, 0), (9, 3, 6, 6), (9, 3, 6, -1), (1, 3, 6, 5))
    return [attempt(build, *terms) for terms in cases]


def probe_plain_schedule():
    return Loan(750_000, "8.4", 5).schedule()


def probe_final_month():
    return [Loan(principal, 120, 4).schedule()[-1] for principal in (25, 28, 38, 57)]


def probe_interest_only():
    loan = Loan(60_000, 9, 5, 3)
    loan.prepay(2, 8_000)
    return loan.schedule()


def probe_prepayments():
    loan = Loan(80_000, 6, 8)
    for month, amount in ((1, 1), (3, 9_000), (3, 16_000)):
        loan.prepay(month, amount)
    return loan.schedule(), loan.totals(), loan.balance_after(8)


def probe_recasting():
    loan = Loan(80_000, 6, 5)
    loan.prepay(2, 20_000, True)
    return loan.schedule()


def probe_rate_changes():
    loan = Loan(90_000, 3, 6, 1)
    for month, rate in ((1, 4), (4, 1), (4, "18.5")):
        loan.change_rate(month, rate)
    return loan.schedule()


def probe_bad_events():
    loan = Loan(9_000, 3, 3)
    answers = [attempt(loan.prepay, *args) for args in ((0, 5), (4, 5), (2, 0))]
    answers += [attempt(loan.change_rate, *args) for args in ((0, 5), (4, 5), (2, -1))]
    return answers, loan.totals()


def probe_balances():
    loan = Loan(44_000, 7, 4)
    return [attempt(loan.balance_after, month) for month in range(-1, 6)]


def probe_years():
    return Loan(500_000, "6.5", 26).yearly()


def probe_crossover():
    level = Loan(5_000, 24, 3, 1)
    level.prepay(1, 100)
    return Loan(70_000, 96, 14).crossover(), level.crossover(), Loan(40, 1500, 1).crossover()
