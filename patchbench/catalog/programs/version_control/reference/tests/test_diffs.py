import pytest

from version_control import (
    CorruptError,
    DirtyError,
    FormatError,
    PatchError,
    Repository,
    apply_delta,
    diff_lines,
    make_delta,
    patch_text,
    similarity,
    unified_diff,
    word_diff,
)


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


def lines(letters):
    return "".join(letter + "\n" for letter in letters)


def test_changed_line_is_removed_then_added():
    assert diff_lines("a\nb\nc", "a\nx\nc") == [
        (" ", "a\n"),
        ("-", "b\n"),
        ("+", "x\n"),
        (" ", "c"),
    ]
    assert [sign for sign, _ in diff_lines(lines("ab"), lines("ba"))] == ["-", " ", "+"]
    assert [sign for sign, _ in diff_lines(lines("abc"), lines("xyabz"))] == list("++  -+")


def test_spacing_can_be_overlooked():
    assert unified_diff("a \n", "a\n", whitespace="trailing") == ""
    assert diff_lines("a  b\n", "a b \n", "change") == [(" ", "a  b\n")]
    assert len(diff_lines("ab\n", "a b\n", "change")) == 2
    assert len(diff_lines("ab\n", "a b\n", "all")) == 1
    with pytest.raises(FormatError):
        diff_lines("", "", "some")


def test_nearby_changes_share_a_hunk():
    assert (
        unified_diff(lines("abcd"), lines("XbcY"), 1) == "@@ -1,4 +1,4 @@\n-a\n+X\n b\n c\n-d\n+Y\n"
    )
    assert (
        unified_diff(lines("abcde"), lines("bcdY"), 1)
        == "@@ -1,2 +1 @@\n-a\n b\n@@ -4,2 +3,2 @@\n d\n-e\n+Y\n"
    )
    with pytest.raises(FormatError):
        unified_diff("", "", -1)


def test_missing_final_newline_survives_a_round_trip():
    patch = unified_diff("a", "a\n")
    assert patch == "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n"
    assert patch_text("a", patch) == "a\n"
    assert patch_text("a\n", patch, reverse=True) == "a"


def test_insertion_without_context_lands_in_place():
    patch = unified_diff(lines("abc"), lines("abXc"), 0)
    assert patch == "@@ -2,0 +3 @@\n+X\n"
    assert patch_text(lines("abc"), patch) == lines("abXc")


def test_words_are_marked_in_place():
    assert word_diff("the red fox", "the blue fox") == "the [-red-]{+blue+} fox"
    assert word_diff("a b", "a") == "a[- b-]"
    assert word_diff("a", "a c") == "a{+ c+}"


def test_delta_rebuilds_the_new_text():
    steps = make_delta("one\ntwo\nsix\nten\n", "one\n2\nsix\n")
    assert steps == [("copy", 0, 4), ("insert", "2\n"), ("copy", 8, 4)]
    assert apply_delta("one\ntwo\nsix\n", steps) == "one\n2\nsix\n"
    with pytest.raises(CorruptError):
        apply_delta("one\ntwo\nsix", steps)


def test_staged_and_unstaged_edits_are_shown_apart():
    repo = started({"a": "1\n"})
    repo.write({"a": "2\n"})
    repo.add()
    repo.write({"a": "3\n", "new": "x"})
    assert repo.diff() == "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-2\n+3\n"
    assert repo.diff(staged=True).endswith("-1\n+2\n")
    assert repo.diff("HEAD").endswith("-1\n+3\n")
    assert repo.diff("HEAD", staged=True).endswith("-1\n+2\n")


def test_three_dots_show_only_the_other_side():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    assert repo.changes("...topic") == [("A", None, "c")]
    assert repo.changes("main..topic") == [("D", "b", None), ("A", None, "c")]
    assert repo.changes("main", "topic", paths="b") == [("D", "b", None)]
    assert repo.diff("HEAD~^!").startswith("--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n")


def test_half_kept_file_counts_as_renamed():
    repo = started({"a": lines("wxyz")})
    repo.record("move", {"a": None, "b": lines("wxpq")})
    assert repo.numstat("HEAD^!") == [("a => b", 2, 2)]
    assert len(repo.changes("HEAD^!", renames=False)) == 2
    repo.config.set("diff.threshold", 51)
    assert len(repo.changes("HEAD^!")) == 2


def test_rename_prefers_the_same_file_name():
    repo = started({"d/x": "1\n", "e": ""})
    repo.record("move", {"d/x": None, "a": "1\n", "z/x": "1\n", "e": None, "f": ""})
    assert [change.kind for change in repo.changes("HEAD^!")] == ["A", "D", "A", "R"]
    assert similarity(lines("aab"), lines("ba")) == 66


