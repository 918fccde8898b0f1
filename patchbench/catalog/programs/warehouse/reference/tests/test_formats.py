import pytest

from warehouse import (
    Duplicate,
    InvalidInput,
    RecordLayout,
    add_check,
    decode_elements,
    encode_elements,
    format_commodity,
    is_valid,
    read_delimited,
    render_label,
    sscc,
    write_delimited,
)


def test_commodity_code_is_dotted():
    assert format_commodity("6912 0025") == "6912.00.25"
    with pytest.raises(InvalidInput):
        format_commodity("6912")


def test_file_needs_columns_and_a_separator():
    with pytest.raises(InvalidInput):
        write_delimited([])
    with pytest.raises(InvalidInput):
        read_delimited("a", separator="ab")
    with pytest.raises(InvalidInput):
        read_delimited(" ")


def test_bad_layout_is_refused():
    with pytest.raises(InvalidInput):
        RecordLayout("a:Q1")
    with pytest.raises(Duplicate):
        RecordLayout("a:D a:D")
    with pytest.raises(InvalidInput):
        RecordLayout("a:N2").parse("123")


def test_card_and_book_numbers_get_checks():
    assert add_check("7992 7398 71", "luhn") == "79927398713"
    assert add_check("0-8044-2957", "mod11") == "080442957X"
    with pytest.raises(InvalidInput):
        add_check("12a")


def test_freight_numbers_are_verified():
    assert is_valid("CSQU 305438 3", "container") is True
    assert is_valid("473124829", "postal") is True
    assert add_check("794", "mod97") == "79444"
    assert is_valid("x") is False


def test_pallet_code_has_18_digits():
    assert sscc("0614141", 123456789, 1) == "106141411234567897"
    with pytest.raises(InvalidInput):
        sscc("12345", 1)


def test_raw_barcode_reads_back():
    fields = {"grams": 1500, "lot": "L1", "count": 2}
    assert encode_elements(fields, readable=False) == "310300150010L1\x1d372"
    assert decode_elements("310300150010L1\x1d372") == fields


def test_damaged_barcode_is_refused():
    with pytest.raises(Duplicate):
        decode_elements("(10)A(10)B")
    with pytest.raises(InvalidInput):
        decode_elements("(99)A")
    with pytest.raises(InvalidInput):
        decode_elements("172501")


def test_label_wraps_words():
    assert render_label(["a b cdefg"], 4) == "+----+\n|a b |\n|cdef|\n|g   |\n+----+"


def test_quoted_cells_read_back():
    records = [{"a": 'x,"y"\nz', "b": " p"}]
    assert read_delimited(write_delimited(records)) == records


def test_untidy_file_is_read():
    assert read_delimited("Unit Cost;b\r\n\r\n 1,5 \r\n") == [{"unit_cost": "1,5", "b": ""}]
    with pytest.raises(InvalidInput):
        read_delimited('a\n"x')
    with pytest.raises(InvalidInput):
        read_delimited("a\n1,2")
    with pytest.raises(Duplicate):
        read_delimited("a,A")


def test_fixed_line_reads_back():
    layout = RecordLayout("s:A3 n:N3 f:F", "X")
    assert layout.format({"s": "long", "n": -5}) == "Xlon-05 "
    assert layout.parse("Xa  012y") == {"s": "a", "n": 12, "f": True}
    with pytest.raises(InvalidInput):
        layout.parse("Ya")
