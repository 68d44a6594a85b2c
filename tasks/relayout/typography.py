"""The tags in which a design sets its text, its lists and its subheadings."""

from collections import Counter, defaultdict
from itertools import pairwise

from .model import Body, Paragraph, Path, Tag
from .skeleton import Skeleton

_LISTS = ("ul", "ol")
_FONTS = ("font", "span")
_EMPHASIS = ("b", "strong", "i", "em", "u")
_STANDS_ANYWHERE = frozenset("address blockquote center div h1 h2 h3 h4 h5 h6 p".split())
_LARGER = 1.2


class Typography:
    def __init__(self, skeleton: Skeleton, paragraphs: list[Paragraph], heads: set[int]) -> None:
        """`heads` are the lines that name records, which are no examples of plain text."""
        self._heads = heads
        self._skeleton, self._scan = skeleton, skeleton.scan
        self._lines, self._face = skeleton.scan.layout.lines, skeleton.scan.face
        self._usual = self.tags(paragraphs, ())

    def body(self, path: Path, paragraphs: list[Paragraph], centered: bool = False) -> Body:
        """Kinds of which these paragraphs have no example are set as elsewhere in the page. A
        container that is bolder, larger or more centred than the page's text is undone."""
        tags = self._usual | self.tags(paragraphs, path)
        style, face = self._skeleton.innermost(path).look.style, self._face
        resets = {
            "font-weight:normal": style.bold > face.bold,
            f"font-size:{face.size:g}px": style.size > _LARGER * face.size,
            "text-align:start": bool(style.align) and not (centered or face.centered),
        }
        if css := ";".join(reset for reset, needed in resets.items() if needed):
            path = (*path, self._skeleton.add("div", style=css))
        return Body(path, tags)

    def is_plain(self, paragraph: Paragraph) -> bool:
        """It does not stand out from the page's usual text, so any text may look like it."""
        line, usual = self._lines[paragraph.line], self._face
        style = line.style
        loud = style.bold > usual.bold or style.capitals > usual.capitals or style.struck
        loud |= paragraph.line in self._heads
        return not loud and usual.size / 1.5 <= style.size <= _LARGER * usual.size

    def tags(self, paragraphs: list[Paragraph], container: Path) -> dict[str, list[Tag]]:
        """For each kind, the markup that most of its text has."""
        sizes: dict[str, Counter[str]] = defaultdict(Counter)
        markups: dict[str, list[Tag]] = {}
        for paragraph in paragraphs:
            if markup := self._markup(paragraph, container):
                kind = markup[0].name if paragraph.kind == "item" else paragraph.kind
                markups[key := repr(markup)] = markup
                sizes[kind][key] += 1 if kind == "heading" else len(paragraph.text)
        return {kind: markups[found.most_common(1)[0][0]] for kind, found in sizes.items()}

    def _markup(self, paragraph: Paragraph, container: Path) -> list[Tag]:
        """Its block, or its list and item, and the inline elements that set its font."""
        kind, line, tags = paragraph.kind, self._lines[paragraph.line], self._skeleton.tags
        fits = kind == "heading" or (kind in ("text", "item") and self.is_plain(paragraph))
        if not fits or line.style.align == "right":
            return []
        path = self._scan.path(paragraph.line, 0 if kind == "heading" else line.label)
        box = self._scan.box(path)
        below = [index for index in path[1:] if index not in container]
        blocks = self._list(below) if kind == "item" else self._block(box, below)
        if kind == "item" and (not blocks or line.depth > 1):
            return []
        if kind == "heading" and not blocks:
            return [Tag("div", {"style": self._skeleton.css(line.style) + "margin-top:.7em"})]
        names = _FONTS + _EMPHASIS * (kind == "heading")
        inline = [tags[i] for i in below if (container or i not in box) and not tags[i].block]
        found = (blocks or [Tag("div")]) + [tag for tag in inline if tag.name in names]
        return [Tag(tag.name, {k: v for k, v in tag.attrs.items() if k != "id"}) for tag in found]

    def _list(self, path: list[int]) -> list[Tag]:
        pairs = pairwise(self._skeleton.tags[index] for index in path)
        lists = [
            [outer, item] for outer, item in pairs if outer.name in _LISTS and item.name == "li"
        ]
        return lists[-1] if lists else []

    def _block(self, box: Path, below: list[int]) -> list[Tag]:
        element, tag = self._scan.elements[box[-1]], self._skeleton.tags[box[-1]]
        own = element.last - element.first == 1 or tag.name == "p"
        free = tag.name in _STANDS_ANYWHERE and not element.look.floats
        return [tag] * (own and free and box[-1] in below)
