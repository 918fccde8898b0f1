"""Points, segments and polygons in the plane."""

import math


def _cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _pairs(points):
    return list(zip(points, points[1:] + points[:1]))


def _signed_area(points):
    return sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in _pairs(points)) / 2


def orientation(a, b, c):
    """Return 1 if a, b, c turn left, -1 if they turn right and 0 if they are collinear."""
    cross = _cross(a, b, c)
    if cross == 0:
        return 0
    return 1 if cross > 0 else -1


def on_segment(point, a, b):
    """Return whether point lies on the segment from a to b, ends included."""
    return orientation(a, b, point) == 0 and min(a, b) <= point <= max(a, b)


def segments_intersect(a, b, c, d):
    """Return whether segment ab shares any point with segment cd."""
    splits_cd = orientation(a, b, c) * orientation(a, b, d) < 0
    splits_ab = orientation(c, d, a) * orientation(c, d, b) < 0
    if splits_cd and splits_ab:
        return True
    return on_segment(c, a, b) or on_segment(d, a, b) or on_segment(a, c, d) or on_segment(b, c, d)


def segment_distance(point, a, b):
    """Return the distance from point to the nearest point of the segment from a to b."""
    if a == b:
        return math.dist(point, a)
    dx = b[0] - a[0]
    dy = b[1] - a[1]
    along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy)
    along = max(0, min(1, along))
    return math.dist(point, (a[0] + along * dx, a[1] + along * dy))


def _half_hull(points):
    chain = []
    for point in points:
        while len(chain) >= 2 and orientation(chain[-2], chain[-1], point) <= 0:
            chain.pop()
        chain.append(point)
    return chain[:-1]


def convex_hull(points):
    """Return the hull's corners as a Polygon, counter-clockwise from the smallest point."""
    ordered = sorted(set(points))
    return Polygon(_half_hull(ordered) + _half_hull(ordered[::-1]))


def _clip_side(points, axis, limit, sign):
    """Keep the part of an outline where sign * (coordinate - limit) is not negative."""
    kept = []
    for start, end in _pairs(points):
        start_depth = sign * (start[axis] - limit)
        end_depth = sign * (end[axis] - limit)
        if start_depth >= 0:
            kept.append(start)
        if start_depth * end_depth < 0:
            share = start_depth / (start_depth - end_depth)
            crossing = [first + share * (last - first) for first, last in zip(start, end)]
            crossing[axis] = limit
            kept.append(tuple(crossing))
    return kept


class Polygon:
    """A closed outline with a non-zero area."""

    def __init__(self, points):
        vertices = []
        for point in points:
            if not vertices or point != vertices[-1]:
                vertices.append(point)
        if vertices and vertices[0] == vertices[-1]:
            vertices.pop()
        if _signed_area(vertices) == 0:
            raise ValueError("the points enclose no area")
        self.vertices = vertices

    def signed_area(self):
        """Return the area, positive if the vertices run counter-clockwise and else negative."""
        return _signed_area(self.vertices)

    def area(self):
        """Return the enclosed area."""
        return abs(self.signed_area())

    def perimeter(self):
        """Return the total length of the edges."""
        return sum(math.dist(a, b) for a, b in _pairs(self.vertices))

    def centroid(self):
        """Return the centre of mass of the enclosed area as (x, y)."""
        moment_x = 0
        moment_y = 0
        for (x1, y1), (x2, y2) in _pairs(self.vertices):
            weight = x1 * y2 - x2 * y1
            moment_x += (x1 + x2) * weight
            moment_y += (y1 + y2) * weight
        scale = 6 * self.signed_area()
        return moment_x / scale, moment_y / scale

    def bounds(self):
        """Return (min_x, min_y, max_x, max_y)."""
        xs, ys = zip(*self.vertices)
        return min(xs), min(ys), max(xs), max(ys)

    def is_simple(self):
        """Return whether no two edges touch, other than neighbours."""
        edges = _pairs(self.vertices)
        for index, edge in enumerate(edges):
            stop = len(edges) - 1 if index == 0 else len(edges)
            for other in edges[index + 2 : stop]:
                if segments_intersect(*edge, *other):
                    return False
        return True

    def is_convex(self):
        """Return whether the polygon is simple and never turns both left and right."""
        turns = {orientation(a, b, c) for (a, b), (_, c) in _pairs(_pairs(self.vertices))}
        return not (1 in turns and -1 in turns) and self.is_simple()

    def locate(self, point):
        """Return "inside", "boundary" or "outside"."""
        inside = False
        for a, b in _pairs(self.vertices):
            if on_segment(point, a, b):
                return "boundary"
            low, high = (a, b) if a[1] < b[1] else (b, a)
            if low[1] <= point[1] < high[1] and orientation(low, high, point) > 0:
                inside = not inside
        return "inside" if inside else "outside"

    def distance(self, point):
        """Return 0.0 for a point in or on the polygon, else its distance to the nearest edge."""
        if self.locate(point) != "outside":
            return 0.0
        return min(segment_distance(point, a, b) for a, b in _pairs(self.vertices))

    def intersects(self, other):
        """Return whether the polygons touch, overlap or contain one another."""
        if self.locate(other.vertices[0]) == "inside" or other.locate(self.vertices[0]) == "inside":
            return True
        return any(
            segments_intersect(a, b, c, d)
            for a, b in _pairs(self.vertices)
            for c, d in _pairs(other.vertices)
        )

    def translated(self, dx, dy):
        """Return a copy moved by (dx, dy)."""
        return Polygon([(x + dx, y + dy) for x, y in self.vertices])

    def scaled(self, factor, origin=(0, 0)):
        """Return a copy with every vertex factor times as far from origin."""
        ox, oy = origin
        return Polygon([(ox + (x - ox) * factor, oy + (y - oy) * factor) for x, y in self.vertices])

    def rotated(self, quarter_turns, origin=(0, 0)):
        """Return a copy turned counter-clockwise about origin by a number of right angles."""
        ox, oy = origin
        points = self.vertices
        for _ in range(quarter_turns % 4):
            points = [(ox - (y - oy), oy + (x - ox)) for x, y in points]
        return Polygon(points)

    def clipped(self, min_x, min_y, max_x, max_y):
        """Return the part of this convex polygon inside a box, or None if it has no area."""
        points = _clip_side(self.vertices, 0, min_x, 1)
        points = _clip_side(points, 0, max_x, -1)
        points = _clip_side(points, 1, min_y, 1)
        points = _clip_side(points, 1, max_y, -1)
        if _signed_area(points) == 0:
            return None
        return Polygon(points)
