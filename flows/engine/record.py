"""What a run did: the content of run.json."""

from msgspec import Struct, json


class Failure(Struct):
    page: str
    error: str


class Skip(Struct):
    file: str
    reason: str


class Gap(Struct):
    """A page that was converted, but gave no text or is known to lack some."""

    page: str
    cause: str


class Tally(Struct):
    """One step's work, in pages. A step over the corpus computes all of them or none."""

    computed: int = 0
    cached: int = 0
    seconds: float = 0


class Reading(Struct):
    """What a run sent to its reader."""

    reader: str
    pages: int = 0
    tokens: int = 0
    discarded: int = 0
    """Answers that were no quotation from their page."""
    failed: int = 0
    past_limit: int = 0
    """Both count the pages that are left without their answers."""


class Record(Struct):
    format: int = 1
    pages: int = 0
    """Every page that was found, refused or not."""
    seconds: float = 0
    failed: list[Failure] = []
    skipped: list[Skip] = []
    duplicates: int = 0
    steps: dict[str, Tally] = {}
    summary: list[str] = []
    """What the steps have to tell the user, a line each."""
    incomplete: list[Gap] = []
    startup: float = 0
    """The seconds before the first step: imports, and finding or starting a server."""
    reader: Reading | None = None
    off_topic: list[str] = []
    """The pages that were left without tags, and out of the schema."""

    @property
    def all_refused(self) -> bool:
        return 0 < self.pages <= len(self.failed)

    def to_json(self) -> bytes:
        return json.format(json.encode(self)) + b"\n"
