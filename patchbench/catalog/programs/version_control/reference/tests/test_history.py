import pytest

from version_control import FormatError, Repository, RevisionError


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


def test_parents_are_reached_by_suffixes():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    repo.merge("topic")
    assert repo.show("@^").subject == "ours"
    assert repo.show("HEAD^2").subject == "theirs"
    assert repo.show("main^2~1^0").subject == "base"
    with pytest.raises(RevisionError):
        repo.resolve("HEAD^3")
    with pytest.raises(RevisionError):
        repo.resolve("HEAD~3")


def test_id_prefix_names_a_commit():
    repo = chain("ab")
    assert repo.resolve(repo.head[:4].upper()) == repo.head
    with pytest.raises(RevisionError):
        repo.resolve(repo.head[:3])
    with pytest.raises(RevisionError):
        repo.resolve("HEAD~x")
    with pytest.raises(RevisionError):
        repo.resolve("main@x")
    with pytest.raises(RevisionError):
        repo.resolve("ORIG_HEAD")


def test_tag_hides_a_branch_of_the_same_name():
    repo = chain("ab")
    repo.tag("main", "HEAD~")
    assert repo.show("main").subject == "a"
    assert repo.show("heads/main").subject == "b"


def test_commit_is_found_by_its_message():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    assert repo.show(":/heir").subject == "theirs"
    assert repo.show("HEAD^{/as}").subject == "base"
    with pytest.raises(RevisionError):
        repo.resolve("HEAD^{/heir}")


def test_branch_is_read_as_it_was_earlier():
    repo = chain("abc")
    assert repo.show("@{2}").subject == "a"
    assert repo.show("main@{1 minute ago}").subject == "b"
    assert repo.show("main@{61 seconds ago}").subject == "a"
    with pytest.raises(RevisionError):
        repo.resolve("HEAD@{3}")


def test_earlier_branches_are_counted_back():
    repo = chain("abc")
    repo.switch("x", create=True, start="HEAD~")
    repo.switch("y", create=True, start="HEAD~")
    repo.switch("y")
    assert [repo.show(name).subject for name in ("@{-1}", "@{-2}")] == ["b", "c"]
    with pytest.raises(RevisionError):
        repo.resolve("@{-3}")
    with pytest.raises(RevisionError):
        repo.resolve("@{u}")


def test_new_repository_has_no_history():
    repo = Repository()
    assert repo.log() == []
    assert repo.log("--all") == []
    with pytest.raises(RevisionError):
        repo.show()


def test_ranges_compare_two_branches():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    assert repo.subjects("..topic") == ["theirs"]
    assert repo.subjects("main", "^topic") == ["ours"]
    assert repo.subjects("topic...") == ["theirs", "ours"]
    assert repo.subjects("--all") == ["ours", "theirs", "base"]
    assert repo.ahead_behind("main", "topic~") == (1, 0)


def test_merge_is_listed_alone_or_by_its_parents():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    repo.merge("topic", "join")
    assert repo.subjects("HEAD^!") == ["join"]
    assert repo.subjects("HEAD^@") == ["ours", "theirs", "base"]
    assert repo.subjects(first_parent=True) == ["join", "ours", "base"]
    assert repo.subjects(merges=True) == ["join"]
    assert repo.subjects("topic..", ancestry_path=True) == ["join"]


def test_newer_branch_is_listed_first():
    repo = chain("ab")
    repo.switch("x", create=True, start="HEAD~")
    repo.tick()
    repo.record("c", {"c": "1"})
    assert repo.subjects("main", "x") == ["c", "b", "a"]
    assert repo.merge_bases("main", "x") == [repo.resolve("x~")]
    assert (repo.is_ancestor("main"), repo.is_ancestor("main~")) == (False, True)


def test_wrong_clock_does_not_put_a_parent_first():
    repo = chain("ab")
    repo.tag("t")
    repo.set_time(0)
    repo.record("c", {"c": "1"})
    assert repo.subjects("t", "main") == ["c", "b", "a"]


def test_log_is_paged_before_it_is_reversed():
    repo = chain("abcde")
    assert repo.subjects(skip=1, limit=2, reverse=True) == ["c", "d"]
    assert repo.subjects(limit=0) == []
    assert repo.subjects(since=120, until="1 minute ago") == ["d", "c", "b"]
    with pytest.raises(FormatError):
        repo.log(skip=-1)


