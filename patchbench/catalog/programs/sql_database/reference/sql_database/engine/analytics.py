"""Values that are computed over many rows: aggregates and window functions."""

from ..datatypes import type_of
from ..errors import BindError, DataError
from ..functions import accept_argument
from ..functions.aggregates import AGGREGATES, argument_count, reduce_arguments
from ..operators import distinct, row_key, sort_entries
from ..syntax import nodes
from .compiler import compile_filter, compile_row, has_aggregate_options


def group_by_key(items, key):
    """Gather items into lists by the values of `key(item)`, in order of first appearance."""
    groups = {}
    for item in items:
        groups.setdefault(row_key(key(item)), []).append(item)
    return list(groups.values())


class Aggregate:
    """A compiled aggregate call."""

    def __init__(self, call, scope):
        args = [nodes.Literal(1)] if call.star else call.args
        if len(args) != argument_count(call.name):
            raise BindError(f"{call.name}() cannot take {len(args)} arguments")
        self._call = call
        self._arguments = compile_row(args, scope)
        self._passes = compile_filter(nodes.conjuncts(call.filter), scope)
        self._sort_keys = compile_row([term.expr for term in call.order_by], scope)

    def over(self, envs):
        """The aggregate's value for some rows."""
        entries = [(self._sort_keys(env), env) for env in envs if self._passes(env)]
        arguments = [self._arguments(env) for _, env in sort_entries(entries, self._call.order_by)]
        arguments = [values for values in arguments if values[0] is not None]
        if self._call.distinct:
            arguments = distinct(arguments, key=lambda values: row_key(values[:1]))
        return reduce_arguments(self._call.name, arguments)


class Partition:
    """The sorted rows of one window partition. Rows with equal sort keys are peers."""

    def __init__(self, entries, window):
        self.size = len(entries)
        self.envs = [env for _, (_, env) in entries]
        self._keys = [keys for keys, _ in entries]
        self._window = window
        self.peers = group_by_key(range(self.size), lambda place: self._keys[place])
        self.group_of = [group for group, places in enumerate(self.peers) for _ in places]

    def peers_of(self, place):
        """The places of a row's peers, its own included."""
        return self.peers[self.group_of[place]]

    def frame(self, place):
        """The places in a row's frame."""
        frame = self._window.frame
        return [
            other
            for other in range(self.size)
            if (frame.start is None or self._distance(place, other, frame.start) >= frame.start)
            and (frame.end is None or self._distance(place, other, frame.end) <= frame.end)
        ]

    def _distance(self, place, other, offset):
        unit = self._window.frame.unit
        if unit == "rows":
            return other - place
        groups = self.group_of[other] - self.group_of[place]
        if unit == "groups" or offset == 0:
            return groups
        here, there = self._keys[place][0], self._keys[other][0]
        if here is None or there is None:
            return offset if groups == 0 else groups * float("inf")
        gap = _measure(there) - _measure(here)
        return -gap if self._window.order_by[0].descending else gap


def _measure(value):
    if type_of(value) == "date":
        return value.toordinal()
    return accept_argument("range", "number", value)


def _count(name, value, least):
    if accept_argument(name, "integer", value) < least:
        raise DataError(f"{name}() needs a count of at least {least}")
    return value


def _row_number(partition, place, arguments):
    return place + 1


def _rank(partition, place, arguments):
    return partition.peers_of(place)[0] + 1


def _dense_rank(partition, place, arguments):
    return partition.group_of[place] + 1


def _percent_rank(partition, place, arguments):
    return partition.peers_of(place)[0] / max(partition.size - 1, 1)


def _cume_dist(partition, place, arguments):
    return (partition.peers_of(place)[-1] + 1) / partition.size


def _ntile(partition, place, arguments):
    size, extra = divmod(partition.size, _count("ntile", arguments[place][0], 1))
    in_larger_tiles = extra * (size + 1)
    if place < in_larger_tiles:
        return place // (size + 1) + 1
    return extra + (place - in_larger_tiles) // size + 1


def _neighbour(name, direction, place, arguments):
    own = arguments[place]
    steps = _count(name, own[1], 0) if len(own) > 1 else 1
    other = place + direction * steps
    if 0 <= other < len(arguments):
        return arguments[other][0]
    return own[2] if len(own) > 2 else None


def _lag(partition, place, arguments):
    return _neighbour("lag", -1, place, arguments)


def _lead(partition, place, arguments):
    return _neighbour("lead", 1, place, arguments)


def _first_value(partition, place, arguments):
    frame = partition.frame(place)
    return arguments[frame[0]][0] if frame else None


def _last_value(partition, place, arguments):
    frame = partition.frame(place)
    return arguments[frame[-1]][0] if frame else None


def _nth_value(partition, place, arguments):
    number = _count("nth_value", arguments[place][1], 1)
    frame = partition.frame(place)
    return arguments[frame[number - 1]][0] if number <= len(frame) else None


WINDOW_FUNCTIONS = {
    "row_number": (_row_number, 0, 0),
    "rank": (_rank, 0, 0),
    "dense_rank": (_dense_rank, 0, 0),
    "percent_rank": (_percent_rank, 0, 0),
    "cume_dist": (_cume_dist, 0, 0),
    "ntile": (_ntile, 1, 1),
    "lag": (_lag, 1, 3),
    "lead": (_lead, 1, 3),
    "first_value": (_first_value, 1, 1),
    "last_value": (_last_value, 1, 1),
    "nth_value": (_nth_value, 2, 2),
}


def _framed_aggregate(call, scope):
    aggregate = Aggregate(call, scope)

    def compute(partition):
        frames = [partition.frame(place) for place in range(partition.size)]
        return [aggregate.over([partition.envs[other] for other in frame]) for frame in frames]

    return compute


def _positional_function(call, scope):
    if call.name not in WINDOW_FUNCTIONS:
        raise BindError(f"no window function {call.name}()")
    action, least, most = WINDOW_FUNCTIONS[call.name]
    if not least <= len(call.args) <= most or has_aggregate_options(call):
        raise BindError(f"wrong arguments for {call.name}()")
    evaluate = compile_row(call.args, scope)

    def compute(partition):
        arguments = [evaluate(env) for env in partition.envs]
        return [action(partition, place, arguments) for place in range(partition.size)]

    return compute


class WindowCall:
    """A compiled call with OVER."""

    def __init__(self, call, scope):
        window = self._window = call.window
        has_offset = window.frame.start or window.frame.end
        if window.frame.unit == "range" and has_offset and len(window.order_by) != 1:
            raise BindError("RANGE with an offset needs exactly one ORDER BY term")
        self._partition_keys = compile_row(window.partition_by, scope)
        self._sort_keys = compile_row([term.expr for term in window.order_by], scope)
        build = _framed_aggregate if call.name in AGGREGATES else _positional_function
        self._compute = build(call, scope)

    def values(self, envs):
        """The call's value for each row, in the order given."""
        values = [None] * len(envs)
        for members in group_by_key(enumerate(envs), lambda item: self._partition_keys(item[1])):
            entries = [(self._sort_keys(env), (number, env)) for number, env in members]
            entries = sort_entries(entries, self._window.order_by)
            computed = self._compute(Partition(entries, self._window))
            for (_, (number, _)), value in zip(entries, computed, strict=True):
                values[number] = value
        return values
