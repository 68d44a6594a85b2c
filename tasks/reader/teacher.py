"""The reader as a teacher: what it is asked, of which pages, and what its labels say."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from ...config.parts import Structure
from ...config.topic import Topic
from ..extract.fields.templates import Outline, Sites
from ..mapping.parts import whole_text
from ..tree import OTHER, Node
from .answers import Answers

PER_TEMPLATE = 2
"""With a second page, one wrong answer cannot spread over a site."""
OTHERS = 20
"""Pages that share no template."""
_EXAMPLES = 4


def questions_for(topic: Topic) -> dict[str, str]:
    """A question for each concept but the inner sections: its own, or one made from its keys."""
    structure, questions = topic.structure, {}
    for name, concept in topic.concepts.items():
        role, words = structure.role(name), name.replace("-", " ").replace("_", " ")
        if role.kind == "section":
            question = f"What is the heading of this {topic.name}'s section on {words}?"
        elif role.one or role.main:
            question = f"What is the {words} of this {topic.name}?"
        else:
            question = f"What is each {words} in this {topic.name}?"
        if labels := concept.labels[:_EXAMPLES]:
            question += f" Leave out its label, which may be: {', '.join(labels)}."
        if name not in structure.inner:
            questions[name] = concept.ask or question
    return questions


def template_of(outline: Outline, sites: Sites) -> int | None:
    return sites.place_of(outline)


def pages_to_label(templates: dict[bytes, int | None], labelled: Collection[bytes]) -> list[bytes]:
    """One page of each template, the largest first, then a second of each, then some of the rest.

    Pages that have a label come first, so that an added page asks nothing new.
    """
    groups = defaultdict(list)
    for page in sorted(templates, key=lambda page: (page not in labelled, page)):
        groups[templates[page]].append(page)
    others, largest = groups.pop(None, []), sorted(groups.values(), key=len, reverse=True)
    shared = [page for turn in range(PER_TEMPLATE) for own in largest for page in own[turn:][:1]]
    return shared + others[:OTHERS]


def as_answers(label: Node, concepts: Iterable[str], reader: str, structure: Structure) -> Answers:
    """What a label says of these concepts, as the quotations that would give it."""
    nodes = [node for top in label.children if top.tag != OTHER for node in top.walk()]
    known = {role.concept for role in structure.roles}.intersection(concepts)
    quotations: dict[str, list[str]] = {concept: [] for concept in sorted(known)}
    for node in (node for node in nodes if node.tag in known):
        quotations[node.tag] += _texts(node, structure)
    return Answers(f"model-labelled by the reader {reader}", quotations, yields=True)


def _texts(node: Node, structure: Structure) -> Iterator[str]:
    """A field's text, a section's heading, or the lines of a section that has none."""
    if node.val or structure.role(node.tag).parts:
        yield node.val or whole_text(node)
    else:
        yield from (inner.val for inner in node.walk() if inner.val)