def test_binary_files_are_only_named():
    repo = started({".vcattributes": "b -diff", "a": "\0", "b": "1"})
    repo.write({"a": "x", "b": "2"})
    assert repo.diff(paths="b") == "--- a/b\n+++ b/b\nBinary files differ\n"
    assert repo.diffstat() == ["a | binary", "b | binary", "2 files changed"]
    with pytest.raises(PatchError):
        repo.apply(repo.diff())


def test_spacing_only_edit_is_left_out():
    repo = started({"a": "x\n"})
    repo.write({"a": "x \n"})
    assert repo.diff(whitespace="trailing") == ""
    assert repo.diffstat() == ["a | 2 +-", "1 file changed, 1 insertion, 1 deletion"]


def test_long_bars_are_scaled():
    repo = started({"big": "", "s": "1\n"})
    repo.write({"big": "x\n" * 10, "s": ""})
    assert repo.diffstat(width=5)[:2] == ["big | 10 +++++", "s   |  1 -"]
    with pytest.raises(FormatError):
        repo.diffstat(width=0)


def test_whole_commit_is_applied_and_undone_as_a_patch():
    repo = started({"a": lines("wxyz"), "b": "1\n"})
    repo.record("next", {"a": None, "c": lines("wxyQ"), "b": None, "d": "2\n"})
    patch = "Some prose\n" + repo.diff("HEAD^!")
    repo.apply(patch, reverse=True)
    assert repo.files == repo.tree("HEAD~")
    assert repo.apply(patch) == {"b": [(0, 0)], "c": [(0, 0)], "d": [(0, 0)]}
    assert repo.status() == {}


def test_patch_follows_shifted_lines():
    repo = Repository({"f": lines("12abc")})
    patch = "--- f\told\n+++ f\tnew\n" + unified_diff(lines("abc"), lines("aXc"))
    assert repo.apply(patch, check=True) == {"f": [(2, 0)]}
    assert repo.files == {"f": lines("12abc")}
    repo.apply(patch, stage=True)
    assert repo.tree(None) == {"f": lines("12aXc")}


def test_fuzz_forgives_changed_context():
    repo = Repository({"f": lines("QbcdR")})
    patch = "--- a/f\n+++ b/f\n" + unified_diff(lines("abcde"), lines("abXde"))
    with pytest.raises(PatchError):
        repo.apply(patch)
    assert repo.apply(patch, fuzz=2) == {"f": [(0, 1)]}
    assert repo.files["f"] == lines("QbXdR")


def test_second_hunk_inherits_the_offset():
    patch = "@@ -1 +1 @@\n-a\n+A\n@@ -3 +3 @@\n-x\n+X\n"
    assert patch_text(lines("12axx"), patch) == lines("12AxX")
    assert patch_text("\nb\n", "@@ -1,2 +1 @@\n\n-b\n") == "\n"


def test_malformed_hunks_are_refused():
    with pytest.raises(PatchError):
        patch_text("a\n", "@@ one @@\n")
    with pytest.raises(PatchError):
        patch_text("a\n", "@@ -1 +1 @@\n-a\n")
    with pytest.raises(PatchError):
        patch_text("a\n", "@@ -1 +1 @@\n?a\n")
    with pytest.raises(PatchError):
        patch_text("a\nb\n", "@@ -1 +1 @@\n-a\n b\n")
    with pytest.raises(PatchError):
        patch_text("a\n", "hello\n")


def test_patch_must_agree_with_the_files_present():
    repo = Repository({"f": "1\n2\n"})
    with pytest.raises(PatchError):
        repo.apply("--- a/g\n+++ b/g\n")
    with pytest.raises(PatchError):
        repo.apply("--- /dev/null\n+++ b/f\n")
    with pytest.raises(PatchError):
        repo.apply("--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\n")
    assert repo.files == {"f": "1\n2\n"}


def test_patch_needs_proper_headers():
    repo = Repository()
    with pytest.raises(PatchError):
        repo.apply("nothing\n")
    with pytest.raises(PatchError):
        repo.apply("--- a/f\n")
    with pytest.raises(PatchError):
        repo.apply("--- /dev/null\n+++ /dev/null\n")


def test_staging_a_patch_does_not_sweep_in_other_edits():
    repo = started({"f": "1\n"})
    repo.write({"f": "1\n2\n"})
    with pytest.raises(DirtyError):
        repo.apply("--- f\n+++ f\n@@ -1 +1 @@\n-1\n+0\n", stage=True)
    assert repo.files == {"f": "1\n2\n"}
