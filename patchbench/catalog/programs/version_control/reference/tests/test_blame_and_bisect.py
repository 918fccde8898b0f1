import pytest

from version_control import DirtyError, FormatError, PathError, RefError, Repository, StateError


def started(files, **options):
    repo = Repository(**options)
    repo.record("base", files)
    return repo


def forked(base, ours, theirs):
    repo = Repository()
    repo.record("base", base)
    repo.switch("topic", create=True)
    repo.record("theirs", theirs)
    repo.switch("main")
    repo.record("ours", ours)
    return repo


def chain(names):
    repo = Repository()
    for name in names:
        repo.tick()
        repo.record(name, {name: name + "\n"})
    return repo


def lines(letters):
    return "".join(letter + "\n" for letter in letters)


def test_lines_are_credited_to_their_commits():
    repo = started({"f": lines("abc")})
    repo.record("edit", {"f": lines("xabY")})
    assert [(b.commit.subject, b.number) for b in repo.blame("f")] == [
        ("edit", 1),
        ("base", 1),
        ("base", 2),
        ("edit", 4),
    ]
    assert [b.text for b in repo.blame("f", lines=(3, 9))] == ["b", "Y"]


def test_blame_looks_behind_a_rename():
    repo = started({"f": lines("abc")})
    repo.record("move", {"f": None, "g": lines("abX")})
    assert [b.path for b in repo.blame("g")] == ["f", "f", "g"]
    repo.config.set("diff.renames", False)
    assert [b.path for b in repo.blame("g")] == ["g", "g", "g"]


def test_blame_enters_a_merged_branch():
    repo = forked({"f": lines("abc")}, {"f": lines("Xbc")}, {"f": lines("abY")})
    repo.merge("topic", "join")
    assert [b.commit.subject for b in repo.blame("f")] == ["ours", "base", "theirs"]
    assert repo.blame("f", first_parent=True)[2].commit.subject == "join"


def test_reformatting_is_seen_through():
    repo = started({"f": "a\nb\n"})
    repo.record("tidy", {"f": " a\nB\nc\n"})
    assert [b.commit.subject for b in repo.blame("f", whitespace="all")] == ["base", "tidy", "tidy"]
    assert [b.commit.subject for b in repo.blame("f", ignore=["HEAD"])] == ["base", "base", "tidy"]


def test_owners_are_ranked_by_lines():
    repo = started({"f": lines("ab")}, user="Zo <z@x>")
    repo.record("more", {"f": lines("abc")}, author="Al <a@x>")
    assert repo.ownership("f") == [("Zo", 2), ("Al", 1)]
    assert repo.ownership("f", lines=(2, 3)) == [("Al", 1), ("Zo", 1)]
    with pytest.raises(FormatError):
        repo.blame("f", lines=(4, 5))
    with pytest.raises(PathError):
        repo.blame("g")


def test_search_finds_the_first_bad_commit():
    repo = chain("abcdefg")
    step = repo.bisect_run("HEAD", "HEAD~6", lambda files: "e" not in files)
    assert (step.status, step.commits[0].subject, step.remaining) == ("found", "e", 1)
    assert (repo.branch, repo.operation, len(repo.files)) == ("main", None, 7)


def test_manual_search_halves_the_suspects():
    repo = chain("abcdef")
    assert repo.bisect_start("HEAD", "HEAD~5").remaining == 5
    assert (repo.show().subject, repo.operation) == ("c", "bisect")
    assert repo.bisect_mark("good").remaining == 3
    assert repo.show().subject == "d"
    assert repo.bisect_mark("bad").status == "found"


def test_untestable_commit_leaves_two_suspects():
    repo = chain("abc")
    repo.detach()
    step = repo.bisect_run("HEAD", "HEAD~2", lambda files: None)
    assert (step.status, [c.subject for c in step.commits]) == ("stuck", ["c", "b"])
    assert (repo.branch, repo.show().subject) == (None, "c")


def test_contradictory_verdict_is_not_kept():
    repo = chain("abcd")
    repo.bisect_start("HEAD", "HEAD~3")
    with pytest.raises(StateError):
        repo.bisect_mark("good", "main")
    with pytest.raises(FormatError):
        repo.bisect_mark("fine")
    with pytest.raises(StateError):
        repo.bisect_start("main", "main~")
    with pytest.raises(RefError):
        repo.delete_branch("main", force=True)
    assert repo.bisect_mark("good").remaining == 2


def test_search_needs_a_clean_start():
    repo = chain("abc")
    with pytest.raises(StateError):
        repo.bisect_reset()
    repo.write({"a": "edit"})
    with pytest.raises(DirtyError):
        repo.bisect_start("HEAD", "HEAD~2")
