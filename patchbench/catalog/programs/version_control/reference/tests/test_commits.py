import pytest

from version_control import CommitError, FormatError, Repository, format_time, parse_time


def started(files, **options):
    repo = Repository(**options)
    repo.record("base", files)
    return repo


def chain(names):
    repo = Repository()
    for name in names:
        repo.tick()
        repo.record(name, {name: name + "\n"})
    return repo


def test_commit_is_signed_by_author_and_committer():
    repo = Repository(user="Ann <a@x>", time=7200, zone="-0130")
    repo.record("one", {"a": "1"}, author="Bo Li <b@x>", when="1 hour ago")
    assert repo.show().author == ("Bo Li", "b@x", 3600, -90)
    assert repo.show().committer == ("Ann", "a@x", 7200, -90)
    assert repo.show().parents == ()


def test_untidy_message_is_cleaned():
    repo = Repository()
    repo.record("\nFix the \nparser\n\n\nDetails.\n\n", {"a": "1"})
    assert repo.show().message == "Fix the\nparser\n\nDetails."
    assert repo.show().subject == "Fix the parser"
    assert repo.show().body == "Details."
    assert repo.show().trailers == []


def test_empty_commits_need_permission():
    repo = started({"a": "1"})
    with pytest.raises(CommitError):
        repo.commit("again")
    with pytest.raises(CommitError):
        repo.commit(" \n", allow_empty=True)
    repo.commit("again", allow_empty=True)
    assert repo.subjects() == ["again", "base"]


def test_sign_off_joins_the_trailers_once():
    repo = Repository(user="Ann <a@x>")
    repo.record("Fix\n\nCloses: 4", {"a": "1"}, signoff=True)
    repo.amend(signoff=True)
    assert repo.show().message == "Fix\n\nCloses: 4\nSigned-off-by: Ann <a@x>"
    repo.amend("Note: x", signoff=True)
    assert repo.show().trailers == [("Signed-off-by", "Ann <a@x>")]


def test_part_of_the_index_is_committed():
    repo = Repository({"a": "1", "b": "2"})
    repo.add()
    repo.commit("only a", paths="a")
    assert repo.tree() == {"a": "1"}
    assert repo.status() == {"b": "A "}


def test_amending_keeps_the_original_author():
    repo = started({"a": "1"}, user="Ann <a@x>", time=5, zone="+0100")
    repo.user = "Bo <b@x>"
    repo.set_time(99, "+0200")
    repo.write({"b": "2"})
    repo.add()
    repo.amend()
    assert repo.show().author == ("Ann", "a@x", 5, 60)
    assert repo.show().committer == ("Bo", "b@x", 99, 120)
    assert (repo.subjects(), repo.tree()) == (["base"], {"a": "1", "b": "2"})


def test_amending_can_replace_the_author():
    repo = chain("ab")
    repo.amend("c", author="Cy <c@x>", when=7)
    assert repo.show().author == ("Cy", "c@x", 7, 0)
    assert repo.subjects() == ["c", "a"]
    assert [entry.action for entry in repo.reflog()] == ["amend", "commit", "commit"]


def test_same_work_gives_the_same_id():
    assert chain("ab").head == chain("ab").head
    assert chain("ab").head != chain("ba").head
    assert chain("ab").show().tree == chain("ba").show().tree


def test_bad_identities_and_zones_are_refused():
    with pytest.raises(FormatError):
        Repository(user="ann")
    with pytest.raises(FormatError):
        Repository(user="<a@x>")
    with pytest.raises(FormatError):
        Repository(zone="+0160")
    with pytest.raises(FormatError):
        Repository(zone="+1500")
    assert Repository(zone="+1459").tick(0) == 0


def test_clock_follows_dates_and_ticks():
    repo = Repository(time="1970-01-02")
    assert repo.tick() == 86460
    repo.set_time("yesterday")
    assert repo.time == 60
    with pytest.raises(FormatError):
        repo.tick(-1)


def test_calendar_dates_respect_their_zone():
    assert parse_time("1970-01-02 01:30") == 91800
    assert parse_time("1970-01-01T02:00:05 +0200") == 5
    assert parse_time("1970-01-01 -0030") == 1800
    with pytest.raises(FormatError):
        parse_time("2023-02-29")


def test_phrases_count_back_from_now():
    assert parse_time("1 Week 2 days ago", 777601) == 1
    assert parse_time("3.minutes.ago", 200) == 20
    assert parse_time("now", 9) == 9
    with pytest.raises(FormatError):
        parse_time("2 moons ago")
    with pytest.raises(FormatError):
        parse_time("days ago")
    with pytest.raises(FormatError):
        parse_time("soon")


def test_times_are_written_in_their_own_zone():
    assert format_time(0, -90) == "1969-12-31 22:30:00 -0130"
    assert format_time(86000, 60, "short") == "1970-01-02"
    assert format_time(5, 60, "utc") == "1970-01-01 00:00:05 +0000"
    assert format_time(5, 330, "raw") == "5 +0530"
    with pytest.raises(FormatError):
        format_time(0, style="long")


def test_ages_round_down_to_one_unit():
    assert format_time(0, style="relative", now=3599) == "59 minutes ago"
    assert format_time(0, style="relative", now=3600) == "1 hour ago"
    assert format_time(0, style="relative", now=60 * 86400) == "2 months ago"
    assert format_time(0, style="relative") == "just now"
    assert format_time(1, style="relative") == "in the future"
