"""What a page keeps in any design: its text, links, emphasis, images and head metadata."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from math import inf
from urllib.parse import unquote

from ..layout.model import Layout, Line, TextRun
from ..tree import TEXT_NODE, Node
from .model import Excerpt
from .scan import Branch, Leaf, Scan, html_nodes
from .urls import PAGE_FOLDER, address

_MEANINGFUL = ("sub", "sup", "code", "kbd", "del", "s", "strike", "mark", "q")
_WIDE = " \u2003"
_MEDIA = ("iframe", "video", "audio", "embed", "source")
_ABOUT_THE_DESIGN = re.compile(
    r"viewport|generator|theme-color|color-scheme|msapplication|referrer"
)
_RELATIONS = frozenset(["canonical", "author", "license", "me", "icon", "shortcut icon"])


class Content:
    def __init__(self, dom: Node, scan: Scan) -> None:
        self._scan, self._lines = scan, scan.layout.lines
        self._head = [
            node for node in html_nodes(dom) if node.tag in ("title", "meta", "link", "base")
        ]
        base = next((n.attrs.get("href", "") for n in self._head if n.tag == "base"), "")
        self._base = address(base, PAGE_FOLDER).partition("#")[0] or PAGE_FOLDER
        self.below: dict[int, list[Node]] = defaultdict(list)
        """The images and wordless links that stand alone, by the line above them."""
        self._inline: dict[int, deque[tuple[int, Node]]] = defaultdict(deque)
        self._place_wordless()
        self._place_targets()

    def head(self) -> list[Node]:
        title = next((" ".join(n.text().split()) for n in self._head if n.tag == "title"), "")
        nodes = [Node("title", "", [text(title)])] if title else []
        for node in self._head:
            attrs = node.attrs
            key = next((key for key in ("name", "property") if key in attrs), "")
            if node.tag == "meta" and key and not _ABOUT_THE_DESIGN.match(attrs[key].lower()):
                kept = {key: attrs[key], "content": attrs.get("content", "")}
                nodes.append(Node("meta", "", [], kept))
            elif attrs.get("rel") in _RELATIONS and (href := self._address(attrs.get("href"))):
                nodes.append(Node("link", "", [], {"rel": attrs["rel"], "href": href}))
        return nodes

    def excerpt(
        self,
        number: int,
        start: int,
        end: int | None = None,
        concept: str = "",
        emphasis: bool = False,
    ) -> Excerpt:
        """Emphasis that covers all of it is the old design's. It is kept only if asked for, and
        if it sets the line off from the page's usual text."""
        line = self._lines[number]
        end = len(line.text) if end is None else end
        runs = [run for run in line.runs_in(start, end) if run.start < end]
        plain = {
            tag: all(getattr(run.style, name) for run in runs)
            and (not emphasis or getattr(self._scan.face, name, False))
            for tag, name in (("b", "bold"), ("i", "italic"), ("span", "hidden"))
        }
        low = start if any(map(str.isalnum, line.text[:start])) else -inf
        high = end if any(map(str.isalnum, line.text[end:])) else inf
        waiting = deque(item for item in self._inline.get(number, ()) if low <= item[0] < high)
        nodes, at = [], start
        for run in runs:
            begin, stop = max(run.start, start), min(run.end, end)
            nodes += [text(_WIDE if at in line.tabs else line.text[at:begin])] if at < begin else []
            while waiting and waiting[0][0] <= begin:
                nodes.append(waiting.popleft()[1])
            if not (run.added and run.style.shift):  # the new page raises the text itself
                nodes.append(self._run(line, begin, stop, run, plain))
            at = stop
        nodes += [text(line.text[at:end])] * (at < end) + [node for _, node in waiting]
        nodes += self._notes(number + 1) if high == inf else []
        return Excerpt(number, start, end, line.text[start:end], nodes, concept)

    def _notes(self, number: int) -> list[Node]:
        """What was taken out of the line above goes back to its end."""
        if number == len(self._lines) or not is_note(self._scan.layout, number):
            return []
        return [text(" "), *self.excerpt(number, 0).nodes]

    def has_images(self, number: int) -> bool:
        return any(offset > 0 for offset, _ in self._inline.get(number, ()))

    def take_image(self, numbers: list[int]) -> Node | None:
        """Remove the first that stands under any of these lines and is no icon."""
        for number in numbers:
            for node in self.below.get(number, ()):
                if node.tag == "img" and len(node.attrs.get("width", "100")) > 2:
                    self.below[number].remove(node)
                    return node
        return None

    def _run(self, line: Line, start: int, end: int, run: TextRun, plain: dict[str, bool]) -> Node:
        gaps = {at - start for at in line.tabs if start <= at < end}
        words = "".join(_WIDE * (i in gaps) or c for i, c in enumerate(line.text[start:end]))
        node, tags = text(words), [] if line.code else run.tags.split("/")
        tags += ["s"] * (run.style.struck and not {"s", "del", "strike"}.intersection(tags))
        stressed = [tag for tag, on in (("b", run.style.bold), ("i", run.style.italic)) if on]
        for tag in [t for t in stressed if not plain[t]] + [t for t in _MEANINGFUL if t in tags]:
            node = Node(tag, "", [node])
        if href := self._address(run.href):
            node = Node("a", "", [node], {"href": href})
        if run.style.hidden and not plain["span"]:
            node = Node("span", "", [node], {"hidden": ""})
        return node

    def _address(self, url: str | None, embedded: bool = False) -> str:
        return address(url or "", self._base, embedded)

    def _place_wordless(self) -> None:
        """Each joins the line that it shares a block with, or else stands below a line."""
        scan, seen = self._scan, set[int]()
        for leaf in (leaf for leaf in scan.leaves if not leaf.text):
            for node in self._wordless(leaf, seen):
                box, above = scan.elements[scan.box(leaf.path)[-1]], scan.line_at(leaf.at - 1)
                number = above if _inside(self._lines[above], leaf.at) else box.first
                if number >= 0 and (number == above or box.last == number + 1):
                    self._inline[number].append((leaf.at - self._lines[number].offset, node))
                else:
                    self.below[above].append(node)

    def _wordless(self, leaf: Leaf, seen: set[int]) -> Iterator[Node]:
        """An image, or a link in place of a linked icon or a player."""
        around = [self._scan.elements[index] for index in leaf.path]
        node = around[-1].node
        if node.tag == "img" and self._is_stand_in(around[-1]):
            return
        link = next((e for e in around if e.node.tag == "a" and e.first < 0), None)
        href = self._address(link.node.attrs.get("href")) if link else ""
        if node.tag == "img" and (image := self._image(node)):
            yield Node("a", "", [image], {"href": href}) if href else image
        elif node.tag in _MEDIA and (source := self._address(node.attrs.get("src"))):
            yield _labelled(node, source)
        elif link and href[:1] not in "#" and link.path[-1] not in seen and _is_bare(link):
            seen.add(link.path[-1])
            yield _labelled(link.node, href)

    def _is_stand_in(self, image: Branch) -> bool:
        """A lazy image comes twice, once in `noscript`. The copy that has the address counts."""
        elements, index = self._scan.elements, image.path[-1]
        if elements[image.path[-2]].node.tag == "noscript":
            source = image.node.attrs.get("src")
            return image.node.attrs.get("width") == "1" or source == _source(
                elements[index - 2].node
            )
        twin = any(element.node.tag == "noscript" for element in elements[index + 1 : index + 2])
        return twin and _source(image.node).startswith("data:")

    def _image(self, node: Node) -> Node | None:
        source = self._address(_source(node), embedded=True)
        kept = {k: v for k, v in node.attrs.items() if k in ("alt", "title", "width")}
        if "width" not in kept:
            kept["style"] = "max-height:12em"  # whatever sized it stays with the old design
            kept |= {"height": node.attrs["height"]} if "height" in node.attrs else {}
        return Node("img", "", [], {"src": source, **kept}) if source else None

    def _place_targets(self) -> None:
        """Links within the page still lead somewhere."""
        wanted = {unquote(r.href[1:]) for n in self._lines for r in n.runs if r.href[:1] == "#"}
        empty = {leaf.path[-1]: leaf.at for leaf in self._scan.leaves if not leaf.text}
        for element in self._scan.elements if wanted else ():
            name = element.node.attrs.get("id") or element.node.attrs.get("name")
            if name and name in wanted:
                below = self._scan.line_at(empty.get(element.path[-1], 0) + 1)
                number = element.first if element.first >= 0 else below
                self._inline[number].appendleft((0, Node("a", "", [], {"name": name})))


def is_note(layout: Layout, number: int) -> bool:
    """The line is drawn within the one above, as a footnote mark or a bit of `noscript` is."""
    line = layout.lines[number]
    box = layout.boxes[line.box]
    inline = box.tag == "noscript" and box.last - box.first == 1
    beside = inline and layout.lines[number - 1].box == box.parent
    return number > 0 and (beside or (line.lifted and line.zone == "note"))


def text(words: str) -> Node:
    return Node(TEXT_NODE, words)


def _source(image: Node) -> str:
    attrs = image.attrs
    return attrs.get("data-src") or attrs.get("data-lazy-src") or attrs.get("src", "")


def _inside(line: Line, offset: int) -> bool:
    return line.offset < offset < line.offset + len(line.text)


def _is_bare(link: Branch) -> bool:
    return all(node.tag != "img" for node in link.node.walk())


def _labelled(node: Node, href: str) -> Node:
    site = re.sub(r"^(?:\w+:/*(?:www\.)?|\0.)", "", href).strip("/").partition("/")[0]
    label = node.attrs.get("aria-label") or node.attrs.get("title") or site.partition("?")[0]
    return Node("a", "", [text(f" {label} ")], {"href": href})
