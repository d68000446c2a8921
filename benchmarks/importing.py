"""Times importing, importing again and undoing: `python -m benchmarks.importing`.

It fails if ten times the tasks take more than twelve times as long to import.
"""

import asyncio
import gc
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from zoneinfo import ZoneInfo

from sqlmodel import Session

from tasktalk.services.accounts import Accounts
from tasktalk.services.tasks import undo
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import OWNER, Settings
from tasktalk.storage.database import Database
from tasktalk.storage.migrate import migrate
from tasktalk.transfer import importing, preparing

SIZES = (5_000, 50_000)
ROUNDS = 3
MAX_RATIO = 12


def spreadsheet(size: int) -> bytes:
    """Every task has a time to ring at, and one in ten repeats."""
    start = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1)
    rows = (
        f"Call customer {n} about the order,Region {n % 20},"
        f"{(start + timedelta(minutes=n)).isoformat()},{'' if n % 10 else 'FREQ=WEEKLY'}"
        for n in range(size)
    )
    return "\n".join(["Title,List,Due,Repeat", *rows]).encode()


async def measure(size: int, folder: Path) -> dict[str, float]:
    """Seconds of processor time."""
    settings = Settings(data_dir=folder, database_url=None)
    database = Database(settings)
    migrate(database)
    await Accounts(settings, database).ensure_user(OWNER)

    async def writing(work: Callable[[Scope], object]) -> float:
        def sealed(session: Session) -> None:
            scope = Scope(session, OWNER, writing=True)
            work(scope)
            scope.journal.seal()

        began = time.process_time()
        await database.write(sealed)
        return time.process_time() - began

    data, now = spreadsheet(size), datetime.now(ZoneInfo("Europe/London"))
    gc.collect()
    began = time.process_time()
    prepared = preparing.prepare(data, preparing.Options(filename="tasks.csv"), now)
    secs = {"reading": time.process_time() - began}
    assert len(prepared.arrivals) == size
    secs["writing"] = await writing(lambda scope: importing.apply(scope, prepared))
    secs["import"] = secs["reading"] + secs["writing"]
    secs["writing again"] = await writing(lambda scope: importing.apply(scope, prepared))
    secs["undo"] = await writing(undo.undo_last)
    await database.close()
    return secs


def once(size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(measure(size, Path(folder)))


def main() -> None:
    once(100)  # or loading code would count against the small file, and flatter the ratio
    rounds = [[once(size) for size in SIZES] for _ in range(ROUNDS)]
    ratios = {}
    for step in rounds[0][0]:
        small, large = (median(secs[step] for secs in runs) for runs in zip(*rounds, strict=True))
        ratios[step] = large / small
        print(f"{step:14} {small:6.2f} s {large:6.2f} s {ratios[step]:5.1f} times")
    sys.exit(ratios["import"] > MAX_RATIO)


if __name__ == "__main__":
    main()
