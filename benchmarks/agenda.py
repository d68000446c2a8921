"""Times a month's agenda with few and with many undated tasks: `python -m benchmarks.agenda`."""

import asyncio
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from benchmarks.stalls import User, serving, timed

DATED, REPEATS = 200, 20


async def secs_for_a_month(port: int, undated: int) -> float:
    user, today = User(port), date.today()
    await user.add_many(undated)
    rows = [f"errand {n},{today + timedelta(n % 60)}," for n in range(DATED)]
    rows += [f"chore {n},{today},FREQ=DAILY;INTERVAL={n + 1}" for n in range(REPEATS)]
    (await user.bring("\n".join(["Title,Due,Repeat", *rows]).encode())).raise_for_status()
    month = {"from": str(today), "to": str(today + timedelta(30))}
    (await user.http.get("agenda", params=month)).raise_for_status()
    return median([await timed(user.http.get("agenda", params=month)) for _ in range(31)])


def main() -> None:
    with serving(Path.cwd()) as port:
        few, many = (asyncio.run(secs_for_a_month(port, count)) for count in (9_000, 90_000))
    print(
        f"9,000 undated: {1000 * few:.1f} ms; 90,000: {1000 * many:.1f} ms; ratio {many / few:.2f}"
    )


if __name__ == "__main__":
    main()
