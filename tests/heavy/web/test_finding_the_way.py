from live_server import live_server
from playwright.sync_api import expect
from visitor import PHONE


def test_tasks_are_found_by_split_difficulty_and_search(visit):
    me = visit()
    me["#choose"].click()
    me["#split"].select_option("core")
    expect(me["#tasks li"]).to_have_count(9)
    me["#difficulty"].select_option("hard")
    expect(me["#tasks li"]).to_have_count(3)
    me["#search"].fill("PARSING")
    me.press("Enter")
    expect(me["#task-id"]).to_have_text("hard_03")


def test_the_address_names_the_task_and_an_unknown_one_opens_no_other(visit, server):
    me = visit("no_such_task")
    expect(me["#absent"]).to_contain_text("'no_such_task'")
    expect(me["#editor"]).to_be_hidden()
    for address, shown in (("hard_02", "#task-id"), ("%zz<b>", "#absent"), ("easy_01", "#task-id")):
        me.page.goto(f"{server.url}/web#{address}")
        expect(me[shown]).to_contain_text(address[:3])
        expect(me[shown]).to_be_visible()
    me.page.go_back()
    me.page.go_back()
    expect(me["#task-id"]).to_have_text("hard_02")
    expect(me["#editor"]).to_contain_text("LRUCache")


def test_a_long_description_is_shown_whole_as_markdown(visit):
    me = visit("three", **PHONE)
    report = me["#report"]
    expect(report.locator("h3 strong")).to_have_text("values")
    expect(report.locator("pre")).to_have_text("A = 0")
    expect(report.locator("li")).to_have_count(40)
    expect(report).to_contain_text("__init__ and __init__ give x**2 + y**2")
    expect(report).to_contain_text("<img src=x")
    expect(report.locator("a, img")).to_have_text(["the manual"])
    assert report.evaluate("node => node.scrollHeight <= node.clientHeight")
    assert me.fits()
    me["#task summary"].press("Enter")
    expect(me["#editor"]).to_be_in_viewport()


def test_a_server_with_a_key_and_no_shell_asks_for_one_and_explains_the_other(visit, medium):
    with live_server("--no-shell", env={"PATCHBENCH_API_KEY": "sesame"}) as locked:
        me = visit(url=locked.url)
        me["#key"].fill("wrong")
        me.press("Enter")
        expect(me["#key-hint"]).to_contain_text("refused")
        expect(me["#key"]).to_have_value("")
        expect(me["#key"]).to_be_focused()
        me.page.keyboard.type("sesame\n")

        expect(me["#no-shell"]).to_contain_text("This server has no shell")
        expect(me["#no-shell"]).to_be_visible()
        expect(me["#command"]).to_be_hidden()
        me.open("test_code.py")
        me.write("# With no shell, a test is read only.")
        assert "def test_simple_row" in me.code()

        me.open("buggy_code.py")
        me.submit(medium[1])
        expect(me["#status"]).to_contain_text("Solved")
        assert "sesame" not in me.view("curl", "$PATCHBENCH_API_KEY")
        assert "sesame" not in me.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_the_api_docs_work_with_no_other_host(visit):
    me = visit(path="/docs", **PHONE)
    me[".opblock-summary-path[data-path='/health']"].click()
    me.page.get_by_role("button", name="Try it out").click()
    me.page.get_by_role("button", name="Execute").click()
    expect(me[".live-responses-table"]).to_contain_text('"healthy"')
