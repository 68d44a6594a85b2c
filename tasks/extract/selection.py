"""The text that a topic's `select` gives to each concept."""

from collections.abc import Mapping

from ...config.parts import Signs
from ..layout.model import TextRange
from .document import Document
from .roles import Roles


def selections(
    document: Document, roles: Roles, signs: Mapping[str, Signs], of_sections: bool
) -> list[tuple[TextRange, str, str]]:
    """Each with its concept and its `why`, in reading order. Of two that start together, the
    longer comes first."""
    found = [
        (text, concept, f"select '{selector}'")
        for concept, own in signs.items()
        for selector in own.select
        for text in document.layout.selected.get(selector, ())
        if _is_section(roles, concept, text) == of_sections
    ]
    return sorted(found, key=lambda one: (one[0][:2], -one[0].last_line, -one[0].end))


def _is_section(roles: Roles, concept: str, text: TextRange) -> bool:
    """A concept without a kind is a section where it is given several lines."""
    role = roles.of[concept]
    if role.kind or concept not in roles.sections:
        return role.kind == "section"
    return bool(role.record or role.items) or text.line < text.last_line
