from buggy_code import Conflict, Schedule, format_time, parse_time


def _try(call, *args):
    try:
        return call(*args)
    except Conflict:
        return "Conflict"
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def _floor():
    schedule = Schedule(480, 1080)
    schedule.add_room("west", 3, ["board"])
    schedule.add_room("atrium", 8, ["board", "video"], 10)
    schedule.add_room("east", 3)
    schedule.book("atrium", 720, 810, ["kim", "lee", "mo", "nia"])
    schedule.book("west", 500, 530, ["kim"])
    return schedule


def _book_each(*cases):
    schedule = _floor()
    return [_try(schedule.book, *case) for case in cases]


def probe_parse_time():
    return [
        _try(parse_time, text)
        for text in [
            "00:00",
            "7:59",
            "23:10",
            "24:00",
            "24:01",
            "25:00",
            "3:60",
            "1230",
            ":30",
            "1:2",
            "+1:30",
            "012:30",
        ]
    ]


def probe_format_time():
    return [_try(format_time, minutes) for minutes in (-1, 0, 59, 61, 1439, 1440, 1441)]


def probe_opening_hours():
    return [
        _try(lambda: Schedule(*hours).common_free(["x"]))
        for hours in [(), (0, 1), (1439, 1440), (90, 90), (-1, 5), (5, 1441)]
    ]


def probe_room_rules():
    schedule = _floor()
    refused = [
        _try(schedule.add_room, *room) for room in [("east", 9), ("pod", 0), ("pod", 2, [], -1)]
    ]
    schedule.add_room("pod", 1)
    return refused, schedule.find_room(900, 910, 1)


def probe_booking_limits():
    return _book_each(
        ("east", 479, 490, ["x"]),
        ("east", 1070, 1081, ["x"]),
        ("east", 600, 600, ["x"]),
        ("east", 600, 610, []),
        ("north", 600, 610, ["x"]),
        ("east", 480, 1080, ["x"]),
    )


def probe_seats():
    return _book_each(("east", 600, 630, list("wxyz")), ("east", 600, 630, list("xyzzy")))


def probe_room_clashes():
    return _book_each(
        ("atrium", 819, 830, ["x"]),
        ("atrium", 700, 711, ["x"]),
        ("atrium", 820, 830, ["x"]),
        ("atrium", 700, 710, ["x"]),
        ("west", 490, 540, ["y"]),
        ("west", 530, 540, ["y"]),
    )


def probe_people_clashes():
    return _book_each(
        ("east", 700, 721, ["x", "mo"]),
        ("east", 809, 820, ["nia"]),
        ("east", 700, 720, ["mo"]),
        ("east", 810, 820, ["nia"]),
        ("east", 730, 740, ["x"]),
    )


def probe_cancelling():
    schedule = _floor()
    schedule.cancel(2)
    return (
        _try(schedule.cancel, 2),
        schedule.book("west", 505, 525, ["kim"]),
        schedule.agenda("kim"),
        schedule.agenda("zed"),
    )


def probe_moving():
    schedule = _floor()
    schedule.move(1, 700)
    schedule.move(2, 790, "east")
    return schedule.agenda("kim"), schedule.free_slots("west")


def probe_refused_moves():
    schedule = _floor()
    return [
        _try(schedule.move, *move)
        for move in [(2, 700), (1, 900, "east"), (1, 991), (7, 600), (2, 600, "north")]
    ], schedule.agenda("kim")


def probe_free_slots():
    schedule = _floor()
    schedule.book("atrium", 480, 600, ["x"])
    schedule.book("west", 531, 1079, ["y"])
    return (
        [_try(schedule.free_slots, "atrium", length) for length in (0, 100, 101, 261)],
        schedule.free_slots("west"),
        _try(schedule.free_slots, "north"),
    )


def probe_common_free():
    schedule = _floor()
    schedule.book("east", 740, 750, ["x"])
    schedule.book("east", 811, 900, ["x"])
    return (
        schedule.common_free(["kim", "x"]),
        schedule.common_free(["lee"], 241),
        schedule.common_free([]),
    )


def probe_find_room():
    asks = [
        (600, 630, 3),
        (600, 630, 4),
        (600, 630, 1, ["board"]),
        (510, 520, 1, ["board"]),
        (810, 840, 1, ["video", "board"]),
        (600, 630, 9),
        (1000, 1090, 1),
    ]
    return [_try(_floor().find_room, *ask) for ask in asks]


def probe_suggestions():
    asks = [
        (["kim", "x", "y", "x"], 20),
        (["kim"], 21),
        (["x"], 40, ["board"]),
        (list("wxyz"), 240),
        (["lee"], 271),
    ]
    return [_floor().suggest(*ask) for ask in asks]


def probe_suggestion_limits():
    asks = [
        (["mo"], 25, [], 700),
        (["x"], 1, [], 1079),
        (["x"], 2, [], 1079),
        ([], 5),
        (["x"], 0, ["bar"]),
    ]
    return [_try(_floor().suggest, *ask) for ask in asks]


def probe_utilisation():
    schedule = _floor()
    schedule.book("west", 900, 945, ["x"])
    return [_try(schedule.utilisation, room) for room in ("atrium", "west", "east", "north")]


def probe_peak():
    schedule = _floor()
    trace = [Schedule(0, 60).peak(), schedule.peak()]
    for booking in [("east", 810, 840, list("xyz")), ("west", 800, 820, list("uv"))]:
        schedule.book(*booking)
        trace.append(schedule.peak())
    return trace
