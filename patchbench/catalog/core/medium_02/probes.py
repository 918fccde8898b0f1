from buggy_code import cosine_similarity, dot, magnitude, most_similar, normalize


def probe_unit_vector():
    return normalize([2, -3, 6])


def probe_short_vector_is_scaled_up():
    return normalize([0.05, 0.12])


def probe_zero_vector_normalizes_to_zeros():
    return [float(x) for x in normalize([0, 0, 0])]


def probe_similarity_at_an_angle():
    return [cosine_similarity([1, 2, 2], [4, 0, 3]), cosine_similarity([-5, 1], [2, 7])]


def probe_similarity_with_a_zero_vector():
    return float(cosine_similarity([4, 1, 9], [0, 0, 0]))


def probe_best_candidate():
    return most_similar([2, 2, 1], [[9, 0, 0], [0, 0, 4], [1, 1, 1], [-2, -2, -1]])


def probe_dot_and_magnitude():
    return [dot([1.5, -2], [4, 0.25]), magnitude([1, -1, 3])]


def probe_arguments_are_unchanged():
    a, b = [6, 8], [5, 12]
    normalize(a)
    cosine_similarity(a, b)
    return [a, b]


def probe_different_lengths():
    return dot([1, 2, 3, 4], [1])
