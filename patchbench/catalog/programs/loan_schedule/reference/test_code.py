import pytest
from buggy_code import Loan, affordable, interest, payment


def paid(loan):
    return [row[1] for row in loan.schedule()]


def test_half_a_cent_rounds_up():
    assert [interest(balance, 12) for balance in (249, 250, 300)] == [2, 3, 3]


def test_rates_may_have_decimals():
    assert interest(120_000, "4.25") == 425


def test_instalment_matches_the_annuity_formula():
    assert payment(10_000_000, 6, 360) == 59_956
    assert payment(20_100, 12, 2) == 10_201


def test_free_credit_divides_evenly():
    assert payment(1, 0, 1) == 1
    assert paid(Loan(100, 0, 3)) == [34, 34, 32]


def test_budget_gives_the_largest_loan():
    assert affordable(10_201, 12, 2) == 20_100
    assert affordable(1_000, 12, 1) == 990
    assert affordable(50, 0, 4) == 200


def test_bad_terms_are_refused():
    for call in (payment, affordable, Loan):
        for terms in ((0, 5, 12), (100, -1, 12), (100, 5, 0)):
            with pytest.raises(ValueError):
                call(*terms)
    for interest_only in (-1, 12):
        with pytest.raises(ValueError):
            Loan(100, 5, 12, interest_only)


def test_rows_run_down_to_zero():
    assert Loan(100_000, 12, 3).schedule() == [
        (1, 34_003, 1_000, 33_003, 66_997),
        (2, 34_003, 670, 33_333, 33_664),
        (3, 34_001, 337, 33_664, 0),
    ]


def test_last_month_takes_up_rounding():
    assert Loan(19, 120, 4).schedule()[-1] == (4, 7, 1, 6, 0)


def test_repayment_can_be_deferred():
    assert paid(Loan(20_100, 12, 4, interest_only=2)) == [201, 201, 10_201, 10_201]


def test_extra_payments_add_up_and_end_the_loan_sooner():
    loan = Loan(500, 0, 5)
    loan.prepay(2, 100)
    loan.prepay(2, 50)
    assert paid(loan) == [100, 250, 100, 50]


def test_recast_keeps_the_term():
    loan = Loan(400, 0, 4)
    loan.prepay(1, 150, recast=True)
    assert paid(loan) == [250, 50, 50, 50]


def test_overpayment_is_capped():
    loan = Loan(1_000, 12, 6, 2)
    loan.prepay(1, 5_000)
    assert loan.schedule() == [(1, 1_010, 10, 1_000, 0)]
    assert loan.balance_after(6) == 0


def test_new_rate_lasts_and_changes_the_instalment():
    loan = Loan(30_150, 0, 3)
    loan.change_rate(2, 50)
    loan.change_rate(2, 12)
    assert paid(loan) == [10_050, 10_201, 10_201]


def test_events_must_make_sense():
    loan = Loan(100, 5, 4)
    for call, arguments in (
        (loan.prepay, (0, 1)),
        (loan.prepay, (5, 1)),
        (loan.prepay, (1, 0)),
        (loan.change_rate, (5, 1)),
        (loan.change_rate, (1, "-0.5")),
        (loan.balance_after, (-1,)),
    ):
        with pytest.raises(ValueError):
            call(*arguments)


def test_summaries_agree_with_the_rows():
    loan = Loan(100_000, 12, 3)
    assert [loan.balance_after(month) for month in (0, 2)] == [100_000, 33_664]
    assert loan.totals() == {"months": 3, "paid": 102_007, "interest": 2_007}


def test_years_hold_twelve_months():
    loan = Loan(20_100, 12, 13, 11)
    assert loan.yearly() == [(1, 2_412, 10_000), (2, 101, 10_100)]


def test_repayment_overtakes_interest():
    loan = Loan(1_000, 12, 4, 2)
    loan.prepay(1, 10)
    assert loan.crossover() == 3
    assert Loan(100, 1200, 1).crossover() is None
