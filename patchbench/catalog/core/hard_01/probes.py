from datetime import date

from buggy_code import Calendar, DateRange


def july(start, end):
    return DateRange(date(2025, 7, start), date(2025, 7, end))


def both_ways(a, b):
    return [a.overlaps(b), b.overlaps(a)]


def probe_days_around_a_range():
    return [july(10, 13).contains(date(2025, 7, day)) for day in range(8, 16)]


def probe_one_day_range_at_new_year():
    night = DateRange(date(2025, 12, 31), date(2026, 1, 1))
    return [len(night), night.contains(date(2025, 12, 31)), night.contains(date(2026, 1, 1))]


def probe_empty_range_contains_nothing():
    return [july(4, 4).contains(date(2025, 7, day)) for day in (3, 4, 5)]


def probe_range_sliding_past_another():
    return [both_ways(july(10, 14), july(day, day + 2)) for day in range(7, 16)]


def probe_shared_start_or_end():
    return [both_ways(july(2, 20), other) for other in (july(2, 3), july(19, 20), july(1, 25))]


def probe_empty_range_overlaps_nothing():
    return [both_ways(july(6, 9), july(day, day)) for day in range(5, 11)]


def probe_intersections():
    others = (july(1, 8), july(1, 9), july(9, 11), july(16, 18), july(12, 12))
    found = [july(8, 16).intersection(other) for other in others]
    return [None if shared is None else (shared.start.day, shared.end.day) for shared in found]


def probe_bookings_accepted():
    calendar = Calendar()
    stays = (july(5, 8), july(8, 11), july(2, 5), july(10, 14), july(11, 14), july(1, 30))
    return [calendar.book(stay) for stay in stays]


def probe_free_days():
    calendar = Calendar()
    calendar.book(july(3, 5))
    calendar.book(july(4, 9))
    calendar.book(july(7, 8))
    return [calendar.is_free(date(2025, 7, day)) for day in range(2, 10)]
