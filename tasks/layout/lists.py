"""Lists, marked up or typed: their bullets, numbers and nesting, and their terms."""

import re
from collections import defaultdict
from itertools import pairwise

from ..tree import Node
from .model import Layout, Line

BULLETS = "•◦▪‣⁃∙"
"""The characters that have no other use."""

# A sign before a number may be the number's, and a letter may be a word.
_SIGN = re.compile(
    rf"([{BULLETS}·・▫■□▢○●◆◇♦❖➢➤►▶▸✓✔\uf000-\uf0ff]) ?|([-–—*»o§Øü]) |([+>]) (?!\d)"
)
_ANY_SIGN = re.compile(r"(\S)(?: |$)")
_LETTERS = "o§Øü"
_SYMBOL_FONT = re.compile(r"symbol$|wingdings|webdings|dingbats", re.IGNORECASE)
_CONTRARY = {"+": "-–", "-": "+", "–": "+", "✓": "✗✘✕×", "✔": "✗✘✕✖×"}
_NUMBER = re.compile(r"(\d{1,3})[.)] ")
_FARTHEST_ITEM = 8
"""So many lines may stand between two bullets of a run, as a long item is wrapped by hand."""
_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        "m cm d cd c xc l xl x ix v iv i".split(),
        strict=True,
    )
)
_TYPES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_INTEGER = re.compile(r"\s*([-+]?\d{1,9})")


class Counter:
    """Numbers the items of one list as a browser does."""

    def __init__(self, node: Node) -> None:
        self._ordered, self._type = node.tag == "ol", node.attrs.get("type", "")
        self._step = -1 if "reversed" in node.attrs else 1
        first = sum(child.tag == "li" for child in node.children) if self._step < 0 else 1
        self._next = _integer(node.attrs.get("start", ""), first)

    def number(self, item: Node, style: str) -> str:
        """The item's number in this `list-style-type`; empty for a bullet. An `ol` that shows
        no markers still counts, as its numbers then mostly come from generated content."""
        value = _integer(item.attrs.get("value", ""), self._next)
        self._next = value + self._step
        if style == "decimal":
            style = _TYPES.get(item.attrs.get("type", self._type), style)
        if style.endswith("roman") and 0 < value < 4000:
            number = _roman(value)
        elif style.endswith(("alpha", "latin")) and value > 0:
            number = _alphabetic(value)
        elif style.startswith("decimal") or (
            self._ordered and style not in ("disc", "circle", "square")
        ):
            number = str(value)
        else:
            return ""
        return number.upper() if style.startswith("upper") else number


def _integer(text: str, default: int) -> int:
    return int(found[1]) if (found := _INTEGER.match(text)) else default


def _roman(value: int) -> str:
    numeral = ""
    for worth, letters in _ROMAN:
        times, value = divmod(value, worth)
        numeral += letters * times
    return numeral


def _alphabetic(value: int) -> str:
    return _alphabetic((value - 1) // 26) + chr(ord("a") + (value - 1) % 26) if value else ""


def mark_lists(layout: Layout) -> None:
    """Fill in `marker`, `bullet`, `depth`, `number` and `term` on each line.

    line "- Dough"                    bullet, depth 1, marker 2
    line "- flour", indented     →    bullet, depth 2, marker 2
    line "§ 823 of the code"          no bullet: no font and no like line makes one of its sign
    """
    _mark_elements(layout)
    _mark_bullets(layout.lines)
    _mark_numbers(layout.lines)
    _nest_typed(layout.lines)


def _mark_elements(layout: Layout) -> None:
    lines = layout.lines
    depths: list[int] = []  # of the lists around each box
    terms: dict[int, int] = {}  # by parent, the line of the last term
    for box in layout.boxes:
        depth = depths[box.parent] if box.parent >= 0 else 0
        depths.append(depth + (box.tag in ("ul", "ol", "dir", "menu")))
        held = lines[box.first : box.last] if box.tag in ("li", "dt", "dd") else []
        if box.tag == "li":
            held[0].bullet, held[0].number = True, box.number
            for line in held:
                line.depth = max(depth, 1)
        elif box.tag == "dt":
            terms[box.parent] = box.first
        if box.tag != "li":
            for line in held:
                line.term = terms.get(box.parent, -1)


def _mark_bullets(lines: list[Line]) -> None:
    signs: dict[str, list[int]] = defaultdict(list)
    for number, line in enumerate(lines):
        if line.code or line.zone or line.runs[0].is_code:
            continue
        if line.runs[0].style.struck > line.runs[-1].style.struck and line.runs[0].end == 1:
            continue  # a sign that was struck out, with what replaces it
        in_font = bool(_SYMBOL_FONT.search(line.runs[0].style.family)) and line.runs[0].end == 1
        if found := _SIGN.match(line.text) or (in_font and _ANY_SIGN.match(line.text)):
            sign = line.text[0]
            if (in_font and (sign in _LETTERS or not _is_greek(line))) or _is_bullet(sign):
                line.marker, line.bullet = found.end(), True
            elif any(map(str.isalnum, line.text[found.end() :])):
                signs[sign].append(number)
    for sign, numbers in signs.items():
        if _is_run(lines, sign, numbers):
            for number in numbers:
                line = lines[number]
                line.marker, line.bullet = 1 + (line.text[1] == " "), True


def _is_bullet(sign: str) -> bool:
    return sign in BULLETS or "\uf000" <= sign <= "\uf0ff"


def _is_greek(line: Line) -> bool:
    """The font Symbol draws letters as Greek ones."""
    return line.text[0].isalnum() and line.runs[0].style.family.lower() == "symbol"


def _is_run(lines: list[Line], sign: str, numbers: list[int]) -> bool:
    """Whether the lines that open with this sign show it to be a bullet."""
    held = [lines[number] for number in numbers]
    if all(1 in line.tabs and not line.position for line in held) and sign != "§":
        return True  # set off by a tab, as word processors do
    if sign in _LETTERS and not (sign == "o" and all(line.style.preformatted for line in held)):
        return False
    if sign in _CONTRARY and any(
        other.text[0] in _CONTRARY[sign] and other.indent == lines[number].indent
        for number in numbers
        for other in lines[max(number - 1, 0) : number + 2]
    ):
        return False  # for and against
    close = (b for a, b in pairwise(numbers) if b - a <= _FARTHEST_ITEM)
    # A column of signed numbers is no list.
    return any(not (lines[n].position and lines[n].text[2:3].isdigit()) for n in close)


def _mark_numbers(lines: list[Line]) -> None:
    """Typed numbers that count up on neighbouring lines. They stay in the text."""
    typed = [
        (index, int(found[1]))
        for index, line in enumerate(lines)
        if not (line.depth or line.code or line.position or line.term >= 0)
        if (found := _NUMBER.match(line.text))
    ]
    for pair in pairwise(typed):
        if pair[1] == (pair[0][0] + 1, pair[0][1] + 1):
            for index, value in pair:
                lines[index].number = str(value)


def _nest_typed(lines: list[Line]) -> None:
    """A typed item is in the nearest one above it that is less indented."""
    indents: list[float] = []
    for line in lines:
        if (line.marker or line.number) and not line.depth:
            indents = [indent for indent in indents if indent < line.indent - 4] + [line.indent]
            line.depth = len(indents)
        elif indents and line.indent <= indents[0]:
            indents = []
