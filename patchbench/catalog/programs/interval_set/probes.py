from buggy_code import IntervalSet, parse


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except ValueError:
        return "ValueError"
    except IndexError:
        return "IndexError"


def booked():
    return IntervalSet([(13, 19), (2, 5), (7, 9), (26, 27)])


def after(method, start, end):
    points = booked()
    getattr(points, method)(start, end)
    return points.spans()


def probe_construction():
    return IntervalSet([(8, 12), (-4, -1), (3, 3), (11, 14), (-1, 1)]).spans()


def probe_adding():
    spans = [(5, 7), (0, 1), (8, 14), (14, 16), (1, 30), (19, 21), (22, 22), (28, 31)]
    return [after("add", *span) for span in spans]


def probe_removing_inside():
    return [after("remove", *span) for span in [(15, 17), (13, 15), (17, 19), (7, 9), (16, 16)]]


def probe_removing_across():
    return [after("remove", *span) for span in [(4, 14), (9, 13), (0, 40), (27, 33), (-5, 2)]]


def probe_membership():
    points = booked()
    return [n for n in range(-1, 29) if n in points], 0 in IntervalSet()


def probe_size_and_bounds():
    return [
        (one.size(), one.bounds())
        for one in (booked(), IntervalSet([(-6, -2)]), IntervalSet([(4, 4)]))
    ]


def probe_covering():
    spans = [(2, 5), (2, 6), (1, 3), (4, 8), (14, 18), (11, 11), (26, 27)]
    return [booked().covers(*span) for span in spans]


def probe_overlapping():
    spans = [(5, 7), (4, 6), (6, 8), (0, 2), (27, 28), (15, 15), (0, 50), (26, 29)]
    return [booked().overlaps(*span) for span in spans]


def probe_backwards_spans():
    points = booked()
    methods = [points.add, points.remove, points.covers, points.overlaps, points.gaps]
    return [attempt(method, 15, 14) for method in methods], points.spans()


def probe_positions():
    points = booked()
    return [attempt(points.nth, index) for index in range(-1, 14)]


def probe_fitting():
    points = booked()
    return [attempt(points.first_fit, n) for n in range(9)], [
        points.first_fit(2, n) for n in (1, 6, 10, 40)
    ]


def probe_intersection():
    others = [IntervalSet(spans) for spans in ([(3, 8), (9, 14), (16, 17), (18, 40)], [(0, 1)], [])]
    return [
        (booked().intersection(one).spans(), one.intersection(booked()).spans()) for one in others
    ]


def probe_set_algebra():
    left, right = booked(), IntervalSet([(4, 8), (15, 26)])
    results = [left.union(right), left.difference(right), left.symmetric_difference(right)]
    return [one.spans() for one in results + [left, right]]


def probe_gaps():
    return [booked().gaps(*span).spans() for span in [(0, 15), (14, 17), (20, 30)]]


def probe_shifting():
    return [booked().shifted(offset).spans() for offset in (-9, 4)]


def probe_bridging():
    points = booked()
    return [points.bridged(gap).spans() for gap in (1, 2, 4, 7)], points.spans()


def probe_writing():
    return booked().to_text(), IntervalSet([(0, 1)]).to_text(), IntervalSet().to_text()


def probe_reading():
    texts = ["12-14 , 2,3", "8-8", "", "\t", "10-9", "4,", "2-b", "-3"]
    return [attempt(lambda: parse(text).spans()) for text in texts]
