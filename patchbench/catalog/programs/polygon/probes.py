from buggy_code import (
    Polygon,
    convex_hull,
    on_segment,
    orientation,
    segment_distance,
    segments_intersect,
)

KITE = [(3, -2), (7, 4), (3, 6), (-1, 4)]
CUP = [(1, 1), (8, 1), (8, 6), (6, 6), (6, 3), (3, 3), (3, 6), (1, 6)]


def _vertices(make, points):
    try:
        return make(points).vertices
    except ValueError:
        return "ValueError"


def _clip(points, *window):
    part = Polygon(points).clipped(*window)
    if part is None:
        return None
    return float(part.signed_area()), [float(edge) for edge in part.bounds()]


def probe_orientation():
    return [orientation((-3, 1), (-2, 3), c) for c in [(-3, 2), (-2, 2), (0, 7), (5, 5), (-9, 0)]]


def probe_on_segment():
    points = [(2, 7), (2, 1), (2, 4), (2, 8), (2, 0), (3, 4), (5, 4)]
    return [
        (on_segment(point, (2, 7), (2, 1)), on_segment(point, (2, 1), (8, 7))) for point in points
    ]


def probe_segment_contacts():
    slope, spur = [(1, 1), (7, 4)], [(3, 2), (1, 9)]
    cases = [
        slope + spur,
        slope + spur[::-1],
        spur + slope,
        spur[::-1] + slope,
        slope + [(2, 5), (6, 0)],
        slope + [(5, 3), (9, 5)],
    ]
    return [segments_intersect(*ends) for ends in cases]


def probe_segment_misses():
    others = [
        [(9, 5), (11, 6)],
        [(3, 3), (2, 8)],
        [(8, 9), (9, 0)],
        [(9, 5), (9, 9)],
        [(1, 2), (7, 5)],
    ]
    return [
        (segments_intersect((1, 1), (7, 4), *ends), segments_intersect(*ends, (1, 1), (7, 4)))
        for ends in others
    ]


def probe_segment_distance():
    return [
        segment_distance(point, (-2, 5), (4, 1)) for point in [(3, 6), (-5, 6), (9, 1), (0, 0)]
    ], segment_distance((0, 2), (3, 3), (3, 3))


def probe_construction():
    outlines = [
        KITE + KITE[:1],
        KITE[:1] + KITE + KITE[-1:],
        [(2, 2)],
        [(1, 0), (2, 2), (4, 6)],
        [],
    ]
    return [_vertices(Polygon, points) for points in outlines]


def probe_areas():
    shapes = map(Polygon, [KITE, CUP[::-1], [(0, 0), (1, 0), (0, 1)]])
    return [(shape.signed_area(), shape.area()) for shape in shapes]


def probe_perimeter_and_bounds():
    return [(shape.perimeter(), shape.bounds()) for shape in map(Polygon, [KITE, CUP])]


def probe_centroids():
    return [Polygon(points).centroid() for points in [KITE, CUP, CUP[::-1]]]


def probe_simplicity():
    twist = [(1, 1), (9, 5), (8, 0), (2, 3)]
    pinch = [(0, 0), (6, 0), (6, 4), (3, 0), (0, 4)]
    return [Polygon(points).is_simple() for points in [KITE, twist, twist[3:] + twist[:3], pinch]]


def probe_convexity():
    star = [(0, 6), (10, 6), (2, 0), (5, 9), (8, 0)]
    return [
        Polygon(points).is_convex() for points in [KITE, KITE[::-1], KITE + [(1, 1)], CUP, star]
    ]


def probe_locate():
    cup, kite = Polygon(CUP), Polygon(KITE[::-1])
    return [cup.locate(point) for point in [(2, 3), (4, 3), (4, 5), (0, 6), (0, 1), (7, 5)]], [
        kite.locate(point) for point in [(3, 4), (-2, 4), (0, -2), (5, 1), (6, 0)]
    ]


def probe_distance():
    return [Polygon(KITE).distance(point) for point in [(3, 3), (7, 4), (8, 0), (3, 9)]]


def probe_intersections():
    kite = Polygon(KITE)
    others = [[(2, 2), (4, 2), (3, 3)], [(9, 9), (7, 4), (9, 0)], [(6, 0), (9, 0), (9, 2)]]
    return [(kite.intersects(other), other.intersects(kite)) for other in map(Polygon, others)]


def probe_hulls():
    return [
        _vertices(convex_hull, points)
        for points in [CUP, KITE * 2 + [(0, 4), (5, 1)], [(0, 1), (2, 2), (4, 3)]]
    ]


def probe_translation_and_scaling():
    kite = Polygon(KITE)
    return (
        kite.translated(-4, 9).vertices,
        kite.scaled(-2, (5, 1)).vertices,
        kite.scaled(4).vertices,
        kite.vertices,
    )


def probe_rotation():
    return [Polygon(KITE).rotated(turns, (2, -3)).vertices for turns in (0, 2, 5, -1)], Polygon(
        KITE
    ).rotated(1).vertices


def probe_clipping():
    return _clip(KITE, 1, -1, 6, 5), _clip(KITE[::-1], 4, 2, 20, 20)


def probe_clipping_at_the_edges():
    return (
        _clip(KITE, -1, -2, 7, 6),
        _clip(KITE, 7, 0, 9, 9),
        _clip(KITE, 20, 20, 30, 30),
        _clip(KITE, 3, -9, 9, 4),
    )
