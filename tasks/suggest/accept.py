"""Adding instances and concepts to the text of a topic file. Nothing else in it changes."""

import json
import re
from collections.abc import Iterable

from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from ...config.document import Document, LineError, compose
from ...config.errors import UsageError
from ...config.lists import words
from ...config.topic import DISMISSED

_WIDTH = 100
_ALIAS = re.compile(r"\*[^\s,\]}]+")
_PLAIN = re.compile(r"(?!(?:null|true|false|yes|no|on|off)$)[^\W\d][\w ./-]*", re.IGNORECASE)


def accept(text: str, instances: Iterable[tuple[str, str]], key: str = "instances") -> str:
    """The topic with each `(concept, item)` added to the concept's list `key`, in its form."""
    bodies = _concepts(text)
    for concept, instance in instances:
        concepts = _entry(compose(text), "concepts")
        if not (concepts and (entry := _entry(concepts[1], concept))):
            raise UsageError(f"write the concept as a line '{concept}:', so it can hold instances")
        if key != "instances" and not isinstance(entry[1], MappingNode):
            raise UsageError(f"write the concept as '{concept}: {{{key}: [{instance}]}}'")
        old = words(_keys(bodies.pop(concept.lower(), None)).get(key))
        start, end, insertion = _edit(text, *entry, key, quoted(instance), [*map(str, old)])
        text = text[:start] + insertion + text[end:]
        others, bodies = bodies, _concepts(text)
        if not others.items() <= bodies.items():
            raise UsageError(
                f"{concept!r} shares its {key} with another concept, by & and *; "
                "give each a list of its own"
            )
    return text


def _concepts(text: str) -> dict[str, object]:
    """With their aliases resolved. There are none if an alias has lost its anchor."""
    try:
        return _keys(_keys(Document(text).data)["concepts"])
    except LineError:
        return {}


def _keys(value: object) -> dict[str, object]:
    entries = value if isinstance(value, dict) else {"instances": value}
    return {key.lower(): inner for key, inner in entries.items()}


def add_concept(text: str, name: str, kind: str) -> str:
    """The topic with one more concept. It comes last, so the others keep their keys and colours."""
    _, concepts = _entry(compose(text), "concepts") or (None, None)
    if not isinstance(concepts, MappingNode):
        raise UsageError("write the concepts as lines 'name:', so that one can be added")
    entry = f"{quoted(name)}: {{kind: {kind}}}"
    end = _end(text, *concepts.value[-1])
    if concepts.flow_style:
        return f"{text[:end]}, {entry}{text[end:]}"
    end = f"{text}\n".index("\n", len(text[:end].rstrip()))
    return f"{text[:end]}\n{' ' * concepts.start_mark.column}{entry}{text[end:]}"


def _end(text: str, key: Node, node: Node) -> int:
    """Where its last character is. The marks of a block run on to whatever follows it."""
    if node.start_mark.index < key.start_mark.index:  # an alias has the marks of its anchor
        return next(_ALIAS.finditer(text, key.end_mark.index)).end()
    if isinstance(node, MappingNode) and not node.flow_style:
        return _end(text, *node.value[-1])
    if isinstance(node, SequenceNode) and not node.flow_style:
        return _end(text, key, node.value[-1])
    is_empty = node.start_mark.index == node.end_mark.index
    return int(key.end_mark.index + 1 if is_empty else node.end_mark.index)


def dismiss(text: str, instance: str) -> str:
    """A comment notes that the instance is not to be suggested again."""
    return f"{text.rstrip()}\n{DISMISSED}{' '.join(instance.split())}\n"


def quoted(instance: str) -> str:
    return instance if _PLAIN.fullmatch(instance) else json.dumps(instance, ensure_ascii=False)


def _entry(node: Node | None, name: str) -> tuple[Node, Node] | None:
    entries = node.value if isinstance(node, MappingNode) else []
    return next(((k, value) for k, value in entries if k.value.lower() == name.lower()), None)


def _edit(
    text: str, key: Node, value: Node, name: str, item: str, old: list[str]
) -> tuple[int, int, str]:
    """The stretch to replace, and what with. The value is a concept, or its list `name`."""
    start, end, indent = value.start_mark.index, value.end_mark.index, " " * key.start_mark.column
    whole = f"[{', '.join([*map(quoted, old), item])}]"
    if isinstance(value, MappingNode):
        if listed := _entry(value, name):
            return _edit(text, *listed, name, item, old)
        if not value.value:
            return end - 1, end - 1, f"{name}: {whole}"
        first = value.value[0][0].start_mark
        gap = ", " if value.flow_style else f"\n{' ' * first.column}"
        return first.index, first.index, f"{name}: {whole}{gap}"
    if not value.value and not text[start:end].strip():
        colon = text.index(":", key.end_mark.index) + 1
        return colon, colon, f" [{item}]"
    if not isinstance(value, SequenceNode) or not value.value:
        return start, len(text[:end].rstrip()), whole
    last = value.value[-1].end_mark
    if value.flow_style:
        gap = " " if last.column + len(item) + 3 <= _WIDTH else f"\n{indent}  "
        return last.index, last.index, f",{gap}{item}"
    end = f"{text}\n".index("\n", last.index - 1)
    return end, end, f"\n{' ' * value.start_mark.column}- {item}"
