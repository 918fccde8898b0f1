from datetime import date

from buggy_code import Calendar, add_months, nth_weekday


def attempt(call, *args):
    try:
        result = call(*args)
    except ValueError:
        return "ValueError"
    return result.isoformat() if isinstance(result, date) else result


def may(day):
    return date(2021, 5, day)


def office():
    calendar = Calendar()
    calendar.add_floating("Memorial", 5, 0, -1)
    calendar.add_date("Move", may(12))
    calendar.add_annual("Labour", 5, 1)
    return calendar


def listed(calendar, *years):
    return [[(day.isoformat(), name) for day, name in calendar.holidays(y)] for y in years]


def probe_nth_weekday():
    return [attempt(nth_weekday, 2021, 5, w, n) for w in (0, 1, 5) for n in (1, 5, -1, -5, 0)]


def probe_december():
    return [attempt(nth_weekday, 2021, 12, weekday, -1) for weekday in (4, 5)]


def probe_months():
    return [attempt(add_months, date(2022, 10, 31), n) for n in (0, 1, 2, 3, 4, 16, -10)]


def probe_weekends():
    def week(weekend):
        calendar = Calendar(weekend)
        return [d for d in range(3, 10) if calendar.is_open(may(d))]

    return [attempt(week, w) for w in ((4, 5), (), (0, 6), range(1, 7), range(7), (5, 7), (-1, 2))]


def probe_listing():
    return listed(office(), 2021, 2022)


def probe_observed():
    calendar = Calendar()
    calendar.add_annual("Yule", 12, 25, observed=True)
    return listed(calendar, 2021, 2022, 2023)


def probe_long_weekend_observed():
    calendar = Calendar((4, 5, 6))
    for day in (7, 15, 23):
        calendar.add_annual(f"day {day}", 5, day, True)
    return listed(calendar, 2021)


def probe_year_ends():
    first, last = Calendar(), Calendar()
    first.add_annual("First", 1, 1, True)
    last.add_annual("Last", 12, 31, True)
    return listed(first, 2010, 2011), listed(last, 2017, 2018)


def probe_rare_holidays():
    calendar = Calendar()
    calendar.add_annual("Extra", 2, 29)
    calendar.add_floating("Fifth", 5, 0, 5)
    return listed(calendar, 2020, 2021), attempt(calendar.add_annual, "No", 4, 31)


def probe_added_later():
    calendar = office()
    before = calendar.is_open(may(20))
    calendar.add_date("Strike", may(20))
    calendar.add_annual("Again", 5, 12)
    return before, calendar.is_open(may(20)), listed(calendar, 2021)


def probe_rolling():
    calendar = office()
    conventions = ("following", "preceding", "modified", "next")
    return [attempt(calendar.roll, may(d), c) for d in (2, 11, 30) for c in conventions]


def probe_shifting():
    calendar = office()
    return [attempt(calendar.shift, may(d), n) for d in (13, 29) for n in (-2, -1, 0, 1, 3)]


def probe_counting():
    calendar = office()
    pairs = [(1, 31), (12, 14), (10, 12), (14, 19), (25, 3), (6, 6)]
    return [calendar.between(may(a), may(b)) for a, b in pairs]


def probe_counting_years():
    return office().between(date(2020, 5, 20), date(2022, 6, 1))


def probe_open_days_of_month():
    calendar = office()
    return [attempt(calendar.nth_open, 2021, m, n) for m in (5, 6) for n in (1, -1, 20, 0)]


def probe_schedules():
    def dates(*args):
        return [day.isoformat() for day in office().schedule(date(2021, 1, 31), *args)]

    return [attempt(dates, *a) for a in ((3,), (2, 4, "following"), (0,), (-1,), (2, 0))]


def probe_closures():
    calendar = office()
    spans = [(2, 15), (24, 31), (9, 8)]
    return [[(x.day, y.day) for x, y in calendar.closures(may(a), may(b))] for a, b in spans]
