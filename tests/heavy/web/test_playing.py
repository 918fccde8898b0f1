import subprocess
import sys

from playwright.sync_api import expect
from visitor import PHONE

from patchbench import load_task


def test_a_visitor_solves_a_task_copies_the_calls_and_goes_on(visit, medium):
    me = visit()
    expect(me["#tests li.bad"]).to_have_count(2)
    me.submit(medium[1] + '# it\'s "$HOME" \\ é\n')
    expect(me["#status"]).to_contain_text("Solved")
    expect(me["#reward"]).to_have_text("0.9375")
    expect(me["#tests li.good"]).to_have_count(12)
    expect(me["#terms"]).to_contain_text("terminal_bonus0.3")
    expect(me["#chart"]).to_have_attribute("aria-label", "Score over the steps: 0, 1")

    diff = me.view("Diff", "+    in_quotes = False")
    assert '-        if char == ",":\n' in diff
    shell = me.view("curl", "curl -s")
    assert '"reward":0.9375' in subprocess.check_output(["sh", "-c", shell], text=True)
    script = me.view("Python", "PatchBenchClient")
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0.9375 1.0\n"
    me.write("# written after the end\n")
    expect(me["#view"]).to_contain_text("# written after the end")
    me["#next"].click()
    expect(me["#task-id"]).to_have_text("medium_02")


def test_a_verdict_says_what_the_patch_fixed_and_broke(visit):
    me = visit("three", **PHONE)
    me.submit("a, b, c = 1, 0, 0\n")
    expect(me["#status"]).to_contain_text("1 fixed, 2 broken")
    expect(me["#tests li"]).to_have_text(["✗test_bbroken", "✗test_cbroken", "✓test_afixed"])
    expect(me["#file option:checked"]).to_have_text("buggy_code.py (edited)")
    expect(me["#changes li"]).to_have_text(["buggy_code.pyedited"])
    expect(me[".changed-line"]).to_have_count(1)
    assert me.fits()

    me.submit("a, b, c = 1, 1, 0\n")
    expect(me["#status"]).to_contain_text("1 fixed, 0 broken")
    me.submit("def (")
    expect(me["#status"]).to_contain_text("not valid Python")
    expect(me["#tests .tag"]).to_have_count(0)
    me["#revert"].click()
    me.sees_code("a, b, c = 0, 1, 1\n")
    expect(me["#changes li"]).to_have_count(0)


def test_numbers_are_short_and_never_run_into_each_other(visit):
    me = visit("three")
    me.submit("a, b, c = 1, 1, 0\n")
    expect(me["#reward"]).to_have_text("0.6667")
    expect(me["#status"]).to_have_text("1 fixed, 1 broken; 1 check fails (reward 0.6667).")
    assert "66666" not in me["aside"].inner_html().split("<svg")[0] + me["#terms"].text_content()
    me.submit("a, b, c = 0, 0, 0\n")
    expect(me["#status"]).to_have_text("0 fixed, 2 broken; 3 checks fail (reward 0).")
    read = "async all => all.map((await import('./web/static/numbers.js')).decimal)"
    written = me.page.evaluate(read, [0.99999, 0.00001, -0.0, -0.1 - 0.2, 1])
    assert written == ["0.9999", "0.0001", "0", "-0.3", "1"]


def test_the_diff_and_the_snippets_follow_the_editor_and_are_each_visitors_own(visit):
    first, second = visit("three"), visit("three")
    second.submit("a, b, c = 0, 0, 0\n")
    expect(second["#step"]).to_have_text("1/8")
    for number, name in enumerate(("Diff", "Python", "curl")):
        second.view(name, "a, b, c")
        second.write(f"a, b, c = 1, 1, 1  # edit {number}\n")
        expect(second["#view"]).to_contain_text(f"# edit {number}")
    first.write("a, b, c = 1, 1, 0\n")

    # Both reset before either steps, which goes wrong if they share an id.
    calls = [me.view("curl", "a, b, c = 1").split("\n\n") for me in (second, first)]
    script = "\n".join([calls[0][0], calls[1][0], *calls[0][1:], *calls[1][1:]])
    answers = subprocess.check_output(["sh", "-c", script], text=True)
    assert '"end":"solved"' in answers
    assert '"step_number":1' in answers.rpartition('{"observation"')[2]
    assert (first.steps_on_server(), second.steps_on_server()) == (0, 1)


def test_markup_from_a_patch_is_shown_as_text(visit):
    markup = "<script>document.title = 1</script><img src=x onerror='document.title = 1'>"
    me = visit()
    me.submit(f"def parse_row(line):\n    raise ValueError({markup!r})\n")
    for name in ("Test output", "Diff", "curl", "Python"):
        me.view(name, "<script>document.title = 1</script>")
        expect(me["#view script, #view img"]).to_have_count(0)
    assert me.page.title() == "medium_01 · PatchBench"


def test_what_is_typed_is_what_is_written(visit):
    me = visit()
    me.write("def f(field):")
    line = """return ['"', "'", \"\"\"x\"\"\", ({`fie"""
    me.page.keyboard.type(f"\nif field:\n{line}\n")
    assert me.code().rstrip() == f"def f(field):\n    if field:\n        {line}"
    me.press("Control+a", '"')
    assert me.code() == '"'


def test_each_file_keeps_its_undo_and_scroll_and_one_patch_changes_several(visit):
    task = load_task("cross_file_02")
    [tests], (one, other) = task.project.settings.tests, task.bug
    me = visit(task.id)
    me.open(one)
    me.write(task.reference[one] + "\n" * 200)
    me.press("Space", "x")
    scrolled = me.scroll()
    me.open(other)
    me.enter_editor()
    me.press("Control+z")
    assert me.code() == task.sources[other]
    me.write(task.reference[other])

    me["#view"].get_by_role("button", name=tests).first.click()
    me.sees_code(task.project.readable[tests])
    me.open(one)
    assert me.scroll() == scrolled > 0
    me.enter_editor()
    me.press("Control+z")
    assert not me.code().endswith("x")
    me["#submit"].click()
    expect(me["#status"]).to_contain_text("Solved")


def test_a_whole_episode_is_played_by_keyboard_on_a_phone(visit, medium):
    me = visit("easy_01", **PHONE)
    me.settle()
    me.tab_to("#editor", most=7)
    me.press("Escape", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter")
    expect(me["#tasks a"].first).to_be_visible()
    me.page.keyboard.type("medium_0")
    assert me.fits()
    me.press("ArrowDown", "ArrowDown", "ArrowUp", "Enter")
    me.sees_code(medium[0])
    me.settle()
    me.press("Shift+Tab", "Enter", "Control+a")  # "Skip to the editor" is the page's first stop.
    me.page.keyboard.insert_text(medium[1])
    me.press("Control+Enter")
    expect(me["#status"]).to_contain_text("Solved")
    me.press("Escape", "Tab")
    expect(me["#submit"]).to_be_focused()
    assert me.fits()
