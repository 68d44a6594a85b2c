"""The words that rules need of each language. To add one, add a file to languages/."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

DEFAULT = "en"

_FOLDER = Path(__file__).parent / "languages"
_TAG = re.compile(
    r"\s*([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?:[-_.][a-z0-9]+)*\s*",
    re.IGNORECASE | re.ASCII,
)


class Locale(NamedTuple):
    """What settles the ambiguous values of a page: '1,299', '03/04/2001', '$'."""

    language: str = DEFAULT
    region: str = ""
    script: str = ""
    currency: str = ""
    """The one that the page says its prices are in."""

    @property
    def tag(self) -> str:
        return "-".join(filter(None, (self.language, self.script, self.region)))


class Phrases(tuple[str, ...]):
    """Written as one string, with commas between the phrases."""


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What CLDR and Snowball lack. docs/sources.md explains each key."""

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
    weekdays: Phrases = Phrases()
    clock: Phrases = Phrases()
    before_clock: Phrases = Phrases()
    time_ago: str = ""
    """A pattern of a time that is counted back from now."""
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
    extension: Phrases = Phrases()
    long_fields: Phrases = Phrases()
    """The names of fields that hold running text."""
    code_fields: Phrases = Phrases()
    """The names of fields that hold an identifier."""
    identifiers: Phrases = Phrases()

    numbers: dict[str, Phrases] = {}
    scales: dict[str, Phrases] = {}
    """These two are keyed by the number, as in '20', '1/2' or '1e6'."""
    vague: Phrases = Phrases()
    minus: Phrases = Phrases()
    plus: Phrases = Phrases()
    per: Phrases = Phrases()
    between: Phrases = Phrases()
    at_least: Phrases = Phrases()
    at_most: Phrases = Phrases()
    units: dict[str, Phrases] = {}
    powers: Phrases = Phrases()
    no_units: Phrases = Phrases()
    currencies: dict[str, Phrases] = {}
    cents: dict[str, Phrases] = {}
    priced_in: Phrases = Phrases()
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
    introductions: Phrases = Phrases()
    """Headings for the text that opens a page, which often has none."""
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


@cache
def introductions() -> frozenset[str]:
    """Those of every language, as a topic may mix them."""
    return frozenset(phrase for one in languages().values() for phrase in one.introductions)


def locale_of(tag: str) -> Locale | None:
    """That of a tag such as 'pt-BR'. None if it is no tag, or of no known language."""
    if not (match := _TAG.fullmatch(tag)):
        return None
    code, script, region = match.groups("")
    if len(code) > 2:
        from babel import core, localedata

        code = core.get_global("language_aliases").get(code.lower(), code.lower())
        if not localedata.exists(code):
            return None
    return Locale(code.lower(), region.upper(), script.title())


def _phrases(_: type, text: str) -> Phrases:
    return Phrases(filter(None, map(str.strip, text.split(","))))
