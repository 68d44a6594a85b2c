"""Our servers' own database, and the move into it from the user's, where earlier releases wrote.

A server migrates its database, after which an older Prefect cannot open it. So the user's is only
ever read, and that once.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from ..engine.summary import count

_SQLITE = "sqlite+aiosqlite:///"

_DEPLOYED = "entrypoint LIKE 'unrender.flows.deployments%'"
_OF_A_DEPLOYMENT = "deployment_id IN (SELECT id FROM main.deployment)"
_OF_A_RUN = "flow_run_id IN (SELECT id FROM main.flow_run)"
# The user may have a `train` or a `build` too, but hardly one with these parameters.
_CALLED = """flow_id IN (
        SELECT id FROM old.flow WHERE name IN ('build', 'schema', 'train', 'outline', 'relayout')
    ) AND (SELECT count(*) FROM json_each(parameters) WHERE key IN ('out', 'cache', 'workers')) = 3
"""

# Which rows of each table are unrender's. A condition may rest on the tables above it.
_OURS = {
    "flow": f"""id IN (SELECT flow_id FROM old.deployment WHERE {_DEPLOYED}
        UNION SELECT flow_id FROM old.flow_run WHERE {_CALLED})""",
    "deployment": _DEPLOYED,
    "deployment_schedule": _OF_A_DEPLOYMENT,
    "concurrency_limit_v2": "id IN (SELECT concurrency_limit_id FROM main.deployment)",
    "work_pool": """id IN (SELECT work_pool_id FROM old.work_queue
        WHERE id IN (SELECT work_queue_id FROM main.deployment))""",
    "work_queue": "work_pool_id IN (SELECT id FROM main.work_pool)",
    "automation": """EXISTS (SELECT 1 FROM main.deployment AS ours
        WHERE instr("trigger" || actions, ours.id))""",
    "automation_related_resource": "automation_id IN (SELECT id FROM main.automation)",
    "flow_run": f"""({_OF_A_DEPLOYMENT} OR deployment_id IS NULL AND {_CALLED})
        AND NOT (auto_scheduled AND state_type IS 'SCHEDULED')""",
    "flow_run_state": _OF_A_RUN,
    "task_run": _OF_A_RUN,
    "task_run_state": "task_run_id IN (SELECT id FROM main.task_run)",
    "log": _OF_A_RUN,
    "artifact": _OF_A_RUN,
    "artifact_collection": _OF_A_RUN,
    "events": """id IN (SELECT event_id FROM old.event_resources
        WHERE resource_id IN (SELECT 'prefect.flow-run.' || id FROM main.flow_run))""",
    "event_resources": "event_id IN (SELECT id FROM main.events)",
}
# A flow is known by its name, and a build may have added it here already.
_FLOW = """(SELECT new.id FROM main.flow AS new JOIN old.flow AS was USING (name)
    WHERE was.id = flow_id)"""


def url_of(file: Path) -> str:
    return f"{_SQLITE}{file.as_posix()}"


def file_of(url: str) -> str:
    """Empty if the database is not SQLite."""
    return url.removeprefix(_SQLITE).partition("?")[0] if url.startswith(_SQLITE) else ""


def carry_over(theirs: Path, ours: Path, migrate: Callable[[], object]) -> str:
    """Copy unrender's deployments and runs, the first time. Returns what to tell the user."""
    with closing(sqlite3.connect(ours.absolute().as_uri(), timeout=60, uri=True)) as database:
        if database.execute("PRAGMA user_version").fetchone()[0]:
            return ""
        notice = ""
        if theirs.is_file():
            migrate()
            try:
                notice = _copy(database, theirs)
            except sqlite3.Error as error:
                database.rollback()
                notice = f"No schedules or runs could be read from {theirs}: {error}"
        database.execute("PRAGMA user_version = 1")  # in the copy's transaction
        database.commit()
    return notice


def _copy(database: sqlite3.Connection, theirs: Path) -> str:
    database.execute("ATTACH ? AS old", [_read_only(theirs)])
    database.execute("BEGIN")
    copied = {table: _copy_rows(database, table, which) for table, which in _OURS.items()}
    _drop_loose_references(database)
    if not copied["deployment"] and not copied["flow_run"]:
        return ""
    schedules, runs = count(copied["deployment_schedule"], "schedule"), copied["flow_run"]
    return f"Carried over {schedules} and {count(runs, 'run')} from {theirs}, which is unchanged."


def _read_only(file: Path) -> str:
    """Even a reader would create or update the files of a write-ahead log, unless told not to."""
    has_log, has_index = (Path(f"{file.resolve()}-{end}").exists() for end in ("wal", "shm"))
    options = f"mode=ro&readonly_shm={has_index:d}" if has_log else "immutable=1"
    return f"{file.resolve().as_uri()}?{options}"


def _copy_rows(database: sqlite3.Connection, table: str, which: str) -> int:
    """In the columns that both have, since either may be of the later Prefect."""
    listing = "SELECT name FROM pragma_table_info(?, ?)"
    old, new = ({n for (n,) in database.execute(listing, [table, s])} for s in ("old", "main"))
    if not (names := [f'"{name}"' for name in old & new]):
        return 0
    values = [_FLOW if name == '"flow_id"' else name for name in names]
    return database.execute(
        f"INSERT OR IGNORE INTO main.{table} ({', '.join(names)}) "
        f"SELECT {', '.join(values)} FROM old.{table} WHERE {which}"
    ).rowcount


def _drop_loose_references(database: sqlite3.Connection) -> None:
    """Such as a run's to its parent, a flow of the user's."""
    loose = """SELECT fault."table", "from", fault.rowid FROM pragma_foreign_key_check AS fault
        JOIN pragma_foreign_key_list(fault."table") ON id = fkid"""
    for table, column, row in database.execute(loose).fetchall():
        database.execute(
            f"UPDATE OR IGNORE main.{table} SET {column} = NULL WHERE rowid = ?", [row]
        )
