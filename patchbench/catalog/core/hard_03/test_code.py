import pytest

from buggy_code import decode, encode


def test_scalars_are_encoded():
    assert encode([None, True, False, 12, -0.5]) == "[null,true,false,12,-0.5]"


def test_whitespace_between_tokens_is_skipped():
    assert decode(' { "a" : [ 1 , 2.5 ] } ') == {"a": [1, 2.5]}


def test_quotes_and_newlines_are_escaped():
    assert encode('say "hi"\n') == r'"say \"hi\"\n"'


def test_windows_path_is_valid_json():
    assert encode(r"C:\data") == r'"C:\\data"'


def test_colour_code_is_valid_json():
    assert encode("\x1b[0m") == r'"\u001b[0m"'


def test_nested_value_round_trips():
    value = {"name": "Ada", "tags": ["x", "y"], "extra": {"ok": True, "none": None}}
    assert decode(encode(value)) == value


def test_regular_expression_round_trips():
    assert decode(encode(r"\d+\s")) == r"\d+\s"


def test_record_separator_round_trips():
    assert decode(encode("a\x1eb")) == "a\x1eb"


def test_path_that_looks_like_an_escape_round_trips():
    assert decode(encode(r"C:\new")) == r"C:\new"


def test_unsupported_value_is_refused():
    with pytest.raises(TypeError):
        encode({1, 2})


def test_trailing_text_is_refused():
    with pytest.raises(ValueError):
        decode("[1] 2")
