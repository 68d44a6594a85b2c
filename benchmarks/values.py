"""Score fields with no label: on corpora/sites, and on PostgreSQL's reference pages.

    python benchmarks/values.py FOLDER [--manual HTML-FOLDER] [--train]

FOLDER holds corpora/sites and the scorer, tools/score_fields.py. With --train, each vertical is
converted with a model that was trained on its pages, without labels.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import html

from unrender.config.topic import Topic
from unrender.flows import api

COMMAND = {"options": {"kind": "section", "record": ["option", "explanation"]}}
# The outermost terms under a heading that speaks of options, by DocBook's own markup.
OPTIONS = (
    "//div[@class='refsect1'][contains(h2, 'Options')]//dt[not(ancestor::dd)]"
    "[following-sibling::dd]"
)


def sites(folder: Path, train: bool) -> None:
    corpus = folder / "corpora/sites"
    with TemporaryDirectory() as out:
        for vertical in sorted(filter(Path.is_dir, corpus.iterdir())):
            topic, model = vertical / "topic.yaml", Path(out, "model.json") if train else None
            if train:
                command = [Path(sys.executable).with_name("unrender"), "train", vertical]
                subprocess.run([*command, "--topic", topic, "--out", model], check=True)
            for page in vertical.rglob("*.html"):
                result = Path(out, page.relative_to(corpus)).with_suffix(".xml")
                result.parent.mkdir(parents=True, exist_ok=True)
                result.write_text(api.convert(page, topic, model=model), "utf-8")
        subprocess.run([sys.executable, folder / "tools/score_fields.py", corpus, out], check=True)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def options(manual: Path) -> None:
    """An option counts if its record has the whole of its description."""
    topic, right, total = Topic.model_validate({"name": "command", "concepts": COMMAND}), 0, 0
    for page in sorted(manual.glob("app-*.html")):
        rows = api.extract(page, topic)["options"]
        found = {(letters("".join(r["option"])), letters("".join(r["explanation"]))) for r in rows}
        for term in html.parse(page).xpath(OPTIONS):
            description = term.xpath("following-sibling::dd")[0]
            right += (letters(term.text_content()), letters(description.text_content())) in found
            total += 1
    print(f"{right} of {total} options come with their explanation: {right / total:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--manual", type=Path, help="the HTML of PostgreSQL's manual")
    parser.add_argument("--train", action="store_true")
    args = parser.parse_args()
    sites(args.folder, args.train)
    if args.manual:
        options(args.manual)


if __name__ == "__main__":
    main()
