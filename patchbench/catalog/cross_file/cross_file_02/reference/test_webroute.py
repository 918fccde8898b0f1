from webroute import App, parse_target, quote, unquote


def file_server():
    app = App()
    app.route("index", "/files", lambda params, query: query)
    app.route("file", "/files/<name>", lambda params, query: params["name"])
    return app


def follow_link(name):
    app = file_server()
    return app.handle(app.url_for("file", name=name))


def test_unsafe_characters_are_quoted():
    assert quote("a b/é") == "a%20b%2F%C3%A9"


def test_stray_percent_sign_is_left_alone():
    assert unquote("50% off%21") == "50% off!"


def test_empty_segments_are_dropped():
    assert parse_target("//a///b/") == (["a", "b"], {})


def test_query_reaches_the_handler():
    assert file_server().handle("/files?sort=by+name&x=%26") == (200, {"sort": "by name", "x": "&"})


def test_unknown_path_is_not_found():
    assert file_server().handle("/folders/x") == (404, None)


def test_link_to_a_plain_name():
    assert follow_link("notes.txt") == (200, "notes.txt")


def test_link_to_a_name_with_a_space():
    assert follow_link("my notes") == (200, "my notes")


def test_link_to_a_name_with_a_slash():
    assert follow_link("a/b") == (200, "a/b")


def test_link_to_a_name_that_looks_encoded():
    assert follow_link("100%25") == (200, "100%25")
