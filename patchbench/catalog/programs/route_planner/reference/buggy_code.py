"""Route planning over a map of one-way and two-way roads."""

import heapq
from collections import deque
from itertools import permutations


class NoRoute(Exception):
    """The destination cannot be reached."""


class RoadMap:
    """Places and roads. A route is (cost, [places]); the smallest such tuple is the best."""

    def __init__(self):
        self._roads = {}
        self._closed = set()

    def add_place(self, name):
        """Add a place with no roads, unless it is already known."""
        self._roads.setdefault(name, {})

    def add_road(self, start, end, cost, one_way=False):
        """Add or reprice a road. Raises ValueError for a loop or a cost that is not positive."""
        if start == end:
            raise ValueError("a road must join two different places")
        if cost <= 0:
            raise ValueError("cost must be positive")
        self.add_place(start)
        self.add_place(end)
        self._roads[start][end] = cost
        if not one_way:
            self._roads[end][start] = cost

    def places(self):
        """Return every place, sorted."""
        return sorted(self._roads)

    def close(self, start, end):
        """Block both directions between two places; ValueError if no road joins them."""
        if end not in self._roads.get(start, {}) and start not in self._roads.get(end, {}):
            raise ValueError(f"no road between {start} and {end}")
        self._closed.add(frozenset((start, end)))

    def reopen(self, start, end):
        """Lift the closure between two places, if there is one."""
        self._closed.discard(frozenset((start, end)))

    def neighbours(self, place):
        """Return (place, cost) for each open road out of a place, sorted by name."""
        return sorted(
            (other, cost)
            for other, cost in self._roads[place].items()
            if frozenset((place, other)) not in self._closed
        )

    def path_cost(self, path):
        """Return the cost of following path; ValueError if empty, NoRoute if it is broken."""
        if not path:
            raise ValueError("a path needs at least one place")
        self._require(path)
        total = 0
        for here, there in zip(path, path[1:]):
            exits = dict(self.neighbours(here))
            if there not in exits:
                raise NoRoute(f"no open road from {here} to {there}")
            total += exits[there]
        return total

    def shortest(self, start, end, avoid=()):
        """Return the best route that enters none of the avoided places, or raise NoRoute."""
        self._require([start, end])
        route = self._best(start, {end}, avoid)
        if route is None:
            raise NoRoute(f"{end} cannot be reached from {start}")
        return route

    def within(self, start, budget):
        """Return {place: cheapest cost} for the places that cost at most budget to reach."""
        costs = {}
        for cost, path in self._explore(start):
            if cost > budget:
                break
            costs[path[-1]] = cost
        return costs

    def nearest(self, start, candidates):
        """Return the best route to any of the candidates, or raise NoRoute."""
        self._require([start, *candidates])
        route = self._best(start, set(candidates))
        if route is None:
            raise NoRoute(f"no candidate can be reached from {start}")
        return route

    def fewest_roads(self, start, end):
        """Return the least number of roads from start to end, or raise NoRoute."""
        self._require([start, end])
        steps = {start: 0}
        queue = deque([start])
        while queue:
            place = queue.popleft()
            if place == end:
                return steps[place]
            for other, _ in self.neighbours(place):
                if other not in steps:
                    steps[other] = steps[place] + 1
                    queue.append(other)
        raise NoRoute(f"{end} cannot be reached from {start}")

    def via(self, stops):
        """Return the route through the stops in order; ValueError for fewer than two."""
        if len(stops) < 2:
            raise ValueError("a journey needs at least two stops")
        self._require(stops)
        total = 0
        path = [stops[0]]
        for here, there in zip(stops, stops[1:]):
            cost, leg = self.shortest(here, there)
            total += cost
            path.extend(leg[1:])
        return total, path

    def alternatives(self, start, end, count):
        """Return up to count best loop-free routes, best first; ValueError if count < 1."""
        if count < 1:
            raise ValueError("count must be at least 1")
        self._require([start, end])
        first = self._best(start, {end})
        waiting = [] if first is None else [first]
        routes = []
        while waiting and len(routes) < count:
            routes.append(heapq.heappop(waiting))
            for route in self._detours(routes, end):
                if route not in waiting:
                    heapq.heappush(waiting, route)
        return routes

    def tour(self, start, stops):
        """Return the cheapest round trip; ties go to the alphabetically first order of stops."""
        best = None
        for order in permutations(sorted(set(stops))):
            route = self.via([start, *order, start])
            if best is None or route[0] < best[0]:
                best = route
        return best

    def _require(self, places):
        for place in places:
            if place not in self._roads:
                raise KeyError(place)

    def _explore(self, start, avoid=(), banned=()):
        """Yield the best route to each reachable place, best first, never using banned steps."""
        settled = set()
        frontier = [(0, [start])]
        while frontier:
            cost, path = heapq.heappop(frontier)
            place = path[-1]
            if place in settled:
                continue
            settled.add(place)
            yield cost, path
            for other, step in self.neighbours(place):
                if other not in avoid and (place, other) not in banned:
                    heapq.heappush(frontier, (cost + step, path + [other]))

    def _best(self, start, goals, avoid=(), banned=()):
        for cost, path in self._explore(start, avoid, banned):
            if path[-1] in goals:
                return cost, path
        return None

    def _detours(self, routes, end):
        """Yield the best new route that leaves the last of routes at each of its places."""
        latest = routes[-1][1]
        for length in range(1, len(latest)):
            root = latest[:length]
            fork = root[-1]
            taken = {(fork, path[length]) for _, path in routes if path[:length] == root}
            tail = self._best(fork, {end}, root, taken)
            if tail is not None:
                yield self.path_cost(root) + tail[0], root + tail[1][1:]
