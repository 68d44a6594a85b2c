"""The attributes that an element of a concept tree may have.

This is their one home. A name that is added to a group here is declared in the DTD and the XSD,
survives the mapping and reaches the tables and the JSON form.
"""

from ..config.parts import AMOUNTS

CONFIDENCE = "confidence"
SHARES = "shares"
REPEATED = "repeated"
BASE = "base"

# On any element, even of XML from elsewhere. The mapping adds the last two.
COMMON = {
    "val": "the element's text",
    "href": "the target of a link",
    "hidden": "'true' on text that a browser does not show",
    "source": "the DOM path and the text offsets that the value came from",
    "why": "the evidence for the element's concept",
    "was": "the path of an element that the schema has no place for",
    "inserted": "'true' on an element that only the schema asks for",
}

# On any element of a page. Each is a column of the table `elements`.
STRUCTURE = {
    "block": "code, heading, header (of a row or column), term, description or item",
    "level": "the depth of a heading in the header tree",
    "depth": "how many lists the text is in",
    "number": "the number or letter of the list item that it opens",
    "term": "the term that it describes",
    "table": "the number of its data table on the page, from 1",
    "row": "its row there, from 1",
    "column": "its column there, from 1",
    "header": "the header of that column",
    "syntax": "the language of a code block",
    "links": "the targets of all its links, with spaces between, where there are several",
    "label": "the text that names a field on the page",
    SHARES: "on an entry, the fields that it has in common with the entry before",
    REPEATED: "'true' on a field that quotes the text of another element",
    "struck": "'true' on text that is struck out",
}

# On a field with a type. Each is a column NAME_attribute beside the field's own.
VALUES = {
    "start": "where a date begins, as YYYY, YYYY-MM or YYYY-MM-DD",
    "end": "where a date ends",
    "months": "how long a range of dates lasts",
    "value": "the number that the text gives, or the lower end of its range",
    "max": "the upper end of its range",
    "unit": "what that number counts",
    "rest": "the text of a quantity without its amount, such as the name of an ingredient",
}

# Which of these each type gives. Their columns exist even if no page has such a value.
OF_TYPE: dict[str, tuple[str, ...]] = {"date": ("start", "end", "months")}
OF_TYPE |= dict.fromkeys(AMOUNTS, ("value", "unit", "max"))
OF_TYPE["quantity"] += ("rest",)

# On the root, from the page's head. The paper's rules add `identified`: identified/all tokens.
HEAD = ("title", "author", "description", "keywords")

# On the root of a page. None is a column by that alone.
OF_PAGE = {BASE: "the address from which relative links start"}

# Those that are numbers in Parquet and JSON. All others are text.
NUMBERS: dict[str, type[int] | type[float]] = {
    CONFIDENCE: float,
    "value": float,
    "max": float,
    **dict.fromkeys(("months", "level", "depth", "table", "row", "column"), int),
}


def confidence(probability: float) -> dict[str, str]:
    """The attribute that says how likely an element's concept is right, from 0.00 to 1.00."""
    return {CONFIDENCE: f"{min(max(probability, 0), 1):.2f}"}
