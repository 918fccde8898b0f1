from datetime import date, datetime

from buggy_code import Cron, CronError


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except CronError:
        return "CronError"
    except ValueError:
        return "ValueError"


def fields(expression):
    cron = Cron(expression)
    return cron.minutes, cron.hours, cron.days, cron.months, cron.weekdays


def stamps(runs):
    return [run.isoformat() for run in runs]


def probe_full_fields():
    return fields("*/1 */1 */1 */1 */1")


def probe_lists_ranges_steps():
    return fields("45/7,3,1-9/4,5 22-23,0 31,7-7,*/12 2/5 */3"), fields("59 23 1 12 6")


def probe_names():
    return fields("1 2 3 Feb-APR,dec SUN,thu"), fields("1 2 3 jan/6 7,0,sat")


def probe_macros():
    return [Cron(text).canonical() for text in ("@HOURLY", "\t@daily\n", "@monthly ")]


def probe_out_of_range():
    texts = [
        "0-60 1 1 1 1",
        "1 20-24 1 1 1",
        "1 1 0-3 1 1",
        "1 1 1,32 1 1",
        "1 1 1 0,2 1",
        "1 1 1 9-13 1",
        "1 1 1 1 6-8",
    ]
    return [attempt(fields, text) for text in texts]


def probe_malformed():
    texts = [
        "",
        "1 2 3 4",
        "1 2 3 4 5 6",
        "1 2/0 3 4 5",
        "1 2/ 3 4 5",
        "1 9-8 3 4 5",
        "1, 2 3 4 5",
        "1 2 mon 4 5",
    ]
    return [attempt(fields, text) for text in texts]


def probe_matching():
    cron = Cron("5,10 22 * jul sun")
    moments = [(7, 6, 22, 5, 59), (7, 6, 22, 6), (7, 6, 21, 10), (7, 7, 22, 5), (8, 3, 22, 5)]
    return [cron.matches(datetime(2025, *moment)) for moment in moments]


def probe_day_or_weekday():
    return stamps(Cron("7 3 2,20 * wed").upcoming(datetime(2025, 8, 14), 5))


def probe_day_and_weekday():
    start = datetime(2025, 8, 1)
    return [stamps(Cron(text).upcoming(start, 2)) for text in ("1 1 */3 * mon", "1 1 3-6 * */2")]


def probe_next_run():
    cron = Cron("10,50 3,15 * * *")
    times = [(3, 9, 59), (3, 10), (3, 50, 1), (15, 50)]
    return stamps(cron.next_after(datetime(2025, 4, 30, *time)) for time in times)


def probe_previous_run():
    cron = Cron("10,50 3,15 * * *")
    times = [(3, 10), (3, 10, 30), (15, 50), (23, 0)]
    return stamps(cron.previous_before(datetime(2025, 5, 1, *time)) for time in times)


def probe_distant_months():
    cron = Cron("30 6 1,31 1,8 *")
    moments = [datetime(2025, 9, 17), datetime(2025, 6, 30)]
    return stamps(map(cron.next_after, moments)), stamps(map(cron.previous_before, moments))


def probe_leap_day():
    return Cron("1 2 29 feb *").previous_before(datetime(1904, 2, 1)).isoformat()


def probe_never_runs():
    cron = Cron("0 12 31 apr *")
    return [
        attempt(search, datetime(2030, 6, 1)) for search in (cron.next_after, cron.previous_before)
    ]


def probe_counts():
    cron = Cron("@hourly")
    return [attempt(lambda: stamps(cron.upcoming(datetime(2025, 1, 1), n))) for n in (-1, 0, 2)]


def probe_periods():
    cron = Cron("5,35 7 * * tue,thu")
    start, end = datetime(2025, 9, 2, 7, 35), datetime(2025, 9, 9, 7, 35)
    return stamps(cron.between(start, end)), stamps(cron.between(end, start))


def probe_daily_totals():
    return [Cron("*/12 1,2,20 10 * fri").runs_on(date(2025, 6, day)) for day in range(9, 15)]


def probe_canonical_form():
    texts = [
        "0-59 3,4,8,9,10,20 1-31 1-12 *",
        "7,1-4 */1 * nov,dec 1-7",
        "2 2 1-31 5 1",
        "2 2 4 5 1-7",
    ]
    return [Cron(text).canonical() for text in texts]
