from datetime import date

import pytest

from sql_database import Database, DataError, ParseError


def test_invoice_arithmetic_follows_precedence():
    db = Database()
    assert db.execute("SELECT 2 + 3 * 4, (2 + 3) * 4, 10 - 3 - 2, 1 + 2 || 'x'").one() == (
        14,
        20,
        5,
        "3x",
    )
    assert db.execute("SELECT -(2 + 1), - -4, .5 + 2e1, NULL + 1, 'a' || NULL").one() == (
        -3,
        4,
        20.5,
        None,
        None,
    )


def test_splitting_a_debt_rounds_toward_zero():
    db = Database()
    assert db.execute("SELECT 7 / 2, -7 / 2, 7 / -2, -7 / -2, 7 / 2.0, 1.0 / 4").one() == (
        3,
        -3,
        -3,
        3,
        3.5,
        0.25,
    )
    assert db.execute("SELECT 7 % 3, -7 % 3, 7 % -3, -5.5 % 2").one() == (1, -1, 1, -1.5)
    with pytest.raises(DataError):
        db.execute("SELECT 1 / 0")


def test_totals_cannot_leave_the_number_range():
    db = Database()
    assert db.scalar("SELECT 9223372036854775806 + 1") == 2**63 - 1
    assert db.scalar("SELECT -9223372036854775808") == -(2**63)
    with pytest.raises(DataError):
        db.execute("SELECT 9223372036854775807 + 1")
    with pytest.raises(DataError):
        db.execute("SELECT 1e308 * 10")


def test_due_dates_move_by_days():
    db = Database()
    assert db.scalar("SELECT DATE '2024-02-28' + 2") == date(2024, 3, 1)
    assert db.scalar("SELECT 1 + DATE '2024-12-31'") == date(2025, 1, 1)
    assert db.scalar("SELECT DATE '2024-03-01' - 1") == date(2024, 2, 29)
    assert db.scalar("SELECT DATE '2024-03-01' - DATE '2024-02-01'") == 29


def test_nonsense_arithmetic_is_refused():
    db = Database()
    with pytest.raises(DataError):
        db.execute("SELECT '1' + 1")
    with pytest.raises(DataError):
        db.execute("SELECT TRUE + 1")
    with pytest.raises(DataError):
        db.execute("SELECT DATE '9999-12-31' + 1")


def test_unknown_answers_spread_through_logic():
    db = Database()
    assert db.execute("SELECT NULL AND TRUE, NULL AND FALSE, TRUE AND TRUE").one() == (
        None,
        False,
        True,
    )
    assert db.execute("SELECT NULL OR TRUE, NULL OR FALSE, FALSE OR FALSE, NOT NULL").one() == (
        True,
        None,
        False,
        None,
    )
    assert db.execute("SELECT TRUE OR FALSE AND FALSE, NOT 1 = 2, NOT NOT TRUE").one() == (
        True,
        True,
        True,
    )


def test_a_guard_protects_a_division():
    db = Database()
    assert db.execute("SELECT FALSE AND 1 / 0 = 1, TRUE OR 1 / 0 = 1").one() == (False, True)
    assert db.execute(
        "SELECT coalesce(NULL, 0, 1 / 0), CASE WHEN TRUE THEN 1 ELSE 1 / 0 END"
    ).one() == (0, 1)
    with pytest.raises(DataError):
        db.execute("SELECT 1 AND TRUE")


def test_comparisons_at_the_boundary():
    db = Database()
    assert db.execute("SELECT 2 < 2, 2 <= 2, 2 > 2, 2 >= 2.0, 2 != 2, 2 <> 3").one() == (
        False,
        True,
        False,
        True,
        False,
        True,
    )
    assert db.execute("SELECT 'B' < 'a', FALSE < TRUE, NULL = NULL, 1 = NULL").one() == (
        True,
        True,
        None,
        None,
    )


def test_only_dates_compare_with_text():
    db = Database()
    assert db.execute(
        "SELECT DATE '2024-01-02' > '2024-01-01', '2024-01-02' < DATE '2024-01-01'"
    ).one() == (True, False)
    with pytest.raises(DataError):
        db.execute("SELECT 1 = '1'")
    with pytest.raises(DataError):
        db.execute("SELECT TRUE = 1")


def test_missing_values_are_found_with_is():
    db = Database()
    assert db.execute("SELECT NULL IS NULL, 0 IS NULL, 0 IS NOT NULL").one() == (True, False, True)
    assert db.execute("SELECT NULL IS TRUE, NULL IS NOT FALSE, 1 < 2 IS TRUE").one() == (
        False,
        True,
        True,
    )
    assert db.execute("SELECT 1 IS DISTINCT FROM NULL, 1 IS NOT DISTINCT FROM 1.0").one() == (
        True,
        True,
    )


def test_a_null_in_a_list_makes_absence_unknown():
    db = Database()
    assert db.execute("SELECT 2 IN (1, 2), 3 IN (1, 2), 3 NOT IN (1, 2)").one() == (
        True,
        False,
        True,
    )
    assert db.execute("SELECT 1 IN (NULL, 1), 3 NOT IN (1, NULL)").one() == (True, None)


