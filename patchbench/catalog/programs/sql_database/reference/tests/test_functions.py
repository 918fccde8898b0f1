from datetime import date

import pytest

from sql_database import BindError, Database, DataError, SchemaError


def test_prices_round_as_written():
    db = Database()
    assert db.execute("SELECT round(2.675, 2), round(-0.5), round(1250, -2), round(2.4)").one() == (
        2.68,
        -1.0,
        1300,
        2.0,
    )
    assert db.execute("SELECT typeof(round(7)), round(1.5, 18), round(NULL)").one() == (
        "integer",
        1.5,
        None,
    )
    with pytest.raises(DataError):
        db.execute("SELECT round(1.5, 19)")


def test_whole_boxes_and_signs():
    db = Database()
    assert db.execute("SELECT floor(-1.5), ceil(1.2), abs(-3), typeof(ceil(1.2))").one() == (
        -2,
        2,
        3,
        "integer",
    )
    assert db.execute("SELECT sign(-0.5), sign(0), sign(0.5)").one() == (-1, 0, 1)
    with pytest.raises(DataError):
        db.execute("SELECT floor(1e30)")


def test_growth_rates_need_real_answers():
    db = Database()
    assert db.execute("SELECT power(2, 3), sqrt(9), sqrt(0)").one() == (8.0, 3.0, 0.0)
    with pytest.raises(DataError):
        db.execute("SELECT sqrt(-0.5)")
    with pytest.raises(DataError):
        db.execute("SELECT power(-8, 0.5)")


def test_scores_are_kept_within_limits():
    db = Database()
    assert db.execute(
        "SELECT clamp(0, 1, 5), clamp(3, 1, 5), clamp(9, 1, 5), clamp(9, 2, 2)"
    ).one() == (1, 3, 5, 2)
    with pytest.raises(DataError):
        db.execute("SELECT clamp(1, 5, 4)")


def test_readings_fall_into_histogram_buckets():
    db = Database()
    assert db.execute(
        "SELECT bucket(column1, 10, 20, 2) FROM (VALUES (9), (10), (14.9), (15), (20)) v"
    ).column() == [0, 1, 1, 2, 3]
    assert db.scalar("SELECT bucket(3, 0, 5, 1)") == 1
    with pytest.raises(DataError):
        db.execute("SELECT bucket(1, 5, 5, 2)")
    with pytest.raises(DataError):
        db.execute("SELECT bucket(1, 0, 5, 0)")


def test_best_offer_ignores_missing_ones():
    db = Database()
    assert db.execute("SELECT greatest(1, NULL, 3, 2), least(NULL, 4, 2), least(NULL)").one() == (
        3,
        2,
        None,
    )
    assert db.execute("SELECT typeof(greatest(1, 1.0)), typeof(NULL)").one() == ("integer", "null")
    assert db.execute(
        "SELECT nullif(0, 0), nullif(1, 0), nullif(1, NULL), coalesce(NULL)"
    ).one() == (None, 1, 1, None)


def test_wrong_argument_counts_are_caught():
    db = Database()
    with pytest.raises(BindError):
        db.execute("SELECT substr('a')")
    with pytest.raises(BindError):
        db.execute("SELECT upper('a', 'b')")
    with pytest.raises(BindError):
        db.execute("SELECT coalesce()")
    with pytest.raises(BindError):
        db.execute("SELECT nothing(1)")


def test_wrong_argument_types_are_caught():
    db = Database()
    with pytest.raises(DataError):
        db.execute("SELECT upper(1)")
    with pytest.raises(DataError):
        db.execute("SELECT abs(TRUE)")
    with pytest.raises(DataError):
        db.execute("SELECT substr('abc', 1.0)")
    with pytest.raises(BindError):
        db.execute("SELECT upper(DISTINCT 'a')")


def test_address_parts_are_joined_without_gaps():
    db = Database()
    assert db.scalar("SELECT concat('a', NULL, 1, TRUE)") == "a1true"
    assert db.execute("SELECT concat_ws('-', 'a', NULL, '', 2), concat_ws(NULL, 'a')").one() == (
        "a--2",
        None,
    )


def test_form_input_is_trimmed():
    db = Database()
    assert db.execute("SELECT trim(' a '), ltrim(' a '), rtrim(' a ')").one() == ("a", "a ", " a")
    assert db.execute(
        "SELECT trim('xyaxy', 'yx'), ltrim('00100', '0'), rtrim('00100', '0')"
    ).one() == ("a", "100", "001")


def test_codes_are_cut_by_position():
    db = Database()
    assert db.execute(
        "SELECT substr('abcde', 2), substr('abcde', 1, 3), substr('abcde', 2, 0)"
    ).one() == ("bcde", "abc", "")
    assert db.execute("SELECT substr('abcde', -2), substr('abcde', -9, 2)").one() == ("de", "ab")
    with pytest.raises(DataError):
        db.execute("SELECT substr('abc', 0)")
    with pytest.raises(DataError):
        db.execute("SELECT substr('abc', 1, -1)")


def test_words_are_found_and_replaced():
    db = Database()
    assert db.execute(
        "SELECT instr('banana', 'an'), instr('banana', 'x'), length('banana')"
    ).one() == (2, 0, 6)
    assert db.execute("SELECT replace('banana', 'an', 'o'), replace('ab', '', 'x')").one() == (
        "booa",
        "ab",
    )


