import subprocess
import sys

from playwright.sync_api import expect
from visitor import PHONE

from patchbench import load_task

BROKEN, FIX = "a, b, c = 0, 1, 1\n", "a, b, c = 1, 1, 1\n"


def test_commands_see_the_editor_and_the_editor_sees_commands(visit):
    me = visit("three")
    output, exit_code = me.run("pytest -q")
    assert ("1 failed, 2 passed" in output, exit_code) == (True, 1)
    expect(me["#changes li"]).to_have_count(0)
    editor, terminal = me["#editor"].bounding_box(), me["#terminal"].bounding_box()
    assert terminal["x"] >= editor["x"] + editor["width"]

    me.write("a, b, c = 1, 1, 7\n")
    assert me.run("cat buggy_code.py") == ("a, b, c = 1, 1, 7\n", 0)
    me.run("sed -i s/7/1/ buggy_code.py")
    me.sees_code(FIX)
    expect(me["#step"]).to_have_text("0/8")
    me["#submit"].click()
    expect(me["#status"]).to_contain_text("Solved")
    expect(me["#step"]).to_have_text("1/8")
    expect(me["#command"]).not_to_be_editable()

    shell = me.view("curl", "sed -i")
    assert '"end":"solved"' in subprocess.check_output(["sh", "-c", shell], text=True)
    script = me.view("Python", "submit=True")
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1.0 1.0\n"


def test_added_removed_and_ignored_files_are_shown(visit):
    task = load_task("cross_file_02")
    me = visit(task.id, **PHONE)
    me["#new-file"].click()
    me["#new-path"].fill("../outside.py")
    me.press("Enter")
    expect(me["#new-path:invalid"]).to_be_visible()
    me["#new-path"].fill("webroute/extra.py")
    me.press("Enter")
    me.sees_code("")
    me.write("EXTRA = 1\n")
    me.run("cp webroute/extra.py webroute/more.py; rm webroute/app.py; ln -s x link")
    me.run("echo '# mine' >> test_webroute.py")
    expect(me["#changes li"]).to_have_text(
        [
            "test_webroute.pynot gradededited",
            "webroute/app.pyremoved",
            "webroute/extra.pyadded",
            "webroute/more.pyadded",
            "linknot graded",
        ]
    )
    diff = me.view("Diff", "--- /dev/null\n+++ b/webroute/more.py")
    assert "--- a/webroute/app.py\n+++ /dev/null\n" in diff
    me["#submit"].click()
    expect(me["#ignored-paths li"]).to_have_text(["link", "test_webroute.py"])
    expect(me["#status"]).to_contain_text("2 files were left out")
    assert me.fits()

    me["#changes"].get_by_role("button", name="webroute/more.py").click()
    me.sees_code("EXTRA = 1\n")
    me["#revert"].click()
    me.choose("Delete it")
    expect(me["#changes"]).not_to_contain_text("more.py")
    me.open("webroute/app.py")
    me["#revert"].click()
    me.sees_code(task.sources["webroute/app.py"])
    assert me.run("git status --short webroute") == ("?? webroute/extra.py\n", 0)
    me.run("rm webroute/extra.py")
    expect(me["#file option[value='webroute/extra.py']"]).to_have_count(0)


def test_what_is_typed_while_a_command_runs_is_not_lost(visit):
    me = visit("three")

    def type_while_running(command, text):
        me.settle()
        me.start(f"{command}; sleep 50")
        expect(me["#stop"]).to_be_visible()
        me.enter_editor()
        me.press("Control+a")
        me.page.keyboard.insert_text(text)
        me.page.wait_for_timeout(1000)  # for the command to get as far as its sleep
        me["#stop"].click()
        me.settle()

    type_while_running("echo '# theirs' > buggy_code.py", "# mine\n")
    expect(me["#conflict"]).to_be_visible()
    assert me.code() == "# mine\n"
    me["#take-theirs"].click()
    me.sees_code("# theirs\n")

    type_while_running("rm buggy_code.py", "# mine again\n")
    me["#keep-mine"].click()
    expect(me["#conflict"]).to_be_hidden()
    assert me.run("cat buggy_code.py") == ("# mine again\n", 0)


def test_the_terminal_has_history_and_exit_codes_and_shows_only_text(visit):
    me = visit("three", **PHONE)
    me.settle()
    me["#submit"].focus()
    me.tab_to("#command", most=7)
    markup = "<img src=x onerror=alert(1)>" + "x" * 200
    assert me.run(rf"printf '\033[31m%s\033[0m' '{markup}' >&2; exit 3") == (markup, 3)
    expect(me["#terminal img"]).to_have_count(0)
    assert me.fits()

    me.page.keyboard.type("echo one")
    me.press("Shift+Enter")
    me.page.keyboard.type("echo two\nsleep 50\n")
    expect(me[".command"].last).to_contain_text("sleep 50running…")
    me.page.wait_for_timeout(1000)
    me.press("Control+c")
    expect(me[".exit"]).to_have_text(["exit 3", "exit 0", "exit 137"])

    me.page.reload()
    expect(me[".command pre"].nth(1)).to_have_text("one\ntwo\n")
    me["#command"].fill("unfinished")
    for key, line in (("Up", "sleep 50"), ("Up", "echo one\necho two"), ("Down", "sleep 50")):
        me.press(f"Arrow{key}")
        expect(me["#command"]).to_have_value(line)
    me.press("ArrowDown")
    expect(me["#command"]).to_have_value("unfinished")
    me.start("clear")
    expect(me[".command"]).to_have_count(0)


def test_a_command_outlasts_a_reload_and_runs_once(visit):
    me = visit("three")
    me.settle()
    with me.page.expect_request("**/step"):
        me.start("echo '# once' >> buggy_code.py; sleep 2; echo done")
    me.page.reload()
    expect(me[".command pre"]).to_have_text(["done\n"])
    me.sees_code(f"{BROKEN}# once\n")


def test_files_that_commands_made_go_into_a_new_episode_however_large(visit):
    me = visit("three")
    me.run("for name in a b c; do seq 70000 > $name.txt; done; rm test_code.py")
    me["#restart"].click()
    me.choose("Keep my code")
    expect(me[".command"]).to_have_count(0)
    assert me.run("ls; cat ?.txt | wc -l") == ("a.txt\nb.txt\nbuggy_code.py\nc.txt\n210000\n", 0)


def test_a_long_suite_shows_its_progress(visit):
    me = visit("slow")
    me.submit(f"{FIX}slow = True\n")
    expect(me["#grading"]).to_contain_text(" of 20")
    assert 0 <= me["#grading-bar"].evaluate("bar => bar.position") <= 1
    expect(me["#status"]).to_contain_text("Solved")
    expect(me["#grading"]).to_be_hidden()