def test_an_age_band_includes_both_ends():
    db = Database()
    assert db.execute("SELECT 1 BETWEEN 1 AND 3, 3 BETWEEN 1 AND 3, 4 BETWEEN 1 AND 3").one() == (
        True,
        True,
        False,
    )
    assert db.execute("SELECT 0 NOT BETWEEN 1 AND NULL, 2 BETWEEN 1 AND NULL").one() == (True, None)


def test_name_search_with_wildcards():
    db = Database()
    assert db.execute("SELECT 'pen' LIKE 'p_n', 'pens' LIKE 'p_n', 'pen' LIKE '%pen%'").one() == (
        True,
        False,
        True,
    )
    assert db.execute("SELECT 'Pen' LIKE 'p%', 'Pen' ILIKE 'p%', 'ab' NOT LIKE 'a.'").one() == (
        False,
        True,
        True,
    )
    assert db.query("SELECT ? LIKE 'a_b', 'a' LIKE NULL", ["a\nb"]) == [(True, None)]
    with pytest.raises(DataError):
        db.execute("SELECT 1 LIKE '1'")


def test_searching_for_a_percent_sign():
    db = Database()
    assert db.execute("SELECT '5%' LIKE '5!%' ESCAPE '!', '55' LIKE '5!%' ESCAPE '!'").one() == (
        True,
        False,
    )
    with pytest.raises(DataError):
        db.execute("SELECT 'a' LIKE 'a!' ESCAPE '!'")
    with pytest.raises(ParseError):
        db.execute("SELECT 'a' LIKE 'a' ESCAPE '!!'")


def test_grades_are_picked_by_case():
    db = Database()
    assert (
        db.scalar("SELECT CASE WHEN NULL THEN 'a' WHEN 2 > 1 THEN 'b' WHEN TRUE THEN 'c' END")
        == "b"
    )
    assert db.scalar("SELECT CASE 3 WHEN 1 THEN 'a' ELSE 'z' END") == "z"
    assert db.scalar("SELECT CASE NULL WHEN NULL THEN 'a' END") is None


def test_casting_to_numbers_rounds_halves_away():
    db = Database()
    assert db.execute("SELECT CAST(2.5 AS INT), CAST(-2.5 AS INT), CAST(' 1.4 ' AS INT)").one() == (
        3,
        -3,
        1,
    )
    assert db.execute(
        "SELECT CAST(TRUE AS INT), typeof(CAST(2 AS REAL)), CAST(NULL AS INT)"
    ).one() == (1, "real", None)
    with pytest.raises(DataError):
        db.execute("SELECT CAST('12x' AS INT)")


def test_casting_to_text_and_flags():
    db = Database()
    assert db.execute(
        "SELECT CAST(FALSE AS TEXT), CAST(12345 AS VARCHAR(3)), CAST(1.0 AS VARCHAR)"
    ).one() == ("false", "123", "1.0")
    assert db.execute("SELECT CAST(-1 AS BOOL), CAST(0 AS BOOL), CAST(' No' AS BOOL)").one() == (
        True,
        False,
        False,
    )
    with pytest.raises(DataError):
        db.execute("SELECT CAST('maybe' AS BOOL)")


def test_only_real_calendar_dates_are_read():
    db = Database()
    assert db.scalar("SELECT CAST(' 2024-02-29 ' AS DATE)") == date(2024, 2, 29)
    with pytest.raises(DataError):
        db.execute("SELECT DATE '2023-02-29'")
    with pytest.raises(DataError):
        db.execute("SELECT CAST('2024-2-9' AS DATE)")


def test_comments_and_quotes_are_understood():
    db = Database()
    assert db.scalar("select /* a\nb */ 'it''s' -- note\n;") == "it's"
    assert db.execute('SELECT 1 AS Up, 2 "A""b", 1  +  2').columns == ["up", 'A"b', "1  +  2"]


def test_a_typo_is_located_by_line_and_column():
    db = Database()
    with pytest.raises(ParseError) as caught:
        db.execute("SELECT 1,\n  FROM t")
    assert (caught.value.line, caught.value.column) == (2, 3)


def test_an_unclosed_quote_is_located():
    db = Database()
    with pytest.raises(ParseError) as caught:
        db.execute("SELECT 'abc")
    assert (caught.value.line, caught.value.column) == (1, 8)


def test_malformed_statements_are_refused():
    db = Database()
    with pytest.raises(ParseError):
        db.execute("SELECT 1; SELECT 2")
    with pytest.raises(ParseError):
        db.execute("SELECT 1 < 2 < 3")
    with pytest.raises(ParseError):
        db.execute("SELECT * FROM order")
    with pytest.raises(ParseError):
        db.execute("SELECT CAST(1 AS VARCHAR(x))")


def test_the_report_date_is_passed_in():
    db = Database(today=date(2024, 5, 1))
    assert db.scalar("SELECT CURRENT_DATE + 1") == date(2024, 5, 2)
    db.set_today(None)
    with pytest.raises(DataError):
        db.execute("SELECT CURRENT_DATE")
