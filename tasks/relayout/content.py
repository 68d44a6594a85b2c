"""What a page keeps in any design: its text, links, emphasis, images and head metadata."""

import re
from collections import defaultdict
from math import inf
from urllib.parse import unquote

from ..layout.model import Layout, Line, TextRun
from ..tree import TEXT_NODE, Node
from .scan import Element, Scan, html_nodes
from .urls import PAGE_FOLDER, address

_MEANINGFUL = ("sub", "sup", "code", "kbd", "del", "s", "strike", "mark", "q")
_WIDE = " \u2003"
_MEDIA = ("iframe", "video", "audio", "embed", "source")
_OF_THE_DESIGN = re.compile("viewport|generator|theme-color|color-scheme|msapplication|referrer")
_RELATIONS = ("canonical", "author", "license", "me", "icon", "shortcut icon")


class Content:
    def __init__(self, dom: Node, layout: Layout) -> None:
        self._scan, self.lines = Scan(dom, layout), layout.lines
        self._head = [n for n in html_nodes(dom) if n.tag in ("title", "meta", "link", "base")]
        base = next((n.attrs.get("href", "") for n in self._head if n.tag == "base"), "")
        self._base = address(base, PAGE_FOLDER).partition("#")[0] or PAGE_FOLDER
        self.below: dict[int, list[Node]] = defaultdict(list)
        """The images and wordless links that stand alone, by the line above them."""
        self.inline: dict[int, list[tuple[int, Node]]] = defaultdict(list)
        """Those within a line, each after its offset."""
        self._place_targets()
        self._place_wordless()

    def head(self) -> list[Node]:
        title = next((" ".join(n.text().split()) for n in self._head if n.tag == "title"), "")
        nodes = [Node("title", "", [text(title)])] if title else []
        for tag, attrs in ((node.tag, node.attrs) for node in self._head):
            key = "name" if "name" in attrs else "property"
            if tag == "meta" and key in attrs and not _OF_THE_DESIGN.match(attrs[key].lower()):
                kept = {key: attrs[key], "content": attrs.get("content", "")}
                nodes.append(Node("meta", "", [], kept))
            elif attrs.get("rel") in _RELATIONS and (href := self._address(attrs.get("href"))):
                nodes.append(Node("link", "", [], {"rel": attrs["rel"], "href": href}))
        return nodes

    def nodes(self, number: int, start: int, end: int, emphasis: bool = False) -> list[Node]:
        """Emphasis that covers all of this text is the old design's, and is kept if asked for."""
        line = self.lines[number]
        runs = [run for run in line.runs_in(start, end) if run.start < end]
        plain = {
            tag: not emphasis and all(getattr(run.style, name) for run in runs)
            for tag, name in (("b", "bold"), ("i", "italic"))
        }
        low = start if has_words(line.text[:start]) else -inf
        high = end if has_words(line.text[end:]) else inf
        waiting = [item for item in self.inline.get(number, ()) if low <= item[0] < high][::-1]
        nodes, at = [], start
        for run in runs:
            begin, stop = max(run.start, start), min(run.end, end)
            nodes += [_spaced(line, at, begin)] * (at < begin)
            while waiting and waiting[-1][0] <= begin:
                nodes.append(waiting.pop()[1])
            if not (run.added and run.style.shift) or line.zone:  # a caret stands for raised text
                nodes.append(self._run(line, _spaced(line, begin, stop), run, plain))
            at = stop
        return nodes + [_spaced(line, at, end)] * (at < end) + [n for _, n in reversed(waiting)]

    def _run(self, line: Line, node: Node, run: TextRun, plain: dict[str, bool]) -> Node:
        tags = [] if line.code else run.tags.split("/")
        tags += ["s"] * (run.style.struck and not {"s", "del", "strike"}.intersection(tags))
        stressed = [tag for tag, on in (("b", run.style.bold), ("i", run.style.italic)) if on]
        for tag in [t for t in stressed if not plain[t]] + [t for t in _MEANINGFUL if t in tags]:
            node = Node(tag, "", [node])
        if href := self._address(run.href):
            node = Node("a", "", [node], {"href": href})
        is_hidden = run.style.hidden and not line.hidden
        return Node("span", "", [node], {"hidden": ""}) if is_hidden else node

    def _address(self, url: str | None, embedded: bool = False) -> str:
        return address(url or "", self._base, embedded)

    def _place_wordless(self) -> None:
        """Each joins the line that it shares a block with, or else stands below a line."""
        last = None
        for at, element in self._scan.empties:
            node = self._wordless(element)
            if not node or node == last:  # an icon has many parts, and a lazy image a twin
                continue
            last, box, above = node, element.box, self._scan.line_at(at - 1)
            inside = at < self.lines[above].offset + len(self.lines[above].text)
            number = above if inside and above >= 0 else box.first
            if number >= 0 and (number == above or box.last == number + 1):
                self.inline[number].append((at - self.lines[number].offset, node))
            else:
                self.below[above].append(node)

    def _wordless(self, element: Element) -> Node | None:
        """An image or, in place of a linked icon or a player, a link that adds no words."""
        attrs = element.node.attrs
        outer = next((e.parent for e in element.path if e.tag in ("audio", "video")), element)
        hidden = outer.look.style.hidden and (outer.first < 0 or self.lines[outer.first].hidden)
        if hidden or {attrs.get("width"), attrs.get("height")} & {"0", "1"}:
            return None
        link = next((e.node for e in element.path if e.tag == "a" and e.first < 0), Node(""))
        href, sign = self._address(link.attrs.get("href")), " ↗ "
        if element.tag == "img":
            image = self._image(element)
            return Node("a", "", [image], {"href": href}) if image and href else image
        if element.tag in _MEDIA:
            href, sign = self._address(attrs.get("src")), " ▷ "
        elif not attrs.keys() & {"class", "d"} or any(node.tag == "img" for node in link.walk()):
            return None  # nothing draws an icon in it
        return Node("a", "", [text(sign)], {"href": href}) if href[:1] not in "#" else None

    def _image(self, element: Element) -> Node | None:
        attrs, siblings = element.node.attrs, element.parent.children
        url = attrs.get("data-src") or attrs.get("data-lazy-src") or attrs.get("src", "")
        if url.startswith("data:") and any(sibling.tag == "noscript" for sibling in siblings):
            return None
        kept = {name: value for name, value in attrs.items() if name in ("alt", "title", "width")}
        if "width" not in kept:  # whatever sized it stays with the old design
            kept["style"] = "max-height:12em"
            kept |= {"height": attrs["height"]} if "height" in attrs else {}
        source = self._address(url, embedded=True)
        return Node("img", "", [], {"src": source, **kept}) if source else None

    def _place_targets(self) -> None:
        """Links within the page still lead somewhere."""
        wanted = {unquote(r.href[1:]) for n in self.lines for r in n.runs if r.href[:1] == "#"}
        below = {element: self._scan.line_at(at + 1) for at, element in self._scan.empties}
        for element in self._scan.elements:
            name = element.node.attrs.get("id") or element.node.attrs.get("name")
            if name and name in wanted:
                number = below.get(element, max(element.first, 0))
                self.inline[number].append((0, Node("a", "", [], {"name": name})))


def text(words: str) -> Node:
    return Node(TEXT_NODE, words)


def has_words(words: str) -> bool:
    return any(map(str.isalnum, words))


def _spaced(line: Line, start: int, end: int) -> Node:
    gaps = set(line.tabs)
    return text("".join(_WIDE if at in gaps else line.text[at] for at in range(start, end)))