def test_ticket_numbers_are_padded():
    db = Database()
    assert db.execute(
        "SELECT lpad('7', 4, 'ab'), rpad('7', 4, 'ab'), lpad('7', 2), rpad('7', 2)"
    ).one() == ("aba7", "7aba", " 7", "7 ")
    assert db.execute("SELECT lpad('abc', 2), rpad('abc', 2), lpad('abc', 0)").one() == (
        "ab",
        "ab",
        "",
    )
    with pytest.raises(DataError):
        db.execute("SELECT lpad('a', -1)")
    with pytest.raises(DataError):
        db.execute("SELECT rpad('a', 3, '')")


def test_a_path_is_split_into_parts():
    db = Database()
    assert db.execute(
        "SELECT split_part('a/b/c', '/', n) FROM (VALUES (1), (3), (4), (-1), (-3)) v (n)"
    ).column() == ["a", "c", "", "c", "a"]
    with pytest.raises(DataError):
        db.execute("SELECT split_part('a', '/', 0)")
    with pytest.raises(DataError):
        db.execute("SELECT split_part('a', '', 1)")


def test_names_are_capitalised():
    db = Database()
    assert db.scalar("SELECT initcap('mARY-ann 2nd')") == "Mary-Ann 2nd"
    assert db.execute("SELECT upper('aB'), lower('aB')").one() == ("AB", "ab")


def test_amounts_are_formatted_for_a_statement():
    db = Database()
    assert db.execute(
        "SELECT format_number(-1234.5, 2), format_number(1200), format_number(-5, 1)"
    ).one() == ("-1,234.50", "1,200", "-5.0")
    assert db.execute("SELECT format_number(-0.004, 2), format_number(2.5)").one() == ("0.00", "3")
    with pytest.raises(DataError):
        db.execute("SELECT format_number(1, -1)")


def test_month_ends_respect_leap_years():
    db = Database()
    assert db.execute("SELECT last_day('2024-02-03'), last_day('1900-02-03')").one() == (
        date(2024, 2, 29),
        date(1900, 2, 28),
    )
    assert db.execute("SELECT make_date(2000, 2, -1), make_date(2023, 11, -2)").one() == (
        date(2000, 2, 29),
        date(2023, 11, 29),
    )
    assert db.scalar("SELECT make_date(2023, 7, 1)") == date(2023, 7, 1)
    with pytest.raises(DataError):
        db.execute("SELECT make_date(2023, 7, 0)")


def test_a_date_is_taken_apart():
    db = Database()
    db.execute(
        "CREATE TABLE p AS VALUES ('YEAR'), ('quarter'), ('month'), ('week'), ('day'), ('weekday')"
    )
    assert db.execute("SELECT date_part(column1, '2024-03-10') FROM p").column() == [
        2024,
        1,
        3,
        10,
        10,
        7,
    ]
    assert db.execute(
        "SELECT date_part('yearday', '2024-03-10'), date_part('quarter', '2024-04-01')"
    ).one() == (70, 2)
    with pytest.raises(DataError):
        db.execute("SELECT date_part('hour', '2024-03-10')")


def test_reporting_periods_start_on_their_first_day():
    db = Database()
    db.execute("CREATE TABLE p AS VALUES ('day'), ('week'), ('Month'), ('quarter'), ('year')")
    assert db.execute(
        "SELECT format_date(date_trunc(column1, '2024-06-13'), 'MMDD') FROM p"
    ).column() == ["0613", "0610", "0601", "0401", "0101"]
    with pytest.raises(DataError):
        db.execute("SELECT date_trunc('decade', '2024-06-13')")


def test_renewal_stops_at_the_end_of_a_short_month():
    db = Database()
    assert db.scalar("SELECT date_add('month', 1, '2023-01-31')") == date(2023, 2, 28)
    assert db.scalar("SELECT date_add('quarter', -1, '2024-03-31')") == date(2023, 12, 31)
    assert db.scalar("SELECT date_add('year', 1, '2024-02-29')") == date(2025, 2, 28)
    assert db.scalar("SELECT date_add('week', 2, '2024-01-01')") == date(2024, 1, 15)


def test_age_counts_only_complete_units():
    db = Database()
    assert db.scalar("SELECT date_diff('year', '2000-06-15', '2024-06-14')") == 23
    assert db.scalar("SELECT date_diff('year', '2000-06-15', '2024-06-15')") == 24
    assert db.scalar("SELECT date_diff('month', '2024-03-30', '2024-01-31')") == -1
    assert db.scalar("SELECT date_diff('week', '2024-01-14', '2024-01-01')") == -1


def test_letters_show_a_readable_date():
    db = Database()
    assert db.scalar("SELECT format_date('2005-03-07', 'DY DD MON YYYY')") == "Mon 07 Mar 2005"
    assert db.scalar("SELECT format_date('2005-12-25', 'MM/YY')") == "12/05"


def test_an_application_adds_its_own_function():
    db = Database()
    db.create_function("Minus", 2, lambda a, b: a - b)
    db.create_function("blank", 1, lambda a: a is None, strict=False)
    assert db.execute("SELECT minus(5, 2), minus(NULL, 2), blank(NULL)").one() == (3, None, True)
    with pytest.raises(BindError):
        db.execute("SELECT minus(1)")


def test_own_functions_cannot_clash_or_return_objects():
    db = Database()
    db.create_function("bad", 0, list)
    with pytest.raises(DataError):
        db.execute("SELECT bad()")
    with pytest.raises(SchemaError):
        db.create_function("SUM", 1, abs)
    with pytest.raises(SchemaError):
        db.create_function("bad", 1, abs)
