"""The tags and the look in which a design sets its text, its lists and its subheadings."""

import re
from collections import Counter

from .model import LOOK, Paragraph, Tag
from .scan import Element, Scan
from .skeleton import Skeleton

_STANDS_ANYWHERE = frozenset("address center div h1 h2 h3 h4 h5 h6 p".split())


class Typography:
    def __init__(self, scan: Scan, skeleton: Skeleton, paragraphs: list[Paragraph]) -> None:
        self._scan, self._skeleton = scan, skeleton
        sizes = Counter({(scan.elements[0].look.style.size, False, False, ""): 0})
        for one in [p for p in paragraphs if p.kind != "heading" and not p.fields] or paragraphs:
            style = self._element(one).look.style
            sizes[style.size, style.bold, style.italic, style.color] += len(one.text)
        self.size, self._bold, self._italic, self._color = max(sizes, key=sizes.__getitem__)
        self._usual = {"text": [Tag("div")]}
        self._usual = self.tags(paragraphs, 1)

    def tags(self, paragraphs: list[Paragraph], depth: int) -> dict[str, list[Tag]]:
        """For each kind, those below `depth` of its longest example here, or else in the page."""
        found = dict(self._usual)
        for one in sorted(paragraphs, key=lambda p: len(p.text) * (1 if p.kind == "item" else 2)):
            element = self._element(one)
            if one.kind != "heading" and (one.fields or not self._is_plain(element)):
                continue
            box, css = element.box, self._skeleton.look(element)
            if element.look.style.color == box.parent.look.style.color:
                css = re.sub(r"color:[^;]*;", "", css)  # it is that of the place, not of the role
            look = {LOOK: css}
            item = next((e for e in element.path[depth:] if e.tag == "li"), None)
            if one.kind == "item" and item and item.parent.tag in ("ul", "ol"):
                found[item.parent.tag] = [self._copy(item.parent, {}), self._copy(item, look)]
            alone = box.tag == "p" or (box.tag in _STANDS_ANYWHERE and box.last - box.first == 1)
            is_own = alone and box.path[depth:] and not (box.floats or one.kind == "item")
            block = self._copy(box, look) if is_own else Tag("div", look)
            found["heading" if one.kind == "heading" else "text"] = [block]
        return found

    def _copy(self, element: Element, more: dict[str, str]) -> Tag:
        tag = self._skeleton.tag(element)
        return Tag(tag.name, {k: value for k, value in tag.attrs.items() if k != "id"} | more)

    def _is_plain(self, element: Element) -> bool:
        """It does not stand out from the page's usual text, so any text may look like it."""
        style = element.look.style
        loud = style.bold > self._bold or style.italic > self._italic or style.align == "right"
        loud |= style.color not in (self._color, element.box.parent.look.style.color)
        linked = any(outer.tag in ("a", "button") for outer in element.path)
        return not (loud or linked) and self.size / 1.5 <= style.size <= 1.2 * self.size

    def _element(self, one: Paragraph) -> Element:
        label = self._scan.lines[one.line].label
        return self._scan.element(one.line, 0 if one.kind == "heading" else label)
