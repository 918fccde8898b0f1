import pytest
from buggy_code import Conflict, Schedule, format_time, parse_time


def office():
    schedule = Schedule()
    schedule.add_room("hall", 6, ["screen", "phone"], turnaround=15)
    schedule.add_room("den", 2)
    schedule.add_room("cove", 2, ["phone"])
    schedule.book("hall", 600, 660, ["ann", "bob", "cy"])
    return schedule


def raises(error, call, *cases):
    for arguments in cases:
        with pytest.raises(error):
            call(*arguments)


def test_clock_times_convert_both_ways():
    assert [parse_time(text) for text in ("0:00", "9:05", "13:59", "24:00")] == [0, 545, 839, 1440]
    assert [format_time(minutes) for minutes in (0, 545, 1440)] == ["00:00", "09:05", "24:00"]


def test_impossible_times_are_refused():
    raises(ValueError, parse_time, ["9"], ["9:5"], ["009:00"], ["-1:00"], ["9:60"], ["24:01"])
    raises(ValueError, format_time, [-1], [1441])


def test_bad_setups_are_refused():
    raises(ValueError, Schedule, (600, 600), (-1, 60), (0, 1441))
    raises(ValueError, office().add_room, ("den", 4), ("box", 0), ("box", 1, (), -1))
    assert Schedule(0, 1440).common_free(["ann"]) == [(0, 1440)]


def test_meetings_must_fit_the_day():
    schedule = office()
    raises(
        ValueError,
        schedule.book,
        ("den", 539, 560, ["di"]),
        ("den", 1000, 1021, ["di"]),
        ("den", 700, 700, ["di"]),
        ("den", 700, 710, []),
    )
    raises(ValueError, schedule.find_room, (500, 560, 1))
    assert schedule.book("den", 540, 1020, ["di"]) == 2


def test_rooms_hold_only_so_many():
    schedule = office()
    raises(Conflict, schedule.book, ("den", 700, 730, ["a", "b", "c"]))
    assert schedule.book("den", 700, 730, ["a", "b", "a"]) == 2
    schedule.add_room("booth", 1)
    assert schedule.find_room(700, 730, 1) == "booth"


def test_turnaround_separates_meetings():
    schedule = office()
    raises(Conflict, schedule.book, ("hall", 674, 700, ["di"]), ("hall", 560, 586, ["di"]))
    assert schedule.book("hall", 675, 700, ["di"]) == 2
    assert schedule.book("hall", 560, 585, ["di"]) == 3


def test_nobody_is_in_two_places():
    schedule = office()
    raises(Conflict, schedule.book, ("den", 659, 700, ["di", "bob"]))
    schedule.book("den", 660, 700, ["bob"])
    schedule.book("den", 570, 600, ["bob"])
    assert schedule.agenda("bob") == [
        (570, 600, "den", 3),
        (600, 660, "hall", 1),
        (660, 700, "den", 2),
    ]
    assert schedule.agenda("di") == []


def test_cancelling_frees_the_slot_but_not_the_id():
    schedule = office()
    schedule.cancel(1)
    raises(KeyError, schedule.cancel, [1])
    assert schedule.book("hall", 600, 660, ["ann"]) == 2


def test_meeting_can_slide_over_its_old_slot():
    schedule = office()
    schedule.move(1, 630)
    assert schedule.agenda("cy") == [(630, 690, "hall", 1)]


def test_refused_move_keeps_the_booking():
    schedule = office()
    second = schedule.book("den", 700, 730, ["di"])
    raises(Conflict, schedule.move, (second, 640, "hall"), (1, 800, "cove"))
    assert schedule.agenda("di") == [(700, 730, "den", 2)]
    schedule.move(second, 640, "cove")
    assert schedule.agenda("di") == [(640, 670, "cove", 2)]


def test_open_slots_allow_for_turnaround():
    schedule = office()
    assert schedule.free_slots("hall", 45) == [(540, 585), (675, 1020)]
    assert schedule.free_slots("hall", 46) == [(675, 1020)]
    schedule.book("den", 541, 1020, ["di"])
    assert schedule.free_slots("den") == [(540, 541)]
    raises(ValueError, schedule.free_slots, ("den", 0))


def test_shared_gaps_merge_nested_meetings():
    schedule = office()
    schedule.book("den", 610, 620, ["di"])
    schedule.book("den", 560, 599, ["di"])
    schedule.book("den", 800, 900, ["ed"])
    assert schedule.common_free(["ann", "di"]) == [(540, 560), (599, 600), (660, 1020)]


def test_smallest_suitable_room_is_offered():
    schedule = office()
    assert schedule.find_room(700, 730, 2) == "cove"
    assert schedule.find_room(700, 730, 1, ["phone", "screen"]) == "hall"
    assert schedule.find_room(660, 730, 3) is None


def test_earliest_start_beats_a_smaller_room():
    schedule = office()
    assert schedule.suggest(["ann", "di", "ann"], 60) == (540, "cove")
    schedule.book("cove", 540, 800, ["ed"])
    assert schedule.suggest(["ann"], 61) == (660, "den")
    assert schedule.suggest(["ann"], 61, ["phone"]) == (675, "hall")


def test_proposals_respect_the_earliest_time():
    assert office().suggest(["di"], 1, not_before=1019) == (1019, "cove")
    assert office().suggest(["di"], 30, not_before=991) is None
    raises(ValueError, office().suggest, ([], 30), (["di"], 0, ["piano"]))


def test_usage_counts_only_booked_minutes():
    schedule = office()
    schedule.book("hall", 700, 760, ["di"])
    assert (schedule.utilisation("hall"), schedule.utilisation("den")) == (0.25, 0)
    raises(KeyError, schedule.utilisation, ["attic"])


def test_back_to_back_meetings_do_not_add_up():
    schedule = office()
    schedule.book("den", 660, 700, ["di", "ed"])
    schedule.book("cove", 650, 670, ["flo"])
    assert (schedule.peak(), Schedule().peak()) == (4, 0)
