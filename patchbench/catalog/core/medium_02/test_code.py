import pytest

from buggy_code import cosine_similarity, dot, magnitude, most_similar, normalize


def test_dot_product():
    assert dot([1, 2, 3], [4, 5, 6]) == 32


def test_magnitude():
    assert magnitude([3, 4]) == pytest.approx(5)


def test_vector_along_an_axis_normalizes_to_that_axis():
    assert normalize([0, 7]) == pytest.approx([0, 1])


def test_identical_vectors_score_one():
    assert cosine_similarity([3, 4], [3, 4]) == pytest.approx(1)


def test_opposite_vectors_score_minus_one():
    assert cosine_similarity([1, 2], [-2, -4]) == pytest.approx(-1)


def test_perpendicular_vectors_score_zero():
    assert cosine_similarity([2, 0], [0, 5]) == pytest.approx(0)


def test_zero_vector_scores_zero():
    assert cosine_similarity([0, 0], [1, 2]) == 0


def test_different_lengths_are_refused():
    with pytest.raises(ValueError):
        cosine_similarity([1, 2], [1, 2, 3])


def test_closest_direction_wins():
    assert most_similar([3, 2], [[1, 0], [1, 1]]) == 1
