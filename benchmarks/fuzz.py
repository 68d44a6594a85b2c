"""Run one hypothesis test of the suite for longer, guided by coverage. It needs the `fuzz` extra.

    python benchmarks/fuzz.py tests/properties/test_css.py::test_no_sheet_loses_text \\
        -max_total_time=120 [FOLDER]

The other arguments are libFuzzer's. FOLDER keeps the inputs from run to run. A fault or a hang
ends the run, and leaves its input in build/fuzz/: give that file as FOLDER to see it again.
"""

import logging
import runpy
import sys
from pathlib import Path

import atheris
from hypothesis import settings
from hypothesis.database import InMemoryExampleDatabase

ROOT = Path(__file__).parents[1]
FOUND = ROOT / "build/fuzz"
# hypothesis discards an input that runs out of bytes, so they must be long from the start.
DEFAULTS = ["-timeout=10", "-len_control=0", "-max_len=1024", f"-artifact_prefix={FOUND}/"]


def main() -> None:
    if len(sys.argv) < 2 or "::" not in sys.argv[1]:
        sys.exit(__doc__)
    file, _, name = sys.argv[1].partition("::")
    sys.path.insert(0, str(ROOT / "tests"))
    settings.register_profile("fuzz", database=InMemoryExampleDatabase(), deadline=None)
    settings.load_profile("fuzz")
    logging.getLogger("unrender").setLevel(logging.ERROR)
    with atheris.instrument_imports(include=["unrender"]):
        test = runpy.run_path(file)[name]

    def run(data: bytes) -> None:
        try:
            test.hypothesis.fuzz_one_input(data)
        except Exception:
            try:
                test()  # which takes the input from the database, and shrinks it
            except Exception as error:
                print(*getattr(error, "__notes__", ()), sep="\n", flush=True)
            raise

    FOUND.mkdir(parents=True, exist_ok=True)
    atheris.Setup([sys.argv[0], *DEFAULTS, *sys.argv[2:]], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
