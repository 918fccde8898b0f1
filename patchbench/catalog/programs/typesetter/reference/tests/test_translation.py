import pytest

from typesetter import (
    DataError,
    MessageCatalogue,
    check_translations,
    extract_messages,
    pseudo_translate,
    read_po,
    translate,
    write_po,
)


def test_repeated_message_is_listed_once():
    assert extract_messages("@author A\n= Hi\nHi\n\n`x` 12").messages() == [
        ("Hi", "", False, (2, 3))
    ]


def test_translation_keeps_the_structure():
    assert (
        translate("= Hi {#a}\n- a *b*\n- c", {"Hi": "Ho", "a *b*": "_x_"})
        == "= Ho {#a}\n\n- _x_\n- c"
    )


def test_unusable_translations_are_refused():
    with pytest.raises(DataError):
        translate("a", {}, missing="error")
    with pytest.raises(DataError):
        translate("= a", {"a": "b\\\nc"})


def test_fuzzy_translation_needs_consent():
    catalogue = MessageCatalogue()
    catalogue.set("a", "b", fuzzy=True)
    assert translate("a", catalogue) == "a"
    assert translate("a", catalogue, fuzzy=True) == "b"


def test_progress_counts_words():
    catalogue = extract_messages("a b\n\nc")
    catalogue.set("a b", "x")
    assert catalogue.progress() == {"translated": 1, "fuzzy": 0, "missing": 1, "percent": 66}


def test_edited_message_borrows_a_translation():
    old = MessageCatalogue({"a b c": "x", "d": "y", "e": ""})
    new = extract_messages("A b z\n\nd\n\ne")
    assert old.updated(new).messages() == [
        ("A b z", "x", True, (1,)),
        ("d", "y", False, (3,)),
        ("e", "", False, (5,)),
    ]
    assert old.obsolete(new) == ["a b c"]


def test_catalogue_is_written_for_translators():
    catalogue = extract_messages('"a"')
    catalogue.set('"a"', "b\n", fuzzy=True)
    assert write_po(catalogue) == '#: 1\n#, fuzzy\nmsgid "\\"a\\""\nmsgstr "b\\n"'


def test_catalogue_is_read_back():
    text = 'msgid ""\nmsgstr "h"\n#: 4 x\n#, c, fuzzy\nmsgid "a"\n"b"\nmsgstr "\\t"'
    assert read_po(text).messages() == [("ab", "\t", True, (4,))]


def test_broken_catalogues_are_refused():
    with pytest.raises(DataError):
        read_po('msgid "a"')
    with pytest.raises(DataError):
        read_po('msgstr "a"')
    with pytest.raises(DataError):
        read_po('msgid "\\q"\nmsgstr ""')
    with pytest.raises(DataError):
        read_po('msgid "a"\nmsgstr ""\n' * 2)


def test_lost_markup_is_reported():
    catalogue = MessageCatalogue({"[ref:a] b.": "c", "d": "*e", "f": "[fn:]", "`g`": "x `g`"})
    assert check_translations(catalogue) == [
        ("[ref:a] b.", "references"),
        ("[ref:a] b.", "ending"),
        ("d", "markup"),
        ("f", "markup"),
    ]


def test_pseudo_translation_spares_code():
    assert pseudo_translate("Use `use` [link:a|it]") == "Úsé `use` [link:a|ít]"
