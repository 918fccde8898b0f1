import pytest
from http_router import (
    MethodNotAllowed,
    NotAcceptable,
    NotFound,
    Router,
    negotiate,
    parse_accept,
    quote,
    unquote,
)

HTML, JSON = "text/html", "application/json"


def site():
    router = Router()
    router.add("file", "/posts/<path:rest>")
    router.add("title", "/posts/<title>")
    router.add("slug", "/posts/<slug:slug>")
    router.add("post", "/posts/<int:id>", produces=[HTML, JSON])
    router.add("new", "/posts/new", ["post"])
    router.add("home", "/")
    return router


def test_most_specific_route_wins():
    router = site()
    assert router.match("GET", "/posts/0") == ("post", {"id": 0}, HTML)
    assert router.match("GET", "/posts/a-1") == ("slug", {"slug": "a-1"}, None)
    assert router.match("GET", "/posts/a--1")[0] == "title"
    assert router.match("GET", "/posts/\u0663")[0] == "title"


def test_leftmost_literal_then_first_added_wins():
    router = Router()
    for name, pattern in (("late", "/<x>/b"), ("early", "/a/<x>"), ("twin", "/a/<y>")):
        router.add(name, pattern)
    assert router.match("GET", "/a/b")[0] == "early"


def test_rest_of_the_path_is_one_value():
    assert site().match("GET", "/posts/a/b%20c/d")[:2] == ("file", {"rest": "a/b c/d"})


def test_query_and_spare_slashes_are_ignored():
    assert site().match("GET", "//posts/a%2Fb/?x=/1")[:2] == ("title", {"title": "a/b"})
    assert site().match("GET", "/?page=2") == ("home", {}, None)


def test_unknown_paths_are_not_found():
    for url in ("/posts", "/other/1"):
        with pytest.raises(NotFound):
            site().match("GET", url)


def test_method_narrows_the_choice():
    router = site()
    assert [router.match(method, "/posts/new")[0] for method in ("Post", "HEAD")] == ["new", "slug"]
    assert router.allowed("/posts/new") == ["GET", "HEAD", "POST"]
    with pytest.raises(MethodNotAllowed):
        router.match("POST", "/")


def test_bad_routes_are_refused():
    router = site()
    for route in (("home", "/x"), ("a", "/<uuid:x>"), ("a", "/<x>/<int:x>"), ("a", "/<path:x>/y")):
        with pytest.raises(ValueError):
            router.add(*route)


def test_half_a_bracket_is_a_literal():
    router = Router()
    router.add("odd", "/<a/b>")
    assert router.url_for("odd") == "/%3Ca/b%3E"


def test_links_are_quoted():
    router = site()
    assert router.url_for("home") == "/"
    assert router.url_for("post", id=0) == "/posts/0"
    assert router.url_for("title", title="a/b") == "/posts/a%2Fb"
    assert router.url_for("file", rest="a b/c") == "/posts/a%20b/c"


def test_spare_values_become_the_query():
    url = site().url_for("post", id=7, tag=["x y", "z"], skip=None, at=0)
    assert url == "/posts/7?at=0&tag=x%20y&tag=z"


def test_links_need_fitting_values():
    router = site()
    for name, values in (("title", {}), ("title", {"title": ""}), ("post", {"id": -1})):
        with pytest.raises(ValueError):
            router.url_for(name, **values)
    with pytest.raises(KeyError):
        router.url_for("nowhere")


def test_escapes_are_utf8():
    assert quote("a-~\u00e9\n") == "a-~%C3%A9%0A"
    assert unquote("%c3%A9%2%zz") == "\u00e9%2%zz"


def test_malformed_accept_entries_are_dropped():
    header = "Text/HTML;level=0; q=0.5, a/b, junk, c/d;q=2, e/f;q=x, g/h;q=0, i/j;q=1, k/l;q=-1"
    assert parse_accept(header) == [(HTML, 0.5), ("a/b", 1.0), ("g/h", 0.0), ("i/j", 1.0)]


def test_specific_range_overrides_a_wildcard():
    assert negotiate("*/*;q=0.2, text/*, text/html;q=0.1", [HTML, JSON]) == JSON
    assert negotiate("*/*;q=0.2, text/*", [JSON, "Text/CSV"]) == "Text/CSV"
    assert negotiate("text/html;q=0", [HTML, JSON]) is None
    assert negotiate(" ", [JSON, HTML]) == JSON


def test_client_must_accept_what_the_route_produces():
    assert site().match("GET", "/posts/1", "application/*")[2] == JSON
    with pytest.raises(NotAcceptable):
        site().match("GET", "/posts/1", "image/png")
