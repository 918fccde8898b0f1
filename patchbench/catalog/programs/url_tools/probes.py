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


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except UrlError:
        return "UrlError"


PAGE = "https://bot@docs.example:8443/guide/v2/intro.html?lang=en#start"


def parts(text):
    url = parse(text)
    return url.scheme, url.userinfo, url.host, url.port, url.path, url.query, url.fragment


def probe_full_addresses():
    return parts("\tFTP://a@B:c@Files.Example:2121/Pub/x.txt?k=v/w?#s#?\n"), parts(PAGE)


def probe_partial_addresses():
    return [parts(text) for text in ("", "notes", "?#", "//@box:", "file:///srv/a", "urn:isbn:12")]


def probe_scheme_detection():
    return [parts(text) for text in ("Web+app.v-2:go", "docs/a:b", "./9:30", "x:", "/9p:x")]


def probe_reassembly():
    return [str(parse(text)) for text in (PAGE, "//@box:0/?#", "../up", "tel:123", "file:///a")]


def probe_ports():
    return [attempt(parts, "http://box:" + port) for port in ("0", "65535", "65536", "-1", "8o")]


def probe_bracketed_hosts():
    return [
        attempt(parts, "//" + host) for host in ("[FE80::2]:90/a", "u@[::2]", "[::2", "[::2]x9")
    ]


def probe_quoting():
    return quote("Z_9.~ ü€\t%?"), quote("k=v&w", "="), quote("")


def probe_unquoting():
    return [unquote(text) for text in ("%E2%82%ac5", "a+b%20", "50%", "%x2%2x%a", "ü%2541")]


def probe_reading_queries():
    return [parse_query(text) for text in ("&q=red+fox&on&&q=%26=%2b", "", "%6B+1=")]


def probe_writing_queries():
    return build_query([("full name", "Zoë B"), ("a=b", "c+d&")]), build_query([])


def probe_changing_parameters():
    return [
        with_param("//box/?t=1&u=x+y&t=2#end", "t", "a b"),
        with_param(PAGE, "lang", None),
        with_param("find", "q", ""),
        with_param(PAGE, "other", None),
    ]


def probe_dot_segments():
    paths = ["/x/./y/../../z", "/../../x/", "/x/y/.", "x/y/..", "/x//../y", "/..", "", "/.x/y.."]
    return [remove_dots(path) for path in paths]


def probe_normal_forms():
    urls = [
        "HTTPS://Box:443#a",
        "ftp://box:21/a/./b?",
        "http://box:443/x/%2E./y?z",
        "#only",
        "http://box:80",
    ]
    return [normalize(url) for url in urls]


def probe_normal_escapes():
    return normalize("http://box/%61b%c3%a9d%5f%q?x=%2d1%2f%"), normalize("/%0a%7E")


def probe_joining_paths():
    links = ["next.html", "./", "../v1/?a", "../../../x", "/root#r"]
    return [join(PAGE, link) for link in links], join("ftp://box", "a/b"), join("app:a", "b")


def probe_joining_without_paths():
    return [join(PAGE, link) for link in ("", "#usage", "?lang=fr", "?")]


def probe_joining_elsewhere():
    return join(PAGE, "//cdn.example/a/./b"), join(PAGE, "tel:5"), attempt(join, "//box/a", "b")


def probe_origins():
    others = ["HTTP://me@Box:80/x", "http://box:0", "https://box:80", "http://crate", "/x"]
    return (
        [same_origin("http://box", other) for other in others],
        same_origin("https://box:443", "https://box"),
        same_origin("tel:1", "tel:1"),
    )
