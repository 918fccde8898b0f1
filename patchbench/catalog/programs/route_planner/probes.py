from buggy_code import NoRoute, RoadMap


def _region():
    roads = RoadMap()
    roads.add_place("x")
    for start, end, cost in [
        ("p", "s", 9),
        ("p", "r", 3),
        ("p", "q", 2),
        ("q", "r", 1),
        ("r", "s", 4),
        ("q", "t", 12),
        ("s", "t", 2),
    ]:
        roads.add_road(start, end, cost)
    roads.add_road("t", "u", 5, one_way=True)
    return roads


def _try(call, *args):
    try:
        return call(*args)
    except NoRoute:
        return "NoRoute"
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def probe_layout():
    roads = _region()
    roads.add_place("p")
    return [(place, roads.neighbours(place)) for place in roads.places()]


def probe_bad_roads():
    roads = RoadMap()
    bad = [("k", "k", 5), ("k", "m", 0), ("m", "k", -1)]
    return [_try(roads.add_road, *road) for road in bad], roads.places()


def probe_shortest():
    return [_try(_region().shortest, *pair) for pair in ["pu", "tp", "qq", "ut", "px"]]


def probe_ties():
    return [_region().shortest(*pair) for pair in ["pr", "rp"]]


def probe_repricing():
    roads = _region()
    roads.add_road("s", "p", 1, one_way=True)
    roads.add_road("q", "r", 8)
    return [roads.shortest(*pair) for pair in ["sp", "ps", "rq"]]


def probe_avoid():
    return [_try(_region().shortest, "p", "t", list(avoid)) for avoid in ["r", "ps", "qs", "t"]]


def probe_closures():
    roads = _region()
    roads.close("s", "r")
    trace = [roads.shortest("r", "s"), roads.neighbours("s"), _try(roads.path_cost, ["r", "s"])]
    roads.reopen("r", "s")
    roads.reopen("p", "q")
    return trace + [roads.shortest("r", "s")]


def probe_closing_one_way_roads():
    forward, backward = _region(), _region()
    forward.close("t", "u")
    backward.close("u", "t")
    return forward.neighbours("t"), backward.neighbours("t"), _try(forward.close, "p", "t")


def probe_unknown_places():
    roads = _region()
    return [
        _try(roads.shortest, "q", "no"),
        _try(roads.nearest, "q", ["no", "r"]),
        _try(roads.fewest_roads, "q", "no"),
        _try(roads.alternatives, "q", "no", 2),
        _try(roads.path_cost, ["no"]),
        _try(roads.via, ["u", "t", "no"]),
        _try(roads.within, "no", 3),
    ]


def probe_path_costs():
    return [_try(_region().path_cost, list(path)) for path in ["pstqr", "tu", "ut", "x", ""]]


def probe_budgets():
    return [_region().within("s", budget) for budget in (0, 4, 6, 7)]


def probe_nearest():
    return [_try(_region().nearest, "t", list(goals)) for goals in ["pq", "uxr", "tp", "x", ""]]


def probe_fewest_roads():
    return [_try(_region().fewest_roads, *pair) for pair in ["rr", "ps", "pt", "ru", "up", "qs"]]


def probe_via():
    return [_try(_region().via, list(stops)) for stops in ["rtq", "su", "ppq", "tup", "p"]]


def probe_all_alternatives():
    return _region().alternatives("p", "t", 10)


def probe_alternative_limits():
    return [
        _try(_region().alternatives, *ask)
        for ask in [("s", "q", 1), ("r", "p", 2), ("u", "p", 3), ("p", "p", 2), ("p", "q", 0)]
    ]


def probe_tours():
    return [_try(_region().tour, "r", list(stops)) for stops in ["sq", "", "u"]]


def probe_one_way_tour():
    roads = RoadMap()
    for start, end, cost in [("h", "n", 2), ("n", "k", 3), ("k", "h", 4)]:
        roads.add_road(start, end, cost, one_way=True)
    return roads.tour("h", ["k", "n"])
