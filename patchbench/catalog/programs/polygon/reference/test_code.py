import pytest
from buggy_code import (
    Polygon,
    convex_hull,
    on_segment,
    orientation,
    segment_distance,
    segments_intersect,
)

TRIANGLE = [(1, 2), (5, 2), (1, 5)]
ELL = [(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)]


def box(left, bottom, right, top):
    return Polygon([(left, bottom), (right, bottom), (right, top), (left, top)])


def test_turns_are_left_right_or_straight():
    assert [orientation((1, 2), (2, 3), c) for c in [(3, 5), (3, 3), (4, 5)]] == [1, -1, 0]


def test_segments_include_their_ends_and_no_more():
    points = [(4, 1), (2, 2), (0, 3), (6, 0), (-2, 4), (2, 3)]
    assert [on_segment(point, (4, 1), (0, 3)) for point in points] == [True] * 3 + [False] * 3


def test_crossing_and_touching_segments_meet():
    assert segments_intersect((0, 0), (4, 4), (0, 3), (3, 0))
    bar, stem = [(0, 0), (4, 0)], [(2, 0), (2, 3)]
    for ends in [bar + stem, bar + stem[::-1], stem + bar, stem[::-1] + bar]:
        assert segments_intersect(*ends)


def test_separate_segments_do_not_meet():
    for other in [[(5, 0), (7, 0)], [(2, 1), (2, 3)], [(5, -1), (5, 1)], [(6, 0), (6, 2)]]:
        assert not segments_intersect((0, 0), (4, 0), *other)


def test_nearest_point_stays_on_the_segment():
    distances = [segment_distance(point, (1, 2), (9, 8)) for point in [(2, 9), (1, 0), (12, 8)]]
    assert distances == pytest.approx([5, 2, 3])
    assert segment_distance((4, 5), (1, 1), (1, 1)) == 5


def test_repeated_points_are_dropped():
    assert Polygon([(1, 2), (5, 2), (5, 2), (1, 5), (1, 2)]).vertices == TRIANGLE


def test_outlines_without_area_are_refused():
    for points in [[], [(0, 0), (1, 1)], [(0, 0), (1, 1), (3, 3)]]:
        with pytest.raises(ValueError):
            Polygon(points)


def test_winding_gives_the_area_its_sign():
    assert Polygon(TRIANGLE).signed_area() == 6
    assert Polygon(ELL[::-1]).signed_area() == -12
    assert Polygon(ELL[::-1]).area() == 12


def test_outline_measurements():
    assert Polygon(TRIANGLE).perimeter() == pytest.approx(12)
    assert box(1, 2, 7, 4).bounds() == (1, 2, 7, 4)


def test_centre_of_mass_ignores_winding():
    assert Polygon(TRIANGLE).centroid() == pytest.approx((7 / 3, 3))
    assert Polygon(ELL[::-1]).centroid() == pytest.approx((5 / 3, 5 / 3))


def test_crossed_outlines_are_not_simple():
    bow = [(0, 0), (4, 4), (4, 0), (0, 2)]
    assert Polygon(ELL).is_simple()
    assert not Polygon(bow).is_simple()
    assert not Polygon(bow[1:] + bow[:1]).is_simple()


def test_dents_and_stars_are_not_convex():
    assert Polygon([(0, 0), (2, 0), (4, 0), (0, 3)]).is_convex()
    assert Polygon(TRIANGLE[::-1]).is_convex()
    assert not Polygon(ELL).is_convex()
    assert not Polygon([(0, 3), (6, 3), (1, 0), (3, 5), (5, 0)]).is_convex()


def test_points_level_with_a_vertex_are_placed_correctly():
    places = [
        Polygon(ELL).locate(point) for point in [(1, 2), (3, 2), (-1, 2), (3, 3), (-1, 4), (-1, 0)]
    ]
    assert places == ["inside", "boundary"] + ["outside"] * 4
    assert Polygon(TRIANGLE[::-1]).locate((2, 3)) == "inside"


def test_only_outside_points_are_any_way_off():
    assert [Polygon(ELL).distance(point) for point in [(1, 1), (3, 4), (7, -4)]] == [0, 1, 5]


def test_touching_and_nested_shapes_overlap():
    assert box(0, 0, 2, 2).intersects(box(2, 1, 3, 5))
    assert box(0, 0, 9, 9).intersects(box(1, 1, 2, 2))
    assert box(1, 1, 2, 2).intersects(box(0, 0, 9, 9))
    assert not Polygon(ELL).intersects(box(3, 3, 4, 4))


def test_hull_keeps_only_corners():
    assert convex_hull(ELL + [(1, 1), (2, 0), (4, 0)]).vertices == [
        (0, 0),
        (4, 0),
        (4, 2),
        (2, 4),
        (0, 4),
    ]


def test_moving_and_growing():
    assert Polygon(TRIANGLE).translated(2, -1).vertices == [(3, 1), (7, 1), (3, 4)]
    assert Polygon(TRIANGLE).scaled(3, origin=(1, 2)).vertices == [(1, 2), (13, 2), (1, 11)]
    assert Polygon(TRIANGLE).scaled(2).vertices == [(2, 4), (10, 4), (2, 10)]


def test_turning_by_right_angles():
    assert Polygon(TRIANGLE).rotated(1, origin=(1, 2)).vertices == [(1, 2), (1, 6), (-2, 2)]
    assert Polygon(TRIANGLE).rotated(-1).vertices == [(2, -1), (2, -5), (5, -1)]


def test_window_cuts_off_every_side():
    part = Polygon([(0, -4), (4, 0), (0, 4), (-4, 0)]).clipped(-3, -1, 2, 3)
    assert part.bounds() == pytest.approx((-3, -1, 2, 3))
    assert part.signed_area() == pytest.approx(17.5)


def test_window_edges_count_as_inside():
    assert sorted(Polygon(TRIANGLE).clipped(1, 2, 5, 5).vertices) == sorted(TRIANGLE)
    assert Polygon(TRIANGLE).clipped(-3, 0, 1, 9) is None
