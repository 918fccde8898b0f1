import pytest

from version_control import ConfigError, PathError, Repository, glob_match


def started(files, **options):
    repo = Repository(**options)
    repo.record("base", files)
    return repo


def test_build_products_are_ignored():
    repo = Repository({".vcignore": "# junk\n\n*.o\n!keep.o\n", "x/a.o": "", "keep.o": ""})
    assert repo.add() == [".vcignore", "keep.o"]
    assert repo.check_ignore("x/a.o") == (".vcignore", 3, "*.o")
    assert repo.status("x", ignored=True) == {"x/a.o": "!!"}


def test_ignored_file_can_be_forced_in():
    repo = Repository({".vcignore": "*.o", "a.o": ""})
    with pytest.raises(PathError):
        repo.add("a.o")
    assert repo.add("a.o", force=True) == ["a.o"]
    assert repo.check_ignore("a.o") is None


def test_nothing_returns_from_an_ignored_folder():
    repo = Repository({".vcignore": "out/\n!out/keep\n"})
    assert repo.check_ignore("out/keep") == (".vcignore", 1, "out/")
    assert repo.check_ignore("src/out/x") == (".vcignore", 1, "out/")
    assert repo.check_ignore("out") is None


def test_deeper_rules_win_and_are_anchored_to_their_folder():
    repo = Repository({".vcignore": "*.log", "d/.vcignore": "!a.log\n/tmp"})
    assert repo.check_ignore("d/a.log") is None
    assert repo.check_ignore("d/tmp") == ("d/.vcignore", 2, "/tmp")
    assert repo.check_ignore("d/e/tmp") is None
    assert repo.check_ignore("a.log") == (".vcignore", 1, "*.log")


def test_rules_can_overlook_case():
    repo = Repository({".vcignore": "*.bak", ".vcattributes": "*.bak old"})
    assert repo.check_ignore("A.BAK") is None
    repo.config.set("Core.IgnoreCase", "Yes")
    assert repo.check_ignore("A.BAK") == (".vcignore", 1, "*.bak")
    assert repo.attributes("A.BAK") == {"old": True}


def test_stars_stay_inside_one_folder():
    assert glob_match("*.py", "a/b.py") is False
    assert glob_match("a/**/b.py", "a/b.py") is True
    assert glob_match("a/**", "a/b/c") is True
    assert glob_match("a?c", "a/c") is False
    assert glob_match("a?c", "aBC", ignore_case=True) is True


def test_classes_and_escapes_pick_single_characters():
    assert glob_match("[a-cx]1", "c1") is True
    assert glob_match("[!a-c]1", "b1") is False
    assert glob_match("[!a-c]1", "d1") is True
    assert glob_match("[c-a]", "b") is False
    assert glob_match("\\*", "*") is True
    assert glob_match("\\*", "a") is False


def test_attributes_pile_up_from_the_root():
    repo = Repository(
        {".vcattributes": "* text who=me\n*.png binary", "d/.vcattributes": "a !who -text"}
    )
    assert repo.attributes("a") == {"text": True, "who": "me"}
    assert repo.attributes("d/a") == {"text": False}
    assert repo.attributes("i.png")["merge"] is False


def test_windows_line_ends_are_stored_plain():
    repo = started({".vcattributes": "*.bat eol=crlf", "a.bat": "x\r\n", "b": "y\r\n"})
    assert repo.read("a.bat") == "x\n"
    assert repo.read("b") == "y\r\n"
    assert repo.status() == {}
    assert repo.clone().files["a.bat"] == "x\r\n"


def test_clone_chooses_its_own_line_ends():
    repo = started({".vcattributes": "* text\nraw -text", "+a": "1\n", "raw": "2\n", "z": "\0\n"})
    copy = repo.clone(config={"core.eol": "crlf"})
    assert [copy.files[path] for path in ("+a", "raw", "z")] == ["1\r\n", "2\n", "\0\n"]
    assert copy.status() == {}


def test_settings_are_converted_and_can_be_undone():
    repo = Repository(config={"diff.context": "0", "diff.renames": "off", "core.abbrev": 7})
    assert repo.config.changed() == {"diff.context": 0, "diff.renames": False}
    repo.config.unset("DIFF.context")
    assert repo.config.get("diff.context") == 3


def test_bad_settings_are_refused():
    config = Repository().config
    with pytest.raises(ConfigError):
        config.get("colour")
    with pytest.raises(ConfigError):
        config.set("pull.rebase", "maybe")
    with pytest.raises(ConfigError):
        config.set("gc.depth", -1)
    with pytest.raises(ConfigError):
        config.set("merge.ff", "often")


def test_short_ids_have_a_chosen_length():
    repo = started({"a": "1"}, config={"core.abbrev": 4})
    assert repo.short_id() == repo.head[:4]
    repo.config.set("core.abbrev", 40)
    assert repo.short_id() == repo.head
    with pytest.raises(ConfigError):
        repo.config.set("core.abbrev", 3)
    with pytest.raises(ConfigError):
        repo.config.set("diff.threshold", 101)
