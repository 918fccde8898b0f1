"""A person at the page, who has a keyboard and a mouse."""

import re

from playwright.sync_api import Page, expect

PHONE = {"viewport": {"width": 390, "height": 800}}
EDITOR = "window.monaco?.editor.getEditors()[0]"


class Visitor:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.episode_id = None
        page.on("request", self._note_episode)

    def _note_episode(self, request):
        if request.url.endswith("/reset"):
            self.episode_id = request.post_data_json["episode_id"]

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def settle(self):
        """Wait until the page has nothing under way, and the editor shows a file."""
        expect(self["body"]).to_have_attribute("aria-busy", "false")
        self["#editor .view-line"].first.wait_for()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def tab_to(self, selector, most):
        for _ in range(most):
            self.press("Tab")
            if self[f"{selector}:focus-within"].count():
                return
        raise AssertionError(f"{selector} is more than {most} tab stops away")

    def code(self):
        return self.page.evaluate(f"{EDITOR}.getValue()")

    def sees_code(self, text):
        self.page.wait_for_function(f"text => {EDITOR}?.getValue() === text", arg=text)

    def scroll(self):
        return self.page.evaluate(f"{EDITOR}.getScrollTop()")

    def enter_editor(self):
        self["#editor"].click()

    def write(self, text):
        self.settle()
        self.enter_editor()
        self.press("Control+a", "Delete")
        self.page.keyboard.insert_text(text)

    def submit(self, text):
        self.write(text)
        self["#submit"].click()

    def open(self, path):
        self.settle()
        self["#file"].select_option(path)
        self["#editor"].get_by_label(f"Code of {path}").wait_for(state="attached")

    def pick(self, task_id):
        self["#choose"].click()
        self["#search"].fill(task_id)
        self["#tasks a"].filter(has_text=task_id).first.click()
        expect(self["#task-id"]).to_have_text(task_id)

    def choose(self, label):
        self["dialog[open]"].get_by_role("button", name=label).click()

    def view(self, name, showing):
        self.page.get_by_label(name, exact=True).check()
        expect(self["#view"]).to_contain_text(showing)
        return self["#view"].text_content()

    def start(self, command):
        self["#command"].fill(command)
        self["#command"].press("Enter")

    def run(self, command):
        """The command's output and its exit code."""
        self.settle()
        before = self[".command"].count()
        self.start(command)
        entry = self[".command"].nth(before)
        expect(entry.locator(".exit")).to_contain_text("exit")
        self.settle()
        code = re.search(r"\d+", entry.locator(".exit").text_content())[0]
        return entry.locator("pre").text_content(), int(code)

    def steps_on_server(self):
        address = re.sub(r"/web\b.*", "/state", self.page.url)
        state = self.page.request.get(address, params={"episode_id": self.episode_id})
        return state.json()["step_count"]

    def fits(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
