from webroute.app import App
from webroute.percent import quote, unquote
from webroute.router import Router
from webroute.target import parse_target


def wiki_router():
    router = Router()
    router.add("new", "/wiki/new")
    router.add("page", "/wiki/<title>")
    router.add("revision", "/wiki/<title>/at/<rev>")
    return router


def probe_one_layer_of_encoding():
    return [quote("%41+~ü"), unquote("%2541"), unquote("%c3%bc%2f"), unquote("%zz+%4")]


def probe_encoded_slashes_stay_in_their_segment():
    return [parse_target("/x%2Fy/z"), parse_target("/%2f/end%2F?q=1")]


def probe_segments_are_decoded_once():
    return parse_target("/caf%C3%A9/c++/%2520")


def probe_queries():
    return parse_target("/?a=1&b=x%3Dy+z&a=%252B")


def probe_first_fitting_route_wins():
    paths = (["wiki", "new"], ["wiki", "old"], ["wiki"], ["wiki", "old", "at", "3"])
    return [wiki_router().match(segments) for segments in paths]


def probe_parameters_are_taken_as_given():
    return wiki_router().match(["wiki", "%41/%42", "at", "%20"])


def probe_links():
    return wiki_router().url_for("revision", title="TCP/IP?", rev="5%")


def probe_links_bring_values_unchanged():
    app = App()
    app.route("pair", "/<left>/and/<right>", lambda params, query: params)
    pairs = (("AC/DC", "x"), ("%2F", "1+1"), ("/", "%%30"), ("why?", "日本"))
    return [app.handle(app.url_for("pair", left=left, right=right)) for left, right in pairs]
