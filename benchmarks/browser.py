"""Do we see the words that Chromium shows, in its size and weight? See docs/layout.md.

python benchmarks/browser.py FOLDER [--worst 10]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

from unrender.tasks.read.load import load_file

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from chromium import agreement, look_agreement, oracle, our_view, rejoined, words

ENOUGH = 0.98


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--worst", type=int, default=10, help="how many pages to list")
    arguments = parser.parse_args()
    folder, pages, exact, looks = arguments.folder.resolve(), [], [], []
    with oracle() as chromium:
        for path in sorted(folder.rglob("*.html")):
            page = load_file(path.parent, path.name)
            ours, our_looks = our_view(page)
            theirs = words(chromium.open_page(page).text())
            exact.append(agreement(ours, theirs))
            ours = rejoined(ours, theirs)
            lost, added = Counter(theirs) - Counter(ours), Counter(ours) - Counter(theirs)
            pages.append((agreement(ours, theirs), str(path.relative_to(folder)), lost, added))
            looks.append(look_agreement(our_looks, chromium.looks()))
    loose = [page[0] for page in pages]
    for title, shares in ("words", loose), ("words and spaces", exact), ("size and weight", looks):
        good = sum(share >= ENOUGH for share in shares)
        print(f"{title}: {good} of {len(shares)} pages reach {ENOUGH:.0%}, mean {mean(shares):.4f}")
    for share, name, lost, added in sorted(pages)[: arguments.worst]:
        print(f"{share:.3f} {name}")
        for title, odd in ("only Chromium", lost), ("only we", added):
            print(f"  {title} ({odd.total()}):", *(word for word, _ in odd.most_common(12)))


if __name__ == "__main__":
    main()
