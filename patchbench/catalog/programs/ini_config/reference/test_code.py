import pytest
from buggy_code import Config, InterpolationError, ParseError


def load(text):
    config = Config()
    config.read(text)
    return config


def error_line(text):
    with pytest.raises(ParseError) as caught:
        load(text)
    return caught.value.line


def test_first_separator_splits_key_from_value():
    config = load("[ db ]\nurl = pg://h\nquery: a=b\nempty=\nn=5")
    assert [config.get("db", key) for key in ("url", "query", "empty", "n")] == [
        "pg://h",
        "a=b",
        "",
        "5",
    ]


def test_keys_ignore_case_but_sections_do_not():
    config = load("[db]\nHost = a")
    assert config.get("db", "HOST") == "a"
    assert config.keys("db") == ["host"]
    assert config.has("DB", "host") is False


def test_comments_are_dropped():
    config = load("# top\n[a] ; note\n\n  ; indented\nx = 1 # one\ny = a#b;c")
    assert (config.get("a", "x"), config.get("a", "y")) == ("1", "a#b;c")


def test_indented_lines_continue_a_value():
    assert load("[a]\nx = one\n  two  \n\n\tthree\ny = 2").get("a", "x") == "one\ntwo\nthree"
    assert error_line("[a]\nx = 1\n[b]\n  stray") == 4


def test_syntax_errors_name_their_line():
    assert error_line("x = 1") == 1
    assert error_line("\n[open") == 2
    assert error_line("[ ]") == 1
    assert error_line("[a]\nword") == 2
    assert error_line("[a]\n= 1") == 2
    assert error_line("[a]\nx = 1\n[b]\n[a]\nX = 2") == 5


def test_later_files_override_earlier_ones():
    config = load("[b]\nx = 1\ny = 2")
    config.read("[a]\n[b]\nx = 3")
    assert (config.get("b", "x"), config.get("b", "y")) == ("3", "2")
    assert config.sections() == ["b", "a"]


def test_broken_file_changes_nothing():
    config = load("[a]\nx = 1")
    with pytest.raises(ParseError):
        config.read("[a]\nx = 2\noops")
    assert config.get("a", "x") == "1"


def test_sections_inherit_defaults():
    config = load("[DEFAULT]\nport = 80\nhost = h\n[web]\nport = 81\nroot = /")
    assert (config.get("web", "port"), config.get("web", "host")) == ("81", "h")
    assert config.keys("web") == ["host", "port", "root"]
    assert not config.has("mail", "host")


def test_missing_keys_use_the_fallback_or_raise():
    config = load("[a]\nx = 1")
    assert config.get("a", "y", None) is None
    assert config.get_int("b", "x", "n/a") == "n/a"
    assert config.get("a", "x", "other") == "1"
    with pytest.raises(KeyError):
        config.get("a", "y")


def test_references_expand_recursively():
    config = load("[a]\nroot = /srv\nlog = ${ROOT}/log\nboth = <${log}:${log}> $$5")
    assert config.get("a", "Both") == "</srv/log:/srv/log> $5"


def test_references_resolve_in_the_right_section():
    config = load("[DEFAULT]\nid = ${name}!\n[a]\nname = A\npeer = ${b:id}\n[b]\nname = B")
    assert (config.get("a", "id"), config.get("a", "peer")) == ("A!", "B!")


def test_bad_references_are_refused():
    config = load("[a]\nk = 1\np = ${q}\nq = ${p}\nr = ${nope}\ns = ${k\nt = $(k}")
    for key in "prst":
        with pytest.raises(InterpolationError):
            config.get("a", key, "fallback")


def test_numbers_are_converted():
    config = load("[n]\na = 010\nb = 0X1f\nc = 2.5\nd = 25%")
    assert (config.get_int("n", "a"), config.get_int("n", "b")) == (10, 31)
    assert (config.get_float("n", "c"), config.get_float("n", "d")) == (2.5, 0.25)
    with pytest.raises(ValueError):
        config.get_int("n", "c")


def test_switches_are_converted():
    config = Config()
    for word in ["Yes", "true", "ON", 1, "no", "False", "off", 0]:
        config.set("s", "Flag", word)
        assert config.get_bool("s", "flag") is (word in ["Yes", "true", "ON", 1])
    with pytest.raises(ValueError):
        load("[s]\nflag = maybe").get_bool("s", "flag")


def test_lists_split_at_commas_and_lines():
    assert load("[a]\nx = p, q,,\n  r\n  s t").get_list("a", "x") == ["p", "q", "r", "s t"]


def test_removing_a_key_uncovers_the_default():
    config = load("[DEFAULT]\nx = 0\n[a]\nx = 1")
    assert config.remove("a", "X") is True
    assert config.get("a", "x") == "0"
    assert config.remove("a", "x") is False
    assert config.remove("b", "x") is False


def test_settings_are_written_back_unexpanded():
    config = load("[b]\nz: ${y}\ny = 1\n more\n[a]")
    assert config.dumps() == "[b]\nz = ${y}\ny = 1\n    more\n\n[a]\n"
    config.set("DEFAULT", "k", 2)
    assert config.dumps().startswith("[DEFAULT]\nk = 2\n\n[b]\n")
