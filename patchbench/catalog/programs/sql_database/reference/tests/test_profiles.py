from sql_database import Database, histogram, outliers, profile_column, suggest_type, top_values


def view(rows):
    return Database.restore(f"CREATE VIEW v (a) AS VALUES {rows}")


def test_numbers_are_profiled():
    profile = profile_column(view("(1), (1), (7.0), (NULL)"), "v", "a")
    assert profile == dict(type="real", nulls=1, distinct=2, min=1, max=7.0, mean=3.0, median=1.0)


def test_blank_text_is_counted():
    profile = profile_column(view("(' '), ('abc')"), "v", "a")
    assert (profile["shortest"], profile["longest"], profile["blank"]) == (1, 3, 1)


def test_dates_have_a_span():
    db = view("(DATE '2024-02-28'), (DATE '2024-03-01')")
    assert profile_column(db, "v", "a")["days"] == 3


def test_mixed_values_have_no_range():
    assert profile_column(view("(1), ('x')"), "v", "a") == {
        "type": "mixed",
        "nulls": 0,
        "distinct": 2,
    }


def test_frequent_values_come_first():
    assert top_values(view("(3), (2), (3), (1), (NULL)"), "v", "a", 2) == [(3, 2), (1, 1)]


def test_greatest_value_is_in_the_last_bin():
    assert histogram(view("(0), (2), (4)"), "v", "a", 2) == [(0.0, 2.0, 1), (2.0, 4.0, 2)]
    assert histogram(view("(3), (3)"), "v", "a") == [(3.0, 3.0, 2)]


def test_far_values_stand_out():
    assert outliers(view("(9), (2), (3), (4), (-1)"), "v", "a") == [9]
    assert outliers(view("(NULL)"), "v", "a") == []


def test_imported_text_gets_a_type():
    assert suggest_type(view("('1'), ('2.5')"), "v", "a") == "REAL"
    assert suggest_type(view("('1'), ('no')"), "v", "a") == "BOOLEAN"
    assert suggest_type(view("(NULL)"), "v", "a") is None
