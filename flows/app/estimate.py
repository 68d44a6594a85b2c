"""How accurate the trained model is, by cross-validation over the corrected pages."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from ...config.load import load_topic
from ...tasks.review.evaluate import Score, score
from ..apply import apply
from ..correction_files import files_of
from ..engine.step import PAGE
from ..model import load_model
from ..rules import conversion
from .corrector import Corrector
from .project import Project

FOLDS = 3  # each costs a training


class Estimate(Struct):
    pages: int
    folds: int
    rows: list[tuple[str, float | None, float | None]]
    """What is measured, and its F1 without a model and with one."""


def estimate(
    project: Project, corrector: Corrector, on_fold: Callable[[int, int], None]
) -> Estimate | None:
    """Each corrected page is converted by a model that was trained without its correction."""
    files, topic = corrector.files(), load_topic(project.topic)
    wanted = {
        name: now.document for name in sorted(files) if (now := corrector.current(name)).aligned
    }
    if len(wanted) < 2:
        return None
    folds, totals = min(FOLDS, len(wanted)), (Score(), Score())
    with TemporaryDirectory() as folder:
        for fold in range(folds):
            on_fold(fold, folds)
            held_out = list(wanted)[fold::folds]
            model = Path(folder, f"{fold}.json")
            project.train(model, [_copies(Path(folder, str(fold)), files, held_out)])
            for total, file in zip(totals, (None, model), strict=True):
                steps = conversion(topic, "full", "lexbor", load_model(file))
                for name in held_out:
                    found = apply(steps, corrector.result(PAGE, name).load())
                    total.add(score(found["consolidate"], wanted[name]))
    return Estimate(len(wanted), folds, _rows(*totals))


def _copies(folder: Path, files: dict[str, Path], held_out: list[str]) -> Path:
    """The other corrections, each under its page's name."""
    for name in files.keys() - held_out:
        (copy := folder / f"{name}.xml").parent.mkdir(parents=True, exist_ok=True)
        for original, new in zip(files_of(files[name]), files_of(copy), strict=True):
            if original.exists():
                new.write_bytes(original.read_bytes())
    return folder


def _rows(plain: Score, trained: Score) -> list[tuple[str, float | None, float | None]]:
    concepts = sorted(plain.found + trained.found + trained.wanted)
    return [
        ("words under their section", _f1(plain.text), _f1(trained.text)),
        ("all elements", _f1(plain), _f1(trained)),
        *((concept, _f1(plain, concept), _f1(trained, concept)) for concept in concepts),
    ]


def _f1(total: Score | None, concept: str = "") -> float | None:
    counts = (total.right, total.found, total.wanted) if total else ()
    right, found, wanted = [c[concept] if concept else c.total() for c in counts] or (0, 0, 0)
    return 2 * right / (found + wanted) if found + wanted else None
