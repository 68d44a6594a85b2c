"""The words that rules need of each language. To add one, add a file to languages/."""

import re
import tomllib
from functools import cache
from pathlib import Path

import msgspec

DEFAULT = "en"

_FOLDER = Path(__file__).parent / "languages"
_TAG = re.compile(r"\s*([a-z]{2})(?:[-_][a-z0-9]+)*\s*", re.IGNORECASE)


class Phrases(tuple[str, ...]):
    """Written as one string, with commas between the phrases."""


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What CLDR and Snowball lack. docs/languages.md explains each key."""

    stop_words: Phrases = Phrases()
    conjunctions: Phrases = Phrases()
    plural: str = ""
    legal_forms: Phrases = Phrases()
    joiners: Phrases = Phrases()
    within: Phrases = Phrases()
    at: Phrases = Phrases()
    of: Phrases = Phrases()

    to: Phrases = Phrases()
    starting: Phrases = Phrases()
    since: Phrases = Phrases()
    until: Phrases = Phrases()
    since_after: Phrases = Phrases()
    until_after: Phrases = Phrases()
    present: Phrases = Phrases()
    ordinals: Phrases = Phrases()
    seasons: Phrases = Phrases()
    months: dict[str, int] = {}
    year_signs: Phrases = Phrases()
    month_signs: Phrases = Phrases()
    day_signs: Phrases = Phrases()
    eras: dict[str, int] = {}

    regions: Phrases = Phrases()
    phone: Phrases = Phrases()
    type_labels: dict[str, Phrases] = {}
    """The labels that a concept has for being named after a type."""
    identifiers: Phrases = Phrases()

    numbers: dict[str, float] = {}
    scales: dict[str, float] = {}
    units: dict[str, Phrases] = {}
    currencies: dict[str, Phrases] = {}
    ordinal_endings: Phrases = Phrases()
    """Raised after a number, these are no exponent."""
    heading_links: Phrases = Phrases()
    """The texts of links that stand in a heading and are no part of it."""
    speech: Phrases = Phrases()
    """Words that make a sentence of a text, or a lead-in to what follows."""
    page_turns: Phrases = Phrases()
    """The labels of links to neighbouring pages."""
    page_names: Phrases = Phrases()
    """What a title calls the page itself, beside the name of its subject."""
    greetings: Phrases = Phrases()
    """What may open a title before that name."""
    colophon: Phrases = Phrases()
    """What the last lines of a page say of the page itself."""


@cache
def languages() -> dict[str, Language]:
    """Every language that has a file, by its ISO 639-1 code, the default first."""
    paths = sorted(_FOLDER.glob("*.toml"), key=lambda path: (path.stem != DEFAULT, path))
    return {
        path.stem: msgspec.convert(
            tomllib.loads(path.read_text(encoding="utf-8")), Language, dec_hook=_phrases
        )
        for path in paths
    }


def language(code: str) -> Language:
    """A language without a file has no words."""
    return languages().get(code) or Language()


def code_of(tag: str) -> str | None:
    """The language of a tag such as 'pt-BR'. None if it is not a tag."""
    return match[1].lower() if (match := _TAG.fullmatch(tag)) else None


def _phrases(_: type, text: str) -> Phrases:
    return Phrases(filter(None, map(str.strip, text.split(","))))
