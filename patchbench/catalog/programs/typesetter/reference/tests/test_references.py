import pytest

from typesetter import BibliographyError, MarkupError, format_reference, parse, to_text


def book(author, year, title="T"):
    return {"author": author, "title": title, "year": year, "publisher": "P"}


def test_reader_is_sent_to_a_later_section():
    text = to_text("[ref:b], [num:b], [title:b], [page:b]\n= A\n== *Deep* end {#b}")
    result = text.split("\n")[0]
    assert result == "Section 1.1, 1.1, Deep end, Section 1.1"


def test_several_targets_share_a_noun():
    source = "[ref:a, b, a, c, i]\n= A {#a}\n= B {#b}\n= C {#c}\n+ x {#i}"
    result = to_text(source).split("\n")[0]
    assert result == "Sections 1, 2 and 3 and Item 1"


def test_appendices_have_their_own_noun():
    source = "[ref:a, b]; [ref:c]\n@appendix\n= A {#a}\n= B {#b}\n== C {#c}"
    result = to_text(source).split("\n")[0]
    assert result == "Appendices A and B; Section B.1"


def test_unnumbered_targets_are_named():
    source = (
        "[ref:p, n]; [num:p]; [title:t]\n=* Pre {#p}\n@note label=n\n@end\n@theorem label=t\n@end"
    )
    result = to_text(source).split("\n")[0]
    assert result == "Pre and Note; Pre; Theorem 1"


def test_quoted_title_shows_its_own_reference():
    source = "[title:b]\n= A {#a}\n= On [ref:a] {#b}"
    result = to_text(source).split("\n")[0]
    assert result == "On Section 1"


def test_broken_reference_is_visible():
    assert to_text("[ref:a, x]\n= A {#a}").split("\n")[0] == "??"
    with pytest.raises(MarkupError):
        parse("[ref:x]", strict=True)
    assert parse("a a", strict=True).text() == "a a"


def test_contents_list_two_levels():
    text = to_text("@contents\n=* Pre\n= A[fn:x]\n== B\n=== C")
    assert text.split("\n\n")[0] == "Pre\n1 A\n  1.1 B"
    assert to_text("@contents depth=1\n= A\n== B").split("\n\n")[0] == "1 A"


def test_captions_are_listed_by_kind():
    source = '@figures\n@tables\n@figure\nx\n@end\n@figure "F"\nx\n@end\n@table "T"\n|a|\n@end'
    result = to_text(source).split("\n\n")[:2]
    assert result == ["1 F", "1 T"]


def test_works_are_numbered_as_first_cited():
    works = {"a": book("Al Ash", 1999), "z": book("Zoe Zed", 2001)}
    text = to_text("[cite:z] [cite:a, z|p.~4]\n@bibliography", bibliography=works)
    assert text == "[1] [1, 2, p. 4]\n\n[1] Z. Zed. _T_. P, 2001.\n[2] A. Ash. _T_. P, 1999."


def test_consecutive_citations_become_a_range():
    works = {key: book("Al Ash", 1999) for key in "abcde"}
    text = to_text("[nocite:a, b, c, d][cite:e, c, a, b]", bibliography=works)
    assert text == "[1–3, 5]"


def test_same_year_gets_letters():
    works = {"a": book("Al Ash", 1999, "The Zoo"), "b": book("Al Ash", 1999, "Up")}
    doc = parse("[cite:a, b] [citet:a|p. 2]", bibliography=works, citation_style="author-year")
    assert doc.text() == "(Ash 1999a, 1999b) Ash (1999b, p. 2)"
    assert doc.cited() == [("b", "Ash 1999a"), ("a", "Ash 1999b")]


def test_teams_are_shortened_in_the_text():
    works = {"a": book("A Xu; B Yi; C Zo", 2000), "b": book(["D Ma", "E Ng"], 2001)}
    text = to_text("[cite:a, b]", bibliography=works, citation_style="author-year")
    assert text == "(Ma and Ng 2001; Xu et al. 2000)"
    assert (
        to_text("[citet:a, b|ch. 1]", bibliography=works)
        == "Xu et al. [1] and Ma and Ng [2, ch. 1]"
    )


def test_alpha_labels_depend_on_the_team():
    works = {"a": book("O'Neil, P", 2005), "b": book("A;B;C;D", 1987), "c": book("E;F;G;H;I", 1990)}
    doc = parse("[cite:a, b, c]", bibliography=works, citation_style="alpha")
    assert doc.text() == "[ABCD87, EFG+90, ONe05]"


def test_alpha_labels_are_padded_in_the_list():
    works = {"a": book("Al Ash", 1999), "b": book("Bo Ashe", 1999), "c": book("Cy Li", 2000)}
    lines = to_text("[nocite:*]\n@bibliography", bibliography=works, citation_style="alpha").split(
        "\n"
    )
    assert lines[1:] == ["[Ash99b] Bo Ashe. _T_. P, 1999.", "[Li00]   Cy Li. _T_. P, 2000."]


