"""The kinds of value in a topic file: what people may type for each, and what is refused."""

import re
from typing import Annotated

import regex
from lxml.etree import QName
from pydantic import AfterValidator, BeforeValidator, Field

from .language import code_of, languages
from .parts import RESERVED


def _listed(value: object) -> object:
    """One item needs no brackets, and a key with nothing after it is an empty list."""
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if item is not None and item != ""]


def _split(value: object) -> object:
    """`university, college` is two items, with or without brackets."""
    return _listed(re.split(r"\s*[,;\n]\s*", value.strip()) if isinstance(value, str) else value)


def _delimiters(value: object) -> object:
    if isinstance(value, str) and len(value) > 1:
        raise ValueError(f"{value!r} may be one delimiter or several; write a list, as [',', ';']")
    return _listed(value)


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _element_name(name: str) -> str:
    if name in RESERVED:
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
    if code := code_of(tag):
        return code
    raise ValueError(
        f"the language {tag!r} is not a two-letter code; write one such as {', '.join(languages())}"
    )


Listed = BeforeValidator(_listed)
AnyCase = BeforeValidator(_lower)

ElementName = Annotated[str, AfterValidator(_element_name)]
LanguageCode = Annotated[str, AfterValidator(_language)]
Names = Annotated[tuple[str, ...], BeforeValidator(_split)]
Instances = Annotated[
    tuple[Annotated[str, AfterValidator(_instance)], ...], BeforeValidator(_split)
]
Patterns = Annotated[tuple[Annotated[str, AfterValidator(_pattern)], ...], Listed]
Delimiters = Annotated[tuple[str, ...], BeforeValidator(_delimiters)]
Tag = Annotated[str, AnyCase]
Tags = Annotated[tuple[Tag, ...], BeforeValidator(_split)]
Weight = Annotated[float, Field(allow_inf_nan=False)]
Depth = Annotated[int, Field(ge=1, le=100)]
