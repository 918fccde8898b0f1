from buggy_code import parse_row


def test_simple_row():
    assert parse_row("a,b,c") == ["a", "b", "c"]


def test_single_field():
    assert parse_row("hello") == ["hello"]


def test_numbers_stay_strings():
    assert parse_row("1,2.5,-3") == ["1", "2.5", "-3"]


def test_whitespace_is_stripped():
    assert parse_row(" a , b ,c ") == ["a", "b", "c"]


def test_inner_spaces_are_kept():
    assert parse_row("New York,Los Angeles") == ["New York", "Los Angeles"]


def test_empty_middle_field():
    assert parse_row("a,,c") == ["a", "", "c"]


def test_empty_first_field():
    assert parse_row(",b") == ["", "b"]


def test_empty_last_field():
    assert parse_row("a,b,") == ["a", "b", ""]


def test_quoted_field():
    assert parse_row('a,"b",c') == ["a", "b", "c"]


def test_every_field_quoted():
    assert parse_row('"x","y"') == ["x", "y"]


def test_row_with_quoted_comma():
    assert parse_row('a,"b,c",d') == ["a", "b,c", "d"]


def test_row_with_multiple_quoted_commas():
    assert parse_row('"a,b","c,d,e",f') == ["a,b", "c,d,e", "f"]
