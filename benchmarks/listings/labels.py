"""Write the labelled listings out as corpora, a folder for each kind: see README.md."""

import argparse
import gzip
import json
import re
import shutil
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from selectolax.lexbor import LexborHTMLParser, LexborNode

HERE = Path(__file__).parent
SECTION = "results"
HIDDEN = (
    "script, style, template, noscript, svg, [hidden], "
    "[style*='display:none'], [style*='display: none']"
)
BLOCKS = "blockquote, br, dd, div, dt, h1, h2, h3, h4, h5, h6, li, p, pre, td, th"

Labels = dict[str, Any]
Record = list[LexborNode]


def parse(page: bytes, skip: str | None) -> LexborHTMLParser:
    """The page without its hidden text, and with spaces where lines break."""
    try:
        tree = LexborHTMLParser(page.decode())
    except UnicodeDecodeError:
        tree = LexborHTMLParser(page.decode("cp1252", "replace"))
    for node in reversed(tree.css(f"{HIDDEN}, {skip}" if skip else HIDDEN)):
        node.decompose()
    for node in tree.css(BLOCKS):
        node.insert_before(" ")
        node.insert_after(" ")
    return tree


def records(tree: LexborHTMLParser, labels: Labels) -> Iterator[Record]:
    if "record" in labels:
        yield from ([node] for node in tree.css(labels["record"]))
        return
    ends = f"{labels['starts']}, {labels.get('until', labels['starts'])}"
    for start in tree.css(labels["starts"]):
        run = [start]
        while (node := run[-1].next) and not (node.is_element_node and node.css_first(ends)):
            run.append(node)
        yield run


def outermost(node: LexborNode, wanted: set[int]) -> Iterator[LexborNode]:
    if node.mem_id in wanted:
        yield node
    else:
        for child in node.iter():
            yield from outermost(child, wanted)


def values(record: Record, field: str | Labels) -> list[str]:
    rule = {"select": field} if isinstance(field, str) else field
    if "select" in rule:
        elements = [node for node in record if node.is_element_node]
        wanted = {match.mem_id for node in elements for match in node.css(rule["select"])}
        texts = [match.text() for node in elements for match in outermost(node, wanted)]
    else:
        texts = ["".join(node.text() for node in record)]
    cuts = (re.search(rule.get("match", ".+"), " ".join(text.split())) for text in texts)
    return [text for cut in cuts if cut and re.search(r"\w", text := cut[cut.lastindex or 0])]


def label(page: bytes, labels: Labels, each: list[str]) -> Iterator[list[tuple[str, str]]]:
    for record in records(parse(page, labels.get("skip")), labels):
        fields = []
        for name, field in labels["fields"].items():
            texts = values(record, field)
            fields += [(name, text) for text in (texts if name in each else [" ".join(texts)])]
        if fields := [(name, text) for name, text in fields if text]:
            yield fields


def write(out: Path, topic: str, name: str, page: bytes, labels: Labels, each: list[str]) -> None:
    """No labels mean that the page has no listing."""
    found = list(label(page, labels, each)) if labels else []
    if labels and (unmet := set(labels["fields"]) - {n for fields in found for n, _ in fields}):
        sys.exit(f"{name}: nothing matches {', '.join(sorted(unmet))}; has the page changed?")
    gold = {
        "sections": {SECTION: [text for fields in found for _, text in fields]},
        "records": [{"section": SECTION, "fields": fields} for fields in found],
        "unlabelled": labels.get("unlabelled", []),
    }
    out.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(HERE / "topics" / f"{topic}.yaml", out / "topic.yaml")
    (out / f"{name}.html").write_bytes(page)
    (out / f"{name}.gold.json").write_text(json.dumps(gold, ensure_ascii=False, indent=1), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds mixed/")
    parser.add_argument("out", type=Path)
    parser.add_argument("--debian", type=Path, help="the folder that the packages are unpacked in")
    args, missing = parser.parse_args(), []
    for file in sorted(HERE.glob("pages/*.yaml")):
        kind = YAML(typ="safe").load(file)
        for name, labels in kind["pages"].items():
            if "package" not in labels:
                source = args.corpora / "mixed" / f"{name}.html"
            elif not args.debian or not (source := args.debian / labels["path"]).exists():
                missing.append(labels["package"])
                continue
            page = source.read_bytes()
            page = gzip.decompress(page) if source.suffix == ".gz" else page
            stem, each = Path(name).name, kind.get("each", [])
            write(args.out / file.stem, kind["topic"], stem, page, labels, each)
    for group in YAML(typ="safe").load(HERE / "none.yaml"):
        for topic, name in product(group["topics"], group["pages"]):
            page = (args.corpora / "mixed" / f"{name}.html").read_bytes()
            write(args.out / "none" / topic, topic, Path(name).name, page, {}, [])
    if missing:
        print("Some changelogs are missing. Run this in a folder, and give that as --debian:")
        print(f"apt-get download {' '.join(missing)}")
        print('for deb in *.deb; do dpkg -x "$deb" .; done')


if __name__ == "__main__":
    main()
