"""How much of a manual's structure reaches the Markdown of `outline`.

    python benchmarks/manuals.py FOLDER... [--every N] [--out DIR]

Each page is read by lxml, and its Markdown by markdown-it. A code block is whole if a fence holds
just its text, blank rows at its ends aside.
"""

import argparse
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import lxml.html
from markdown_it import MarkdownIt

from unrender.tasks.layout.headers import headers
from unrender.tasks.layout.lines import lines
from unrender.tasks.layout.markdown import markdown
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parts(html: bytes) -> dict[str, Counter[str]]:
    root = lxml.html.document_fromstring(html, lxml.html.HTMLParser(encoding="utf-8"))
    for br in root.iter("br"):
        br.tail = "\n" + (br.tail or "")
    code = (pre.text_content().rstrip().lstrip("\n") for pre in root.iter("pre"))
    links = (a.get("href") for a in root.iter("a") if a.text_content().strip())
    return {
        "code blocks": Counter(filter(None, code)),
        "link targets": Counter({unquote(href) for href in links if href}),
        "characters": Counter("".join(root.body.text_content().split())),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    parser.add_argument("--out", type=Path, help="keep the Markdown, and name what it lacks")
    args = parser.parse_args()
    for folder in args.folders:
        pages = sorted({page.resolve() for page in folder.rglob("*.html")})[:: args.every]
        kept, held = Counter[str](), Counter[str]()
        for page in pages:
            layout = lines(parse(Page(page.read_bytes())))
            text = markdown(layout, headers(layout))
            found = parts(f"<body>{GFM.render(text)}".encode())
            for kind, wanted in parts(page.read_bytes()).items():
                kept[kind] += (wanted & found[kind]).total()
                held[kind] += wanted.total()
                if args.out and (lost := wanted - found[kind]):
                    print(f"{page.name}: {kind}: {str(dict(lost))[:200]}")
            if args.out:
                args.out.mkdir(parents=True, exist_ok=True)
                (args.out / f"{page.stem}.md").write_text(text, "utf-8")
        print(f"{folder}, {len(pages)} pages")
        for kind, count in held.items():
            print(f"  {kind:<14}{kept[kind]:>10,} of {count:>10,}  {kept[kind] / (count or 1):.2%}")


if __name__ == "__main__":
    main()
