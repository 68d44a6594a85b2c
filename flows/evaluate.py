"""Scoring a build against the XML files that the user has corrected."""

from pathlib import Path

from ..config.errors import PageError, UsageError
from ..tasks.review.evaluate import Score, score
from ..tasks.schema.foreign import find_xml
from ..tasks.tree import Node
from ..tasks.xml import from_xml


def evaluate(build: Path, corrected: Path) -> dict[str, Score]:
    """The score of each corrected page. One that the build lacks counts as empty."""
    if not (build / "xml").is_dir():
        raise UsageError(f"{build} has no folder xml/; give the --out folder of a build")
    built = {name: load for name, _, load in find_xml(build / "xml", [])}
    scores = {}
    for name, origin, load in find_xml(corrected, []):
        file = corrected / origin
        try:
            wanted = from_xml(load())
            file = build / "xml" / origin
            scores[name] = score(from_xml(built[name]()) if name in built else Node(""), wanted)
        except PageError as error:
            raise UsageError(f"{file}: {error}") from None
    if built.keys().isdisjoint(scores):
        raise UsageError(f"no XML file in {corrected} is named as one in {build / 'xml'} is")
    return scores
