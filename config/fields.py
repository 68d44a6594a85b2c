"""The kinds of value in a topic file: what people may type for each, and what is refused."""

from typing import Annotated

import regex
from cssselect2 import SelectorError, parser
from lxml.etree import QName
from pydantic import AfterValidator, BeforeValidator, Field

from . import lists
from .language import languages, locale_of
from .parts import RESERVED, TRANSPARENT


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def element_name(name: str) -> str:
    if name in TRANSPARENT:
        raise ValueError(f"the element name {name!r} is reserved; choose another, as '{name}-item'")
    try:
        if QName(name).localname == name:
            return name
    except ValueError:
        pass
    raise ValueError(
        f"{name!r} is not a legal XML name; start with a letter, and go on with letters, digits "
        "and hyphens, as in 'work-history'"
    )


def _instance(instance: str) -> str:
    if not any(map(str.isalnum, instance)):
        raise ValueError(f"the instance {instance!r} has no word to match; list it under patterns")
    return instance


def _pattern(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError(r"in double quotes \b is a backspace; put the pattern in 'single quotes'")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise ValueError(
            f"the pattern '{pattern}' is not a regular expression ({error}); "
            "put a backslash before a sign that stands for itself"
        ) from None
    return pattern


def _language(tag: str) -> str:
    if locale := locale_of(tag):
        return locale.tag
    raise ValueError(
        f"the language {tag!r} is not a two-letter code; write one such as {', '.join(languages())}"
    )


def _selector(selector: str) -> str:
    # The rules' own matcher has the last word, so that no page can refuse what a topic allowed.
    from ..tasks.layout.css.selectors import is_valid

    try:
        if any(one.pseudo_element for one in parser.parse(selector)):
            raise SelectorError("it names a pseudo-element")
        if not is_valid(selector):
            raise SelectorError("a part of it is unknown")
    except (SelectorError, RuntimeError, AttributeError, StopIteration) as error:
        cause = error.args[-1] if isinstance(error, SelectorError) else "it cannot be read"
        raise ValueError(
            f"'{selector}' is not a CSS selector of elements ({cause}); "
            "write one as '.advert', '#price' or 'td[data-sku]', in 'single quotes'"
        ) from None
    return selector


def parts_of(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """The named groups that become child elements. Format 1 allowed a group any name."""
    names = (name for pattern in patterns for name in regex.compile(pattern).groupindex)
    return tuple(n for n in dict.fromkeys(names) if n not in RESERVED and not n.startswith("_"))


Listed = BeforeValidator(lists.listed)
AnyCase = BeforeValidator(_lower)

ElementName = Annotated[str, AfterValidator(element_name)]
LanguageCode = Annotated[str, AfterValidator(_language)]
Names = Annotated[tuple[str, ...], BeforeValidator(lists.words)]
Instances = Annotated[
    tuple[Annotated[str, AfterValidator(_instance)], ...], BeforeValidator(lists.words)
]
Patterns = Annotated[
    tuple[Annotated[str, AfterValidator(_pattern)], ...], BeforeValidator(lists.patterns)
]
Selectors = Annotated[
    tuple[Annotated[str, AfterValidator(_selector)], ...], BeforeValidator(lists.selectors)
]
Question = Annotated[str, BeforeValidator(lists.question)]
Delimiters = Annotated[tuple[str, ...], BeforeValidator(lists.delimiters)]
TagName = Annotated[str, AnyCase]
Tags = Annotated[tuple[TagName, ...], BeforeValidator(lists.words)]
Weight = Annotated[float, Field(allow_inf_nan=False)]
Depth = Annotated[int, Field(ge=1, le=100)]
