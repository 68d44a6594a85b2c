"""Adding instances and concepts to the text of a topic file. Nothing else in it changes."""

import json
import re
from collections.abc import Iterable

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from ...config.errors import UsageError

_WIDTH = 100
_DISMISSED = "# Dismissed suggestion: "
_PLAIN = re.compile(r"(?!(?:null|true|false|yes|no|on|off)$)[^\W\d][\w ./-]*", re.IGNORECASE)


def accept(text: str, instances: Iterable[tuple[str, str]]) -> str:
    """The topic with each `(concept, instance)` added, in the form that its list has."""
    for concept, instance in instances:
        root = YAML(typ="safe", pure=True).compose(text)
        concepts = _entry(root, "concepts")
        if not (concepts and (entry := _entry(concepts[1], concept))):
            raise UsageError(f"write the concept as a line '{concept}:', so it can hold instances")
        start, end, insertion = _edit(text, *entry, quoted(instance))
        text = text[:start] + insertion + text[end:]
    return text


def add_concept(text: str, name: str, kind: str) -> str:
    """The topic with one more concept. It comes last, so the others keep their keys and colours."""
    _, concepts = _entry(YAML(typ="safe", pure=True).compose(text), "concepts") or (None, None)
    if not isinstance(concepts, MappingNode):
        raise UsageError("write the concepts as lines 'name:', so that one can be added")
    entry = f"{quoted(name)}: {{kind: {kind}}}"
    end = _end(concepts.value[-1][1], concepts.value[-1][0])
    if concepts.flow_style:
        return f"{text[:end]}, {entry}{text[end:]}"
    end = f"{text}\n".index("\n", len(text[:end].rstrip()))
    return f"{text[:end]}\n{' ' * concepts.start_mark.column}{entry}{text[end:]}"


def _end(node: Node, key: Node) -> int:
    """Where its last character is. The marks of a block run on to whatever follows it."""
    if isinstance(node, MappingNode) and not node.flow_style:
        return _end(node.value[-1][1], node.value[-1][0])
    if isinstance(node, SequenceNode) and not node.flow_style:
        return _end(node.value[-1], key)
    is_empty = node.start_mark.index == node.end_mark.index
    return int(key.end_mark.index + 1 if is_empty else node.end_mark.index)


def dismiss(text: str, instance: str) -> str:
    """A comment notes that the review is not to offer the instance again."""
    return f"{text.rstrip()}\n{_DISMISSED}{' '.join(instance.split())}\n"


def dismissed(text: str) -> list[str]:
    return re.findall(f"(?m)^{_DISMISSED}(.*)", text)


def quoted(instance: str) -> str:
    return instance if _PLAIN.fullmatch(instance) else json.dumps(instance, ensure_ascii=False)


def _entry(node: Node, name: str) -> tuple[Node, Node] | None:
    entries = node.value if isinstance(node, MappingNode) else []
    return next(((k, value) for k, value in entries if k.value.lower() == name.lower()), None)


def _edit(text: str, key: Node, value: Node, item: str) -> tuple[int, int, str]:
    """The stretch to replace, and what with. The value is a concept or its instances."""
    start, end, indent = value.start_mark.index, value.end_mark.index, " " * key.start_mark.column
    if isinstance(value, MappingNode):
        if listed := _entry(value, "instances"):
            return _edit(text, *listed, item)
        if value.flow_style:
            return start + 1, start + 1, f"instances: [{item}], "
        return start, start, f"instances: [{item}]\n{' ' * value.start_mark.column}"
    if not value.value and not text[start:end].strip():
        colon = text.index(":", key.end_mark.index) + 1
        return colon, colon, f" [{item}]"
    if not isinstance(value, SequenceNode) or not value.value:
        bare = "" if str(value.tag).endswith(":null") else value.value or ""
        items = [quoted(old.strip()) for old in re.split("[,;\n]", bare) if old.strip()]
        return start, len(text[:end].rstrip()), f"[{', '.join([*items, item])}]"
    last = value.value[-1].end_mark
    if value.flow_style:
        gap = " " if last.column + len(item) + 3 <= _WIDTH else f"\n{indent}  "
        return last.index, last.index, f",{gap}{item}"
    end = f"{text}\n".index("\n", last.index - 1)
    return end, end, f"\n{' ' * value.start_mark.column}- {item}"
