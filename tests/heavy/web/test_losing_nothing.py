import pytest
from playwright.sync_api import expect
from visitor import PHONE

BROKEN, DRAFT, FIX = "a, b, c = 0, 1, 1\n", "a, b, c = 1, 1, 0\n", "a, b, c = 1, 1, 1\n"


def test_a_draft_and_its_episode_outlast_a_reload_going_back_and_another_task(visit, server):
    me = visit("three")
    me.submit(DRAFT)
    expect(me["#step"]).to_have_text("1/8")
    me.write(FIX)
    me.page.reload()
    me.sees_code(FIX)
    expect(me["#status"]).to_contain_text("1 fixed, 1 broken")

    me.pick("easy_01")
    me.write("# easy\n")
    me.page.go_back()
    me.sees_code(FIX)
    me.page.goto(f"{server.url}/health")
    me.page.go_back()
    me.sees_code(FIX)
    me.settle()
    me["#submit"].click()
    expect(me["#status"]).to_contain_text("Solved")
    expect(me["#step"]).to_have_text("2/8")
    me.pick("easy_01")
    me.sees_code("# easy\n")


def test_a_draft_outlasts_its_tab_and_an_idle_tab(visit):
    me = visit("three")
    idle = visit("three", tab_of=me)
    idle.settle()
    me.write(DRAFT)
    me.page.close(run_before_unload=True)
    idle.page.reload()
    idle.settle()
    later = visit("three", tab_of=idle)
    later.sees_code(DRAFT)
    expect(later["#notice"]).to_contain_text("earlier visit")


def test_a_browser_that_keeps_nothing_asks_before_the_page_is_left(visit):
    refuse = "Storage.prototype.setItem = () => { throw new Error('full') }"
    me = visit("three", before=lambda page: page.add_init_script(refuse))
    me.write(DRAFT)
    me.pick("easy_01")
    with me.page.expect_event("dialog") as asked:
        me.page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    me.pick("three")
    me.sees_code(DRAFT)


def test_restart_and_give_up_ask_first_and_keep_the_code(visit):
    me = visit("three", **PHONE)
    me.write(DRAFT)
    for button in ("#restart", "#give-up"):
        me[button].press("Enter")
        expect(me["dialog[open]"]).to_be_in_viewport(ratio=1)
        me.press("Escape")
    me.settle()
    assert (me.code(), me.steps_on_server()) == (DRAFT, 0)

    me["#give-up"].press("Enter")
    me.press("Enter")
    expect(me["#status"]).to_contain_text("You gave up")
    me["#restart"].press("Enter")
    me.press("Enter")
    expect(me["#step"]).to_have_text("0/8")
    assert me.code() == DRAFT

    me["#restart"].click()
    me.choose("Discard it")
    me.sees_code(BROKEN)
    me.enter_editor()
    me.press("Control+z")
    assert me.code() == DRAFT


def test_the_code_outlasts_the_server(visit, server):
    submits, reloads = visit("three"), visit("three")
    for me in (submits, reloads):
        me.submit(DRAFT)
        expect(me["#step"]).to_have_text("1/8")
    submits.write(FIX)
    server.restart()
    submits["#submit"].click()
    expect(submits["#status"]).to_contain_text("Solved")
    expect(submits["#step"]).to_have_text("1/8")
    reloads.page.reload()
    expect(reloads["#notice"]).to_contain_text("a new one began with your code")
    reloads.sees_code(DRAFT)


def test_submitting_twice_spends_one_step(visit):
    me = visit("three")
    me.write(DRAFT)
    for clicks in (1, 2):  # A quick server answers between the two clicks of a double click.
        me["#submit"].dispatch_event("click", {"detail": clicks})
        me.settle()
    assert me.steps_on_server() == 1
    me.press("Control+Enter")
    expect(me["#notice"]).to_contain_text("no step was spent")
    assert me.steps_on_server() == 1


class Network:
    """Loses requests to a route, before or after the server has seen them, until it is mended."""

    def __init__(self, page):
        self._page = page

    def lose(self, route, *, arrives, times=None):
        def drop(call):
            if arrives:
                call.fetch()
            call.abort()

        self._page.route(lambda url: url.partition("?")[0].endswith(route), drop, times=times)

    def mend(self):
        self._page.unroute_all(behavior="wait")


def test_a_lost_answer_is_asked_for_again_and_spends_one_step(visit):
    me = visit("three")
    network = Network(me.page)
    network.lose("/step", arrives=True, times=1)
    me.submit(DRAFT)
    expect(me["#status"]).to_contain_text("1 fixed, 1 broken")

    network.lose("/step", arrives=True)
    me.submit("a, b, c = 1, 0, 1\n")
    expect(me["#notice"]).to_contain_text("cannot be reached")
    me.page.reload()
    network.mend()
    expect(me["#step"]).to_have_text("2/8")
    me.settle()
    me["#submit"].click()
    expect(me["#notice"]).to_contain_text("no step was spent")
    expect(me["#tests .broken"].locator("..")).to_contain_text("test_b")
    assert me.steps_on_server() == 2


@pytest.mark.parametrize("arrives", [False, True])
def test_the_page_and_the_server_agree_after_any_request_is_lost(visit, arrives):
    me = visit("three", before=lambda page: Network(page).lose("/health", arrives=arrives, times=3))
    network = Network(me.page)

    def while_losing(route, do):
        me.settle()
        network.lose(route, arrives=arrives)
        do()
        expect(me["#notice"]).to_contain_text("cannot be reached")
        network.mend()
        expect(me["#notice"]).not_to_contain_text("cannot be reached")
        me.settle()
        expect(me["#step"]).to_have_text(f"{me.steps_on_server()}/8")

    while_losing("/web/episode", lambda: me.submit(DRAFT))
    expect(me["#status"]).to_contain_text("1 fixed, 1 broken")
    while_losing("/step", lambda: me.submit("a, b, c = 0, 0, 0\n"))
    assert me.steps_on_server() == 1 + arrives
    while_losing("/reset", lambda: (me["#restart"].click(), me.choose("Keep my code")))
    assert (me.code(), me.steps_on_server()) == ("a, b, c = 0, 0, 0\n", 0)
    while_losing("/web/file", lambda: me["#file"].select_option("test_code.py"))
    expect(me["#editor"]).to_contain_text("test_a")
