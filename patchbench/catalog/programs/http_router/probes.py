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


def attempt(call, *args, **values):
    try:
        return call(*args, **values)
    except MethodNotAllowed:
        return "MethodNotAllowed"
    except NotAcceptable:
        return "NotAcceptable"
    except NotFound:
        return "NotFound"
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def shop():
    router = Router()
    router.add("search", "/items/<text>")
    router.add("item", "/items/<int:number>", ["get", "PUT"], ["text/csv", "image/png"])
    router.add("group", "/items/<slug:group>")
    router.add("clear", "/items/all/", ["DELETE"])
    router.add("asset", "/v/<int:version>/<path:file>")
    router.add("index", "/")
    return router


def visit(*urls):
    router = shop()
    return [attempt(router.match, "GET", url) for url in urls]


def probe_converters():
    return visit(
        "/items/007", "/items/0", "/items/red-9", "/items/red-", "/items/Red", "/items/\u0665"
    )


def probe_path_converter():
    return visit("/v/2/app.js", "/v/2/css/a%2Bb/x.css", "/v/2", "/v/two/app.js")


def probe_url_cleaning():
    return visit("/items//12/?a=b/c", "/%69tems/x%2fy", "?q", "/items/1/2", "/goods/1")


def probe_specificity():
    router = Router()
    for number, pattern in enumerate(
        ("/<path:p>", "/<a>/<int:b>", "/<slug:a>/<b>", "/<slug:c>/<d>", "/k/<b>")
    ):
        router.add(f"r{number}", pattern)
    return [router.match("GET", url) for url in ("/k/1", "/j/1", "/J/1", "/J/x")]


def probe_methods():
    router = shop()
    return [attempt(router.match, method, "/items/all") for method in ("delete", "head", "PUT")]


def probe_allowed():
    router = shop()
    router.add("hook", "/hook", ["post"])
    return [router.allowed(url) for url in ("/items/3", "/items/all?x", "/hook", "/none")]


def probe_bad_routes():
    def add(name, pattern):
        router = shop()
        router.add(name, pattern)
        return router.allowed("/<p/q>"), router.allowed("/p/q>"), router.allowed("/<p/q")

    patterns = ("/<float:n>", "/<n>/k/<n>", "/<path:n>/<m>", "/<p/q>")
    return attempt(add, "item", "/k"), [attempt(add, "fresh", pattern) for pattern in patterns]


def probe_links():
    router = shop()
    return [
        router.url_for("index"),
        router.url_for("clear"),
        router.url_for("search", text="50%/off"),
        router.url_for("asset", version=0, file="img/a&b.png"),
    ]


def probe_queries():
    router = shop()
    return router.url_for(
        "group", z=[2, 1], group="toys", **{"a b": "c=d", "m": ""}
    ), router.url_for("index", gone=None)


def probe_bad_links():
    router = shop()
    cases = [
        ("lost", {}),
        ("search", {"q": 1}),
        ("search", {"text": ""}),
        ("item", {"number": "x"}),
        ("group", {"group": "A"}),
    ]
    return [attempt(router.url_for, name, **values) for name, values in cases]


def probe_quoting():
    return [quote(text) for text in ("Az09_.", "\u00fc\u20ac", "\t+ /")]


def probe_unquoting():
    return [unquote(text) for text in ("%E2%82%ac5", "100%", "%4g+%41", "%2541")]


def probe_accept_parsing():
    headers = (
        "Image/* ; v=0.1 ; Q=0.25,x/y",
        "x/y;q=1.5,x/z;q=,plain,*/*;q=0",
        "x/y;q=-0.5,x/z;q=1.0",
        "",
    )
    return [parse_accept(header) for header in headers]


def probe_negotiation():
    offers = ["image/png", "Image/GIF", "text/csv"]
    headers = (
        "",
        "  ",
        "image/*;q=0.4,image/png;q=0.3,*/*;q=0.1",
        "*/*,image/*;q=0",
        "audio/*",
        "text/csv,image/gif",
        "text/csv;q=0,text/csv",
    )
    return [negotiate(header, offers) for header in headers]


def probe_negotiated_routes():
    router = shop()
    cases = (("/items/4", "image/*"), ("/items/4", "audio/ogg"), ("/", "audio/ogg"))
    return [attempt(router.match, "GET", url, accept) for url, accept in cases]
