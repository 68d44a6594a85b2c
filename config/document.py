"""YAML as plain data in which every value has its line, and stays text as it was typed."""

import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

KeyPlace = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""
Entries = dict[str, tuple[Node, Node]]
"""The keys of a mapping with their values, by the key in any case."""

# Aliases can make a few lines stand for any number of values.
MAX_VALUES = 200_000
MAX_NESTING = 8

_TOO_MUCH = "too many or too deeply nested values; check the aliases (*)"
_NEAR = 80  # characters around a value that can bear on it


class LineError(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Typed(str):
    """A value that was typed without quotes, with what YAML forgets about it."""

    line: int
    lines: list[tuple[str, int]]
    """Each of its lines, with the column at which that ends."""
    style: str
    """`|` or `>` for a block of text."""
    opens_line: bool
    after: str
    """How its last line goes on."""

    def fault(self, message: str) -> LineError:
        return LineError(self.line, message)


class Document:
    """YAML's own types would turn the instances `no` and `3.10` into False and 3.1."""

    def __init__(self, text: str) -> None:
        self._text, self._rows = text, text.split("\n")
        self._lines: dict[KeyPlace, int] = {(): 1}
        self._merged: dict[int, Entries] = {}
        root = compose(text)
        self.data = self._value(root, ()) if root else None

    def line(self, place: KeyPlace) -> int:
        """The line of a value or, if it is missing, of the nearest value around it."""
        place = _folded(place)
        return next(
            self._lines[p] for n in range(len(place), -1, -1) if (p := place[:n]) in self._lines
        )

    def _value(self, node: Node, place: KeyPlace) -> object:
        line = self._lines.setdefault(place, _line(node))
        if len(place) > MAX_NESTING or len(self._lines) > MAX_VALUES:
            raise LineError(line, _TOO_MUCH)
        if self._text.startswith("!", node.start_mark.index):
            raise LineError(line, "'!' starts a YAML tag; write 'not', or put the text in quotes")
        if isinstance(node, MappingNode):
            return self._mapping(node, place)
        if isinstance(node, SequenceNode):
            items = _rejoined(node.value) if place == ("constraints",) else node.value
            return [self._value(item, (*place, i)) for i, item in enumerate(items)]
        in_list = bool(place and node.value) and isinstance(place[-1], int)
        if not isinstance(node, ScalarNode) or node.style in ("'", '"'):
            return node.value
        typed = self._typed(node, line)
        if str(node.tag).endswith(":null") and not in_list:
            return (
                typed
                if not typed and typed.after.lstrip().startswith("#") and _takes_signs(place)
                else None
            )
        return typed

    def _typed(self, node: ScalarNode, line: int) -> Typed:
        start, end = node.start_mark.index, node.end_mark.index
        typed = Typed(node.value)
        typed.line, typed.style = _line(node) if node.value else line, node.style or ""
        first, *rest = self._text[start:end].split("\n")
        typed.lines = [(text.strip(), len(text)) for text in rest if text.strip()]
        if not typed.style:
            typed.lines.insert(0, (first.strip(), node.start_mark.column + len(first)))
        before = self._text[start - min(node.start_mark.column, _NEAR) : start]
        typed.opens_line = not before.strip()
        if node.value:
            typed.after = self._text[end : end + _NEAR].partition("\n")[0]
        else:  # YAML puts an empty value wherever the next one begins
            typed.after = re.sub(r"^[^#]*", "", self._rows[line - 1])
        return typed

    def _mapping(self, node: MappingNode, place: KeyPlace) -> dict[str, object]:
        mapping = {}
        for name, (key, value) in self._entries(node).items():
            self._lines[*place, name] = _line(key)
            mapping[key.value] = self._value(value, (*place, name))
        return mapping

    def _entries(self, node: MappingNode, depth: int = 0) -> Entries:
        """With those that `<<` brings in. Its own win, and then those of the earlier alias."""
        if depth > MAX_NESTING:
            raise LineError(_line(node), _TOO_MUCH)
        if id(node) not in self._merged:
            entries = Entries()
            for name, (key, value) in _own_entries(node).items():
                if not _is_merge(key):
                    entries[name] = key, value
                    continue
                for base in _bases(key, value):
                    for inherited, entry in self._entries(base, depth + 1).items():
                        entries.setdefault(inherited, entry)
            self._merged[id(node)] = entries
        return self._merged[id(node)]


def _own_entries(node: MappingNode) -> Entries:
    entries = Entries()
    for key, value in node.value:
        if not isinstance(key.value, str):
            raise LineError(_line(key), "a key must be one name; remove its brackets")
        if first := entries.get(key.value.casefold()):
            mend = "write <<: [*one, *other]" if _is_merge(key) else "merge the two or rename one"
            raise LineError(_line(key), f"{key.value!r} is also on line {_line(first[0])}; {mend}")
        entries[key.value.casefold()] = key, value
    return entries


def _is_merge(key: Node) -> bool:
    return str(key.tag).endswith(":merge")


def _bases(key: Node, value: Node) -> list[MappingNode]:
    bases: list[Any] = value.value if isinstance(value, SequenceNode) else [value]
    if not all(isinstance(base, MappingNode) for base in bases):
        raise LineError(
            _line(key), "'<<' takes lines of 'key: value'; mark them &name, and write <<: *name"
        )
    return bases


def compose(text: str) -> Node | None:
    """The tree of YAML nodes, which know their places in the text."""
    yaml = YAML(typ="safe", pure=True)
    yaml.composer.warn_double_anchors = False  # the later one counts, as YAML says
    try:
        root: Node | None = yaml.compose(text)
    except MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise LineError(line, f"remove the control character U+{error.character:04X}") from None
    except (RecursionError, AssertionError, ValueError):  # as ruamel meets `[[[[...` or `%YAML 9.9`
        raise LineError(1, "not valid YAML; start again from a shipped topic") from None
    return root


def _syntax_error(error: MarkedYAMLError, text: str) -> LineError:
    line = error.problem_mark.line + 1
    if text.startswith("\t", error.problem_mark.index):
        return LineError(line, "YAML does not allow a tab here; use spaces")
    if spaced := re.search(r"(?m)(?:^ *-?|:)[\u00a0\u2000-\u200b\u202f\u3000]", text):
        line = text.count("\n", 0, spaced.end()) + 1
        return LineError(
            line, f"U+{ord(spaced[0][-1]):04X} only looks like a space; type a plain one"
        )
    if text.startswith("```", error.problem_mark.index):
        return LineError(line, "remove the lines of ``` that were copied with the topic")
    if "alias" in f"{error.context} {error.problem}":
        mend = "begin the items of a list with '- ', and put text that begins with * in 'quotes'"
    elif "flow" in (error.context or "") or "end of stream" in error.problem:
        line = error.context_mark.line + 1 if error.context_mark else line
        mend = (
            "close the bracket or quote that opens here, and put [ ] { } : # in straight 'quotes'"
        )
    elif "escape" in error.problem:
        mend = "put text with a backslash in 'single quotes'"
    else:
        mend = "check the indentation and colons here and just above, and put odd text in 'quotes'"
    return LineError(line, f"not valid YAML ({error.problem}); {mend}")


def _rejoined(items: list[Node]) -> list[Node]:
    """YAML reads `[parent(a, b)]` as the two items `parent(a` and `b)`."""
    joined: list[Node] = []
    for item in items:
        last = joined[-1].value if joined else None
        halves = isinstance(last, str) and isinstance(item.value, str)
        if halves and "(" in str(last) and ")" not in str(last) and "(" not in item.value:
            joined[-1].value = f"{last}, {item.value}"
        else:
            joined.append(item)
    return joined


def _takes_signs(place: KeyPlace) -> bool:
    """Under these keys, `#price` is more likely a value than a comment."""
    keys = [step for step in place if isinstance(step, str)]
    return len(keys) in (1, 3) and keys[-1] in ("patterns", "reject", "select", "ignore")


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _folded(place: KeyPlace) -> KeyPlace:
    return tuple(step.casefold() if isinstance(step, str) else step for step in place)
