"""A rough model of the HTML standard's stack of open elements, which only counts."""

from collections import Counter, defaultdict


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


VOID = _names("area base br col embed frame hr img input link meta param source track wbr")
FORMATTING = _names("a b big code em font i nobr s small strike strong tt u")
_CELLS = _names("td th caption object marquee applet template")  # formatting ends with these
_TABLE = _names("table tbody thead tfoot tr td th caption")
_TABLE_PARTS = _TABLE - {"table"}
_LISTS = _names("ul ol dl menu dir")
_BLOCKS = (_CELLS | _TABLE | _LISTS) | _names(
    "address article aside blockquote button center dd details div dt fieldset figure footer form"
    " h1 h2 h3 h4 h5 h6 header li main nav p pre section select summary"
)
_END_PARAGRAPH = _BLOCKS - _CELLS - {"button", "select"} | {"hr"}
_END_THEIR_LIKE = _names("a button dd dt li nobr option tbody td th tr")
_ALIKE = {"th": "td", "dt": "dd"} | {f"h{level}": "h1" for level in range(2, 7)}


def weight(tag: str) -> int:
    """What a copy of an element costs, in nodes. Its attributes are copied with it."""
    return 1 + len(tag) // 100


class OpenElements:
    def __init__(self) -> None:
        self.nodes = 0
        self.stack: list[tuple[str, str]] = []  # name and start tag; no tag once it has ended
        self._places: defaultdict[str, list[int]] = defaultdict(list)  # in the stack, by name
        # Formatting that ended with its block, innermost first: a list for each open cell.
        self._unclosed: list[list[tuple[str, str]]] = [[]]

    def open(self, name: str, tag: str) -> None:
        if name in _END_PARAGRAPH:
            self.close("p")
        if name in _END_THEIR_LIKE:
            self.close(name)
        if name in _TABLE_PARTS and self._places["table"]:
            self._pop_to(self._innermost(_TABLE) + 1)
        if name not in _BLOCKS:
            self.reopen()
        self.nodes += 1
        drawn = tag.endswith("/") and (name == "svg" or self.in_drawing())
        if name not in VOID and not (drawn and name not in _BLOCKS):
            self._push(_ALIKE.get(name, name), tag)

    def close(self, name: str) -> None:
        name = _ALIKE.get(name, name)
        if name in FORMATTING and self._forget(name):
            return
        if not self._places[name] or name in ("body", "html"):
            return
        place = self._places[name][-1]
        if place == len(self.stack) - 1 or place >= self._innermost(_fences(name)):
            self._pop_to(place)
        elif name in FORMATTING and place > self._innermost(_CELLS):
            self.stack[self._places[name].pop()] = (name, "")  # the blocks in it stay open
            self.nodes += 1
        while self.stack and not self.stack[-1][1]:
            self.stack.pop()

    def reopen(self) -> None:
        """Text and inline tags are put in fresh copies of the unclosed formatting."""
        if unclosed := self._unclosed[-1]:
            copies: Counter[str] = Counter()
            while unclosed:
                name, tag = unclosed.pop()
                copies[tag] += 1
                if copies[tag] <= 3:  # the standard's "Noah's Ark" clause
                    self._push(name, tag)
                    self.nodes += weight(tag)

    def in_drawing(self) -> bool:
        return bool(self._places["svg"] or self._places["math"])

    def _forget(self, name: str) -> bool:
        for place, (other, _) in enumerate(self._unclosed[-1][:8]):
            if other == name:
                del self._unclosed[-1][place]
                return True
        return False

    def _innermost(self, names: frozenset[str]) -> int:
        return max((places[-1] for name in names if (places := self._places[name])), default=-1)

    def _push(self, name: str, tag: str) -> None:
        self._places[name].append(len(self.stack))
        self.stack.append((name, tag))
        if name in _CELLS:
            self._unclosed.append([])

    def _pop_to(self, place: int) -> None:
        while len(self.stack) > place:
            name, tag = self.stack.pop()
            if tag:
                self._places[name].pop()
            if name in _CELLS:
                self._unclosed.pop()
            elif tag and name in FORMATTING and len(self.stack) > place:
                self._unclosed[-1].append((name, tag))


def _fences(name: str) -> frozenset[str]:
    """The elements through which an end tag does not reach."""
    if name in _TABLE:
        return frozenset({"table"})
    if name in ("li", "dd"):
        return _CELLS | _LISTS
    return _CELLS if name in _BLOCKS else _BLOCKS
