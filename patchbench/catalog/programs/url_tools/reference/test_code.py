import pytest
from buggy_code import (
    UrlError,
    build_query,
    join,
    normalize,
    parse,
    parse_query,
    quote,
    remove_dots,
    same_origin,
    unquote,
    with_param,
)

BASE = "http://me@a.test:81/b/c/d?q#top"


def test_a_full_address_splits_into_parts():
    url = parse(" HTTP://Jo@x:pw@Site.test:8080/A/b?x=1?#frag? ")
    assert (url.scheme, url.userinfo, url.host, url.port) == ("http", "Jo@x:pw", "site.test", 8080)
    assert (url.path, url.query, url.fragment) == ("/A/b", "x=1?", "frag?")


def test_absent_and_empty_parts_differ():
    url = parse("page")
    assert (url.scheme, url.host, url.path, url.query, url.fragment) == (
        None,
        None,
        "page",
        None,
        None,
    )
    for text in "//@h:0?#", "file:///tmp", "page", "mailto:a@b.test":
        assert str(parse(text)) == text


def test_a_colon_does_not_always_end_a_scheme():
    assert [parse(text).scheme for text in ("svn+ssh:x", "a/b:c", "1a:b", ":x")] == [
        "svn+ssh",
        None,
        None,
        None,
    ]


def test_bracketed_hosts_keep_their_colons():
    url = parse("http://[::A]:65535/")
    assert (url.host, url.port) == ("[::a]", 65535)
    assert parse("//[::1]").port is None
    assert parse("//h:").port is None


def test_bad_authorities_are_rejected():
    for text in "//h:65536", "//h:x", "//[::1", "//[::1]80":
        with pytest.raises(UrlError):
            parse(text)


def test_unsafe_characters_are_escaped():
    assert quote("a-1 /é\n") == "a-1%20%2F%C3%A9%0A"
    assert quote("a b/c", "/") == "a%20b/c"


def test_malformed_escapes_survive_decoding():
    assert unquote("caf%c3%A9s%21") == "cafés!"
    assert unquote("%g1%1g%4%") == "%g1%1g%4%"


def test_form_data_round_trips():
    assert parse_query("a+b=1%2B1&&flag&%63=x=y") == [("a b", "1+1"), ("flag", ""), ("c", "x=y")]
    assert build_query([("a b", "1 + 1"), ("&", "")]) == "a+b=1+%2B+1&%26="


def test_setting_a_parameter_replaces_all_its_values():
    assert with_param("/p?a=1&b=2&a=3#f", "a", "4") == "/p?b=2&a=4#f"
    assert with_param("/p", "a", "") == "/p?a="
    assert with_param("/p?a=1", "a", None) == "/p"


def test_dot_segments_collapse():
    paths = ["/a/b/../c/./d", "/../a", "/a/b/..", "a/.", "/a//b"]
    assert [remove_dots(path) for path in paths] == ["/a/c/d", "/a", "/a/", "a/", "/a//b"]


def test_redundant_parts_are_dropped():
    assert normalize("HTTP://Site.test:80?#top") == "http://site.test/"
    assert normalize("https://h:80/a/%2e%2E/b") == "https://h:80/b"
    assert normalize("?a") == "?a"


def test_escapes_get_one_spelling():
    assert normalize("//h/%7euser%2fx%zz?%41=%3d") == "//h/~user%2Fx%zz?A=%3D"


def test_relative_links_start_from_the_folder():
    assert join(BASE, "e") == "http://me@a.test:81/b/c/e"
    assert join(BASE, "../e?x") == "http://me@a.test:81/b/e?x"
    assert join(BASE, "/e") == "http://me@a.test:81/e"
    assert join("http://h", "e") == "http://h/e"


def test_links_without_a_path_keep_the_page():
    assert join(BASE, "#end") == "http://me@a.test:81/b/c/d?q#end"
    assert join(BASE, "?") == "http://me@a.test:81/b/c/d?"


def test_links_may_leave_the_site():
    assert join(BASE, "//h/x/../y") == "http://h/y"
    assert join(BASE, "mailto:jo") == "mailto:jo"
    with pytest.raises(UrlError):
        join("/b/c", "d")


def test_default_ports_do_not_change_the_origin():
    assert same_origin("https://h/a", "https://u@H:443/b") is True
    assert same_origin("ftp://h:21", "ftp://h") is True
    for other in "http://h:443", "https://g", "https://h:444":
        assert same_origin("https://h", other) is False
    assert same_origin("/a", "/a") is False