def test_log_of_a_file_skips_the_merge_that_carried_it():
    repo = forked({"a": "1"}, {"b": "2"}, {"a": "3"})
    repo.merge("topic")
    assert repo.subjects(paths="a") == ["theirs", "base"]
    assert repo.subjects(paths=["b"]) == ["ours"]
    assert repo.subjects(pickaxe="3") == ["theirs"]


def test_pickaxe_ignores_a_moved_word():
    repo = started({"a": "key\nx\n"})
    repo.record("move", {"a": "x\nkey\n"})
    repo.record("drop", {"a": None})
    assert repo.subjects(pickaxe="key") == ["drop", "base"]


def test_work_is_counted_by_author():
    repo = started({"a": "1"}, user="Cy <c@x>")
    repo.record("Fix b", {"b": "1"}, author="Al <al@y>")
    repo.record("fix c", {"c": "1"})
    assert repo.shortlog() == [("Cy", 2), ("Al", 1)]
    assert repo.shortlog(grep="FIX", email=True) == [("Al <al@y>", 1), ("Cy <c@x>", 1)]
    assert repo.subjects(author="@Y") == ["Fix b"]


def test_file_is_followed_across_a_rename():
    repo = started({"a": lines("wxyz")})
    repo.record("other", {"c": "1"})
    repo.record("move", {"a": None, "b": lines("wxy")})
    repo.record("edit", {"b": "q"})
    assert [(c.subject, p) for c, p in repo.follow("b")] == [
        ("edit", "b"),
        ("move", "b"),
        ("base", "a"),
    ]
    assert repo.follow("never") == []


def test_change_already_upstream_is_marked():
    repo = forked({"a": "1"}, {"b": "2"}, {"b": "2"})
    repo.record("more", {"c": "3"})
    assert [(sign, c.subject) for sign, c in repo.cherry("topic")] == [("-", "ours"), ("+", "more")]


def test_one_line_log_shows_the_names():
    repo = chain("ab")
    repo.create_branch("x")
    repo.tag("v1", message="one")
    assert repo.format_log()[0] == repo.head[:7] + " (HEAD -> main, x, tag: v1) b"
    repo.detach("HEAD~")
    assert repo.format_log("main", template="{refs}") == ["main, x, tag: v1", "HEAD"]


def test_medium_log_indents_the_message():
    repo = Repository(user="Ann <a@x>", zone="+0100")
    repo.record("Top\n\nBody", {"a": "1"})
    text = repo.format_log(template="medium", date="raw")[0]
    assert text.split("\n")[1:] == [
        "Author: Ann <a@x>",
        "Date:   0 +0100",
        "",
        "    Top",
        "",
        "    Body",
        "",
    ]


def test_template_pads_and_cuts_fields():
    repo = Repository(user="Ann <a@x>")
    repo.record("Fix: the Parser!", {"a": "1"})
    assert repo.format_log(template="{author:upper:>5}|{subject:<6}|{email:<3}") == [
        "  ANN|Fix:..|a@x"
    ]
    assert repo.format_log(template="{{{subject:slug}}}{body:wrap}{author:<2}") == [
        "{fix-the-parser}An"
    ]


def test_template_reads_trailers_and_the_committer():
    repo = chain("a")
    repo.record("b\n\nBug: 1\nbug: 2\nSee: 3", {"b": "1"}, author="Al <a@x>", when=0)
    assert repo.format_log(template="{trailer.BUG}/{parents}", limit=1) == [
        "1, 2/" + repo.short_id("@~")
    ]
    assert (
        repo.format_log(template="{committer} {committed}", date="raw")[0] == "Anonymous 60 +0000"
    )


def test_broken_templates_are_refused():
    repo = chain("a")
    with pytest.raises(FormatError):
        repo.format_log(template="{colour}")
    with pytest.raises(FormatError):
        repo.format_log(template="{id:bold}")
    with pytest.raises(FormatError):
        repo.format_log(template="{id")


def test_graph_opens_a_column_for_a_merged_branch():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    assert repo.format_graph("--all") == ["* ours", "| * theirs", "* base"]
    repo.merge("topic", "join")
    assert repo.format_graph() == ["* join", "* | ours", "| * theirs", "* base"]
    assert repo.format_graph("HEAD~2..") == ["* join", "* | ours", "  * theirs"]
