from buggy_code import IgnoreList, match_name, match_path, split_path


def attempt(call, *args):
    try:
        return call(*args)
    except ValueError:
        return "ValueError"


def load(text, base=""):
    rules = IgnoreList()
    rules.add(text, base)
    return rules


def names(pattern, candidates):
    return [name for name in candidates if match_name(pattern, name)]


def probe_normalising():
    return [attempt(split_path, p) for p in ("", "/x/./y//", "x/y/z/../../w", "../x", "x/..")]


def probe_stars():
    return names("t*_*s", ["t_s", "test_as", "t_sx", "ts", "at_s", "T_s"]), names("*", ["", "q"])


def probe_single_characters():
    return names("?.?", ["a.c", ".c", "ab.c", "a.", "..."])


def probe_ranges():
    return names("[2-4k7-8]", "12345789k-["), names("r[m-m]t", ["rmt", "rnt", "rm"])


def probe_negated_classes():
    return names("[!p-r]", "oprs!"), names("[^xy]", "xyz^"), names("[x!]", "x!z")


def probe_literal_members():
    return names("[]k]", "]kj"), names("[-k-]", "-kj"), names("[!]]", "]k"), names("[+-]", "+,-")


def probe_escapes():
    return names("\\[x\\]y", ["[x]y", "xy"]), names("q\\*", ["q*", "qq"])


def probe_malformed():
    return [attempt(match_name, p, "k") for p in ("k[", "[9-0]", "\\", "[!]", "[k]")]


def probe_spanning():
    paths = ["s/t.c", "s/u/v/t.c", "t.c", "s", "s/u/../t.c"]
    return [[match_path(g, p) for p in paths] for g in ("s/**/*.c", "**/t.c", "s/**", "s/*")]


def probe_counting_rules():
    rules = IgnoreList()
    counts = [rules.add("#a\nb\n\n!\n\\!c\n"), rules.add("   \nd\n")]
    return counts, len(rules), [rules.explain(p) for p in ("#a", "b", "!c", "d")]


def probe_trailing_spaces():
    rules = load("one \ntwo\\ \nsix\\   ")
    return [rules.explain(p) for p in ("one", "one ", "two", "two ", "six ")]


def probe_anchoring():
    return load("/v\ne/*.h\nw").keep(["v", "e/v", "e/i.h", "f/e/i.h", "e/f/w", "w", "v/k"])


def probe_directories():
    rules = load("bin/")
    answers = [rules.ignored("bin"), rules.ignored("bin", True), rules.explain("bin")]
    return answers, rules.explain("u/bin", True), rules.keep(["u/bin", "u/bin/", "bin/sh"])


def probe_precedence():
    rules = load("!a.x\n*.x\n!b.x")
    return [(rules.ignored(p), rules.explain(p)) for p in ("a.x", "b.x", "c.y")]


def probe_parents():
    rules = load("in\nvar\n!f\n!etc/\ng")
    return [rules.explain(p) for p in ("var/in/f", "var/f", "etc/g", "etc/h", "etc/in/f")]


def probe_bases():
    rules = load("*.t")
    rules.add("!/a.t\nq", "p/q/")
    return rules.keep(["p/q/a.t", "p/q/r/a.t", "p/z/a.t", "p/q/", "p/q/q", "q"])


def probe_failed_add():
    rules = load("m")
    return attempt(rules.add, "n\n[o"), attempt(rules.add, "o\\"), len(rules), rules.keep("mn")
