"""Score trafilatura and extruct on the corpora of fields, as unrender is scored.

    python benchmarks/other_extractors.py FOLDER

It needs the extra `bench`. FOLDER is as for benchmarks/accuracy.py.
"""

import re
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import extruct
import trafilatura
from lxml import etree

Values = dict[str, Any]


def by_trafilatura(page: bytes) -> Values:
    found = trafilatura.extract_metadata(page)
    return {"title": found.title, "author": found.author, "date": found.date}


def by_extruct(page: bytes) -> Values:
    """The first of each property in JSON-LD, microdata and Open Graph."""
    syntaxes = ["json-ld", "microdata", "opengraph"]
    first: Values = {}
    for name, value in _properties(
        extruct.extract(page, syntaxes=syntaxes, uniform=True, errors="ignore")
    ):
        first.setdefault(name, value)
    names = {
        "price": ("price", "lowPrice", "product:price:amount", "og:price:amount"),
        "title": ("headline", "og:title"),
        "date": ("datePublished", "article:published_time"),
    } | {name: (name,) for name in ("sku", "brand", "author")}
    return {
        field: next((first[n] for n in own if n in first), None) for field, own in names.items()
    }


def _properties(data: Any) -> Iterator[tuple[str, str]]:
    for item in data if isinstance(data, list) else ():
        yield from _properties(item)
    for name, value in data.items() if isinstance(data, dict) else ():
        text = value[0] if isinstance(value, list) and value else value
        text = text.get("name") if isinstance(text, dict) else text
        if text and isinstance(text, str | int | float):
            yield name, str(text)
        yield from _properties(value)


def as_xml(values: Values) -> bytes:
    root = etree.Element("page")
    for name, value in values.items():
        text = "".join(filter(str.isprintable, value or ""))
        number = re.search(r"\d+(?:\.\d+)?", text.replace(",", ""))
        etree.SubElement(root, name, val=text, start=text, value=number[0] if number else "")
    return etree.tostring(root)


def score(extract: Callable[[bytes], Values], corpus: Path) -> float:
    with TemporaryDirectory() as out:
        for page in corpus.glob("*.html"):
            Path(out, f"{page.stem}.xml").write_bytes(as_xml(extract(page.read_bytes())))
        return import_module("score_values").score(corpus, Path(out))["mean"]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    sys.path.insert(0, str(folder / "tools"))
    for extract, names in (by_extruct, "product article blog"), (by_trafilatura, "article blog"):
        for name in names.split():
            print(f"{extract.__name__} {name} {score(extract, folder / 'corpora' / name):.3f}")
