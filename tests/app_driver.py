"""A review that runs in this process, and a browser's tab on it, worked as a user would."""

import re
import threading
from contextlib import contextmanager

from lxml import etree
from playwright.sync_api import expect

from unrender.flows.app.project import Project
from unrender.flows.app.server import server
from unrender.flows.app.session import Session
from unrender.flows.hosting.loopback import address_of, listen

expect.set_options(timeout=60_000)

# Where a drag begins and ends that selects from the first text to the last.
ENDS = """(root, [first, last]) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const box = text => {
        const node = nodes.find(node => node.data.includes(text)), range = new Range();
        range.setStart(node, node.data.indexOf(text));
        range.setEnd(node, node.data.indexOf(text) + text.length);
        return range.getBoundingClientRect();
    };
    const [a, b] = [box(first), box(last)];
    return [[a.left + 1, (a.top + a.bottom) / 2], [b.right - 1, (b.top + b.bottom) / 2]];
}"""
PAUSE = 400  # milliseconds, after which an Enter is not the second of a double one


@contextmanager
def reviewing(site, cache=None):
    """Gives the review's address. `site` has the paths `pages`, `topic` and `out`."""
    project = Project(
        [str(site.pages)], str(site.topic), site.out, site.out / "corrections", cache, 1
    )
    with listen(0) as listener:
        running = server(Session(project), "secret")
        (thread := threading.Thread(target=running.run, args=[[listener]])).start()
        try:
            yield f"{address_of(listener)}/?token=secret"
        finally:
            running.should_exit = True
            thread.join()


def saved(out, name):
    """The elements of a page's correction, but for plain text. None if it has no correction."""
    if not (file := out / "corrections" / f"{name}.xml").exists():
        return None
    elements = etree.parse(file).getroot().iterdescendants(etree.Element)
    return [(e.tag, e.get("val")) for e in elements if e.tag != "text"]


class Tab:
    def __init__(self, context, url, name):
        self.page = context.new_page()
        self.frame = self.page.frame_locator("#styled iframe")
        self.notice = self.page.locator("#notice")
        self.page.goto(f"{url}#page={name}")
        self.shows(name)

    def shows(self, name):
        self.page.wait_for_function("name => opened?.name === name && opened.elements", arg=name)

    def view(self, name):
        self.page.locator("nav").get_by_role("link", name=name).click()

    def settle(self):
        """Until all that was asked of the server is done, and shown."""
        self.page.evaluate("queue")
        self.page.wait_for_function("() => !state.progress")
        self.page.evaluate("queue")

    def press(self, key):
        self.page.keyboard.press(key)
        self.settle()

    def click(self, name):
        self.page.get_by_role("button", name=re.compile(name)).first.click()
        self.settle()

    def select(self, first, last=None):
        frame, mouse = self.page.locator("#styled iframe").bounding_box(), self.page.mouse
        start, end = self.frame.locator("body").evaluate(ENDS, [first, last or first])
        mouse.move(frame["x"] + start[0], frame["y"] + start[1])
        mouse.down()
        mouse.move(frame["x"] + end[0], frame["y"] + end[1], steps=2)
        mouse.up()
        expect(self.page.locator("#picked")).to_contain_text("Clear its fields")

    def name(self, concept, first, last=None):
        self.select(first, last)
        choice = self.page.locator("#palette button", has_text=re.compile(f"^.{concept}$"))
        self.press(choice.locator("kbd").inner_text())

    def pick(self, text, tag):
        self.frame.get_by_text(text).click(position={"x": 9, "y": 9})
        expect(self.page.locator("#picked .crumbs")).to_contain_text(tag)
