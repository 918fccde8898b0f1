"""The page in a real browser. Needs `pip install playwright` and a Chromium."""

import shutil
import subprocess
import sys

import pytest
from live_server import live_server
from playwright.sync_api import expect, sync_playwright

from patchbench import load_task
from patchbench.tasks.index import open_index

FIX = load_task("medium_01").reference["buggy_code.py"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server():
    with live_server() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, server):
    """Open the page as a new visitor. It may ask no other host, and may not throw."""
    pages, faults = [], []

    def open_page(url=server.url, task="", **options):
        page = browser.new_page(**options)
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.goto(f"{url}/#{task}")
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def editor(page):
    return page.frame_locator("#editor").locator(".cm-content")


def settle(page):
    expect(page.locator("#submit")).to_have_attribute("aria-disabled", "false")


def write(page, text):
    settle(page)
    editor(page).click()
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    page.keyboard.insert_text(text)


def submit(page, text):
    write(page, text)
    page.click("#submit")


def view(page, name, showing):
    page.get_by_label(name, exact=True).check()
    expect(page.locator("#view")).to_contain_text(showing)
    return page.locator("#view").text_content()


def test_a_visitor_solves_a_task_and_copies_the_calls(visit):
    page = visit()
    expect(page.locator("#tests .bad")).to_have_count(2)
    submit(page, FIX + '# it\'s "$HOME" \\ é\n')
    expect(page.locator("#status")).to_contain_text("Solved")
    expect(page.locator("#reward")).to_have_text("0.9375")
    expect(page.locator("#tests .good")).to_have_count(12)
    expect(page.locator("#terms")).to_contain_text("terminal_bonus0.3")
    expect(page.locator("#chart")).to_have_attribute("aria-label", "Score over the steps: 0, 1")

    diff = view(page, "Diff", "+    in_quotes = False")
    assert '-        if char == ",":\n' in diff
    shell = view(page, "curl", "curl -s")
    assert '"reward":0.9375' in subprocess.check_output(["sh", "-c", shell], text=True)
    script = view(page, "Python", "PatchBenchClient")
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0.9375 1.0\n"


def test_two_visitors_do_not_disturb_each_other(visit):
    first, second = visit(), visit()
    submit(second, "def (")
    expect(second.locator("#status")).to_contain_text("not valid Python")
    submit(first, FIX)
    expect(first.locator("#status")).to_contain_text("Solved")
    expect(first.locator("#step")).to_have_text("1/8")
    submit(second, "")
    expect(second.locator("#step")).to_have_text("2/8")
    expect(second.locator("#tests .bad")).to_have_count(12)


def test_markup_from_a_patch_is_shown_as_text(visit):
    markup = "<script>document.title = 1</script><img src=x onerror='document.title = 1'>"
    page = visit()
    submit(page, f"def parse_row(line):\n    raise ValueError({markup!r})\n")
    for name in ("Test output", "Diff", "curl", "Python"):
        view(page, name, "<script>document.title = 1</script>")
        expect(page.locator("#view script, #view img")).to_have_count(0)
    assert page.title() == "PatchBench"


def test_new_lines_are_indented_by_four(visit):
    page = visit()
    write(page, "def f():")
    page.keyboard.type("\nif 1:\n2")
    view(page, "Diff", "+        2")


def test_tasks_are_found_by_split_difficulty_and_search(visit):
    page = visit()
    settle(page)
    page.select_option("#split", "core")
    expect(page.locator("#tasks li")).to_have_count(9)
    page.select_option("#difficulty", "hard")
    expect(page.locator("#tasks li")).to_have_count(3)
    page.fill("#search", "PARSING")
    page.locator("#tasks button").click()
    expect(page.locator("#task-id")).to_have_text("hard_03")


def test_one_patch_can_change_several_files_and_undo_stays_in_its_file(visit):
    index = open_index()
    tasks = (index.load(entry.id) for entry in index.entries())
    task = next(task for task in tasks if len(task.bug) > 1)
    page = visit(task=task.id)
    for path in task.bug:
        settle(page)
        page.select_option("#file", path)
        write(page, task.reference[path])
    page.select_option("#file", task.project.settings.tests[0])
    settle(page)
    expect(editor(page)).to_contain_text("import")
    expect(editor(page)).not_to_be_editable()
    page.select_option("#file", path)
    settle(page)
    editor(page).press("Control+z")
    page.click("#submit")
    expect(page.locator("#status")).to_contain_text("Solved")


def test_it_works_by_keyboard_on_a_narrow_screen(visit):
    page = visit(viewport={"width": 360, "height": 700})
    settle(page)
    page.focus("#file")
    for key in ("Tab", "Control+a"):
        page.keyboard.press(key)
    page.keyboard.insert_text(FIX)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#status")).to_contain_text("Solved")
    for key in ("Escape", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#submit")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_asks_for_the_key_until_it_gets_the_right_one(visit):
    with live_server(env={"PATCHBENCH_API_KEY": "sesame"}) as locked:
        page = visit(locked.url)
        page.fill("#key", "wrong")
        page.keyboard.press("Enter")
        expect(page.locator("#key-hint")).to_contain_text("refused")
        page.fill("#key", "sesame")
        page.keyboard.press("Enter")
        submit(page, FIX)
        expect(page.locator("#status")).to_contain_text("Solved")
        assert "sesame" not in view(page, "curl", "$PATCHBENCH_API_KEY")
