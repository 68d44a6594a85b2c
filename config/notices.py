"""What is legal in a topic file, but is hardly what its author meant, or is read in a new way."""

import re
from collections.abc import Iterator

from .document import KeyPlace
from .parts import SECTION_CONCEPT
from .topic import Topic

_STRAYS = ("instances", "patterns", "labels", "constraints", "select", "reject", "ignore")


def notices(topic: Topic, written: dict[str, object]) -> Iterator[tuple[KeyPlace, str]]:
    """`written` is the file as YAML reads it."""
    concepts = next(value for key, value in written.items() if key.lower() == "concepts")
    bodies = concepts if isinstance(concepts, dict) else {}
    if isinstance(concepts, dict | list) and "section" in concepts:
        new = max(name for name in topic.concepts if name.rstrip("_") == SECTION_CONCEPT)
        yield (
            ("concepts", "section"),
            f"'section' is reserved for sections that no concept names, so this concept is "
            f"written as {new!r}; rename it to choose the name yourself",
        )
    for name, body in list(bodies.items())[1:]:
        if name.lower() in _STRAYS and isinstance(body, list):
            yield (
                ("concepts", name),
                f"{name!r} is read as a concept; if it is meant as a key, mend its indentation, "
                "and if not, give it a line 'instances:' of its own",
            )
    for name, concept in topic.concepts.items():
        for instance in concept.instances:
            if re.search(r"\\[bdsw]|\w\.?\*$", instance) and len(instance) > 2:
                yield (
                    ("concepts", name, "instances"),
                    f"the instance {instance!r} matches whole words only; list it under patterns "
                    "if it is a regular expression",
                )
