from buggy_code import Buffer

ANSWERING = ("undo", "redo", "backspace", "delete", "replace_all", "position")


def trace(buffer, *commands):
    """Run commands, noting each documented answer and the state that follows."""
    states = []
    for command in commands:
        name, *args = (command,) if isinstance(command, str) else command
        try:
            answer = getattr(buffer, name)(*args)
            answer = answer if name in ANSWERING else None
        except IndexError:
            answer = "IndexError"
        except RuntimeError:
            answer = "RuntimeError"
        except ValueError:
            answer = "ValueError"
        states.append((answer, buffer.text, buffer.cursor, buffer.history(), buffer.is_modified()))
    return states


def keys(pieces):
    return [("insert", piece) for piece in pieces]


def probe_replace_undo_redo():
    return trace(
        Buffer("red fox"), ("move", 7), ("replace", 0, 3, "brown"), "undo", "undo", "redo", "redo"
    )


def probe_positions():
    return trace(Buffer("x\n\nlong"), "position", ("move", 2), "position", ("move", 6), "position")


def probe_going_to_lines():
    places = [(3, 2), (1, 40), (2, 5), (3, -2), (1,), (4,), (0,)]
    return trace(Buffer("top\n\nend"), *[("goto", *place) for place in places])


def probe_bounds():
    ranges = [("replace", *pair, "!") for pair in ((-1, 0), (3, 2), (2, 5), (4, 4))]
    return trace(Buffer("wxyz"), ("move", 5), ("move", -1), *ranges)


def probe_erasing():
    return trace(
        Buffer("12345678"),
        ("move", 4),
        "delete",
        "backspace",
        ("delete", 7),
        ("backspace", 7),
        "undo",
    )


def probe_empty_edits():
    return trace(
        Buffer(),
        *keys(["p", "", "q"]),
        "delete",
        ("backspace", 0),
        *keys("r"),
        "undo",
        ("replace", 0, 0, ""),
    )


def probe_typing_runs():
    return trace(Buffer("."), *keys(["h", "i", "\n", "y", "ou", "!"]), "undo", "undo")


def probe_interrupted_typing():
    key = ("insert", "k")
    return trace(
        Buffer(), key, ("goto", 1), key, "mark_saved", key, ("replace", 0, 0, "j"), key, "undo", key
    )


def probe_limit():
    return trace(Buffer("", 2), *keys(["11", "22", "33"]), "undo", "undo", "undo", "redo")


def probe_smallest_limit():
    return trace(Buffer("z", 1), *keys("x\n"), "undo", "undo")


def probe_zero_limit():
    return Buffer("z", 0).text


def probe_groups():
    return trace(
        Buffer("mid"),
        *keys("("),
        "begin",
        *keys("<"),
        "begin",
        ("move", 5),
        *keys(">"),
        "end",
        "end",
        "undo",
        "redo",
    )


def probe_group_misuse():
    return trace(
        Buffer("g"), "end", "begin", "undo", "redo", "mark_saved", "end", "begin", "delete", "end"
    )


def probe_replace_all():
    return trace(
        Buffer("ooo no!"),
        ("replace_all", "o", "oh"),
        "undo",
        ("replace_all", "q", ""),
        ("replace_all", "oo", ""),
    )


def probe_saved_point():
    return trace(
        Buffer("s"),
        *keys(["tt", "uu"]),
        "mark_saved",
        "undo",
        "redo",
        "undo",
        *keys(["uu"]),
        "undo",
        "undo",
    )


def probe_bad_arguments():
    return trace(
        Buffer("abc"), ("move", 1), ("delete", -2), ("backspace", -1), ("replace_all", "", "")
    )
