"""The reader as a teacher: what it is asked, of which pages, and what its labels say."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec.structs import replace

from ...config.parts import Structure
from ...config.topic import Topic
from ..corrections.align import Aligned
from ..extract.fields.templates import Outline, Sites
from ..extract.span import Span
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


def disputed(
    labels: Mapping[bytes, Node], templates: Mapping[bytes, int | None], structure: Structure
) -> dict[bytes, list[str]]:
    """For each label, the fields that only one of its template's several labels has."""
    fields = {role.concept for role in structure.roles if role.kind != "section"}
    tags = {page: {node.tag for node in label.walk()} & fields for page, label in labels.items()}
    sizes = Counter(templates[page] for page in labels)
    uses = Counter((templates[page], tag) for page in labels for tag in tags[page])
    lone = [
        pair for pair, n in uses.items() if n == 1 and pair[0] is not None and sizes[pair[0]] > 1
    ]
    return {page: sorted(tag for at, tag in lone if at == templates[page]) for page in labels}


def without(label: Aligned, concepts: list[str]) -> Aligned:
    """The label as one that says nothing of these fields."""

    def pruned(block: Span) -> Span:
        kept = (span for span in block.children if not (span.is_field and span.concept in concepts))
        return replace(block, children=[span if span.is_field else pruned(span) for span in kept])

    return replace(label, page=pruned(label.page), undecided=sorted({*label.undecided, *concepts}))


def as_answers(label: Node, concepts: Iterable[str], reader: str, structure: Structure) -> Answers:
    """What a label says of these concepts, as the quotations that would give it."""
    nodes = [node for top in label.children if top.tag != OTHER for node in top.walk()]
    known = {role.concept for role in structure.roles}.intersection(concepts)
    quotations: dict[str, list[str]] = {concept: [] for concept in sorted(known)}
    for node in (node for node in nodes if node.tag in known):
        quotations[node.tag] += _texts(node, structure)
    return Answers(f"model-labelled by the reader {reader}", quotations)


def _texts(node: Node, structure: Structure) -> Iterator[str]:
    """A field's text, a section's heading, or the lines of a section that has none."""
    if node.val or structure.role(node.tag).parts:
        yield node.val or whole_text(node)
    else:
        yield from (inner.val for inner in node.walk() if inner.val)
