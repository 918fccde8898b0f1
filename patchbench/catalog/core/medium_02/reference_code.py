"""Vector helpers for similarity search."""

import math


def dot(a, b):
    """Return the dot product of two vectors of the same length."""
    if len(a) != len(b):
        raise ValueError("vectors must have the same length")
    return sum(x * y for x, y in zip(a, b))


def magnitude(vector):
    """Return the Euclidean length of a vector."""
    return math.sqrt(dot(vector, vector))


def normalize(vector):
    """Return the unit vector with the same direction, or zeros for a zero vector."""
    length = magnitude(vector)
    if length == 0:
        return [0.0] * len(vector)
    return [x / length for x in vector]


def cosine_similarity(a, b):
    """Return the cosine of the angle between two vectors."""
    return dot(normalize(a), normalize(b))


def most_similar(query, candidates):
    """Return the index of the candidate that is most similar to the query."""
    scores = [cosine_similarity(query, candidate) for candidate in candidates]
    return scores.index(max(scores))
