"""The forms of a section or a record, completed with those that it has no example of."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from ..layout.model import Layout
from .forms import Cutter
from .model import Block, Form, Kind, Mark, Path, Slot, Unit
from .outline import look
from .shells import LISTS

_BARE: dict[Kind, str] = {"text": "div", "item": "ul li", "numbered": "ol li"}
_OWN_ROOM = ("td", "th", "li", "dd")


def is_shown(layout: Layout, block: Block) -> bool:
    """Only text that a reader meets as content can lend its form."""
    line = layout.lines[block.parts[0].line]
    control = "button" in (layout.boxes[line.box].tag, *line.runs[0].tags.split("/"))
    unfit = line.hidden or control or line.cell == "column header" or block.kind == "hidden"
    return bool(block.parts[0].text) and not unfit


class Molder:
    def __init__(self, cutter: Cutter, blocks: Iterable[Block]) -> None:
        self._cutter, self._shells = cutter, cutter.shells
        self._usual = self._found(list(blocks))
        path = next((form.slots[0].path for form in self._usual.values()), (0,))
        inline = path[len(cutter.scan.box(path)) :]
        self._ink = tuple(i for i in inline if cutter.scan.tag(i) in ("font", "span"))
        """Old pages and exported ones set the font anew in every block."""

    def forms(self, blocks: list[Block], room: Path) -> dict[Kind, Form]:
        """A form for every kind of line. Where the blocks have none, the page's usual one is
        grafted next to theirs, or else at `room`."""
        forms = self._found(blocks)
        near = next((forms[k] for k in ("text", "item", "numbered", "pair") if k in forms), None)
        room = self.room(near.slots[-1].path, outside_list=True) if near else room
        for kind, tags in _BARE.items():
            if kind not in forms:
                forms[kind] = self._usual_at(kind, room) or self.new(room, tags, self._ink)
        item = self._shells.room(forms["item"].slots[0].path)
        forms.setdefault("subitem", self.new(item, "ul li", self._ink))
        forms["hidden"] = self.new(room, "div", hidden="")
        return forms

    def new(self, room: Path, tags: str, ink: Path = (), **attrs: str) -> Form:
        path = (*room, *(self._shells.add(tag, **attrs) for tag in tags.split()))
        return Form(Unit([path[-1]]), [Slot(path + ink, 0)])

    def room(self, path: Path, outside_list: bool = False) -> Path:
        """Where a block can stand next to the line at this path."""
        shells, box = self._shells, self._cutter.scan.box(path)
        lists = [i for i, index in enumerate(box) if shells.all[index].tag in LISTS]
        if outside_list and lists and len(box) - lists[-1] <= 3:
            return shells.room(box[: lists[-1]])
        element = self._cutter.scan.elements[box[-1]]
        alone = element.last - element.first == 1 and shells.all[box[-1]].tag not in _OWN_ROOM
        return shells.room(box[:-1] if alone and box[1:] else box)

    def below(self, path: Path) -> Path:
        """Room for the body of a record that has none. Under many cells it takes a whole row."""
        room, shells = self.room(path), self._shells
        cells = shells.all[room[-2]].fixed if room[1:] else []
        if len(cells) < 3:
            return room
        return (*room[:-2], shells.add("tr"), shells.add("td", colspan=str(len(cells))))

    def _found(self, blocks: list[Block]) -> dict[Kind, Form]:
        """For each kind, the form of a block in the look that most of its text has."""
        forms: dict[Kind, Form] = {}
        layout = self._cutter.scan.layout
        for kind in ("text", "item", "subitem", "numbered", "subheading", "pair"):
            alike = [b for b in blocks if b.kind == kind and any(map(str.isalnum, b.parts[0].text))]
            alike = [b for b in alike if is_shown(layout, b)]
            looks = [look(layout, layout.lines[block.parts[0].line]) for block in alike]
            weights: Counter[object] = Counter()
            for block, key in zip(alike, looks, strict=True):
                weights[key] += len(block.text)
            if typical := [
                b
                for b, key in zip(alike, looks, strict=True)
                if weights[key] == max(weights.values())
            ]:
                # The second shows what stands between two of them.
                block = typical[len(typical) > 1]
                block = replace(block, parts=block.parts[:2])
                forms[kind] = form = self._cutter.form(block, whole=kind != "pair")
                form.unit.gap *= len(typical) > 1 and typical[0].lines.stop == block.lines.start
                form.slots[-1].around, form.slots[-1].capitals = ("", ""), False
        return forms

    def _usual_at(self, kind: Kind, room: Path) -> Form | None:
        """The page's usual form from its list or its paragraph down, moved to another place."""
        if not (form := self._usual.get(kind)):
            return None
        slot = form.slots[0]
        tags = [self._shells.all[index].tag for index in slot.path]
        tops = [i for i, tag in enumerate(tags) if tag in (("p",) if kind == "text" else LISTS)]
        tops = tops or [i for i, tag in enumerate(tags) if tag == "p"]
        if not tops or slot.path[tops[-1]] in room:
            return None
        old = slot.path[: tops[-1] + 1]
        opening = [
            Mark(room + mark.path[tops[-1] :], mark.text)
            for mark in slot.opening
            if mark.path[: len(old)] == old
        ]
        owned = [index for index in form.unit.owned if index not in old[:-1]]
        return Form(Unit(owned), [Slot(room + slot.path[tops[-1] :], 0, opening=opening)])
