"""Fit the weights of the section cues, and write them to config/weights/sections.json."""

import argparse
import sys
from pathlib import Path

from corpora import CORPORA, own_topic, read_corpus
from msgspec import json
from plain import examples, made_examples, plain_weights

from unrender.tasks.sections.scores import Fitted

FILE = Path(__file__).parents[2] / "config/weights/sections.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    sys.path.insert(0, str(folder / "tools"))
    found = [e for c in CORPORA for e in examples(c, read_corpus(folder, c), own_topic(folder, c))]
    fitted = {"topic": Fitted(plain_weights(found + made_examples()))}
    FILE.write_bytes(json.format(json.encode(fitted), indent=1) + b"\n")


main()