def test_particles_and_accents_do_not_affect_the_order():
    works = {"v": book("Jo van Dam", 2000), "e": book("Al Éco", 2000), "f": book("Al Fay", 1990)}
    doc = parse("[cite:f, e, v]", bibliography=works, citation_style="author-year")
    assert doc.text() == "(van Dam 2000; Éco 2000; Fay 1990)"


def test_undated_work_comes_last():
    works = {
        "w": {"type": "web", "author": "Al Ash", "title": "W", "url": "u"},
        "b": book("Al Ash", 2000),
    }
    text = to_text(
        "[nocite:*]\n@bibliography", bibliography=works, citation_style="author-year", width=20
    )
    assert text == "Ash, A. (2000). _T_.\n    P.\nAsh, A. (n.d.). W.\n    <u>"


def test_unknown_work_is_visible():
    doc = parse("[cite:a, x]", bibliography={"a": book("Al Ash", 1999)})
    assert doc.text() == "[?]"
    assert doc.cited() == [("a", "1")]
    assert [item.code for item in doc.diagnostics()] == ["missing-bibliography", "unknown-citation"]


def test_article_shows_volume_and_pages():
    entry = {"type": "article", "author": "Jean-Paul M Roy", "title": "Why?", "journal": "J"}
    assert format_reference(entry) == "J.-P. M. Roy. Why? J."
    assert format_reference({**entry, "volume": 3, "pages": 7}) == "J.-P. M. Roy. Why? J 3, p. 7."
    full = {**entry, "volume": 3, "issue": 2, "pages": "7 -- 9"}
    assert format_reference(full) == "J.-P. M. Roy. Why? J 3(2), pp. 7–9."


def test_chapter_credits_its_editors():
    entry = {"type": "chapter", "author": "{The Lab}", "title": "T", "book": "B"}
    assert format_reference(entry) == "The Lab. T. In B."
    assert format_reference({**entry, "editor": "Al Bo"}) == "The Lab. T. In B, ed. A. Bo."
    both = {**entry, "editor": "Al Bo; Cy Do", "publisher": "P"}
    assert format_reference(both) == "The Lab. T. In B, eds. A. Bo and C. Do, P."


def test_names_follow_the_style():
    entry = {**book("King, Al, Jr.; de la Cruz, Bo", 1999), "edition": 2}
    assert (
        format_reference(entry, "alpha") == "Al King Jr. and Bo de la Cruz. T. Edition 2, P, 1999."
    )
    expected = "King, A., Jr. & de la Cruz, B. (1999). T. Edition 2, P."
    assert format_reference(entry, "author-year") == expected


def test_sixth_author_shortens_the_list():
    result = format_reference(book("A;B;C;D;E", 2000))
    assert result == "A, B, C, D and E. T. P, 2000."
    assert format_reference(book("A;B;C;D;E;F", 2000)) == "A, B, C et al. T. P, 2000."


def test_incomplete_entry_is_refused_even_if_uncited():
    with pytest.raises(BibliographyError):
        parse("x", bibliography={"a": {"author": "A", "title": "T"}})
    with pytest.raises(BibliographyError):
        format_reference(book("A", "1999"))


def test_misspelt_entry_is_refused():
    with pytest.raises(BibliographyError):
        format_reference({**book("A", 1999), "yeer": 1})
    with pytest.raises(BibliographyError):
        format_reference({**book("A", 1999), "type": "film"})
    with pytest.raises(BibliographyError):
        format_reference(book("A,", 1999))


def test_index_points_at_sections():
    source = "[index:ox]\n= A\nx[index:Ox] y[index:ox]\n=* End\n[term:ox!wild] z"
    result = parse(source).index()
    assert result == [(0, "ox", ["1"]), (1, "wild", ["End"])]


def test_index_is_filed_by_letter():
    source = "[index:bee][index:Ápe!red][index:3D][index:ant]\n@index"
    text = to_text(source)
    assert text == "Symbols\n3D\n\nA\nant\nÁpe\n  red\n\nB\nbee"


def test_sort_key_moves_an_entry():
    doc = parse("[index:two@2][index:ant][index:zoo]")
    result = [row[1] for row in doc.index()]
    assert result == ["ant", "2", "zoo"]


def test_index_redirects_the_reader():
    source = "= A\n[index:cat][see:cat|pet][see:cow|pet][see:cow|cat][see:cow|pet]\n@index"
    result = to_text(source).split("\n\n")[1]
    assert result == "C\ncat, 1, see also pet\ncow, see cat; pet"


def test_index_marks_take_no_room():
    assert to_text("[index:a] one [index:b] two\n\n[index:c]") == "one two"
    assert to_text("[term:pet!cat] [term:cow|cows]") == "_cat_ _cows_"
    assert to_text("- [nocite:*]\n- b") == "•\n• b"
