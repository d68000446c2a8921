"""Scores the date resolver on two public corpora: `python benchmarks/dates.py CORPORA [--list]`.

Cases
    Recognizers-Text (Microsoft, MIT), `dates/DateTimeModel*.json`: every marked span of type date,
    time or datetime. Ranges, durations and sets are left out, since they give no one due date.
    The resolver gets the span alone, as it does from the brain. Where the corpus offers several
    values (past and future, am and pm), any of them is right.

    recurrent (kvh/recurrent, MIT), `dates/recurrent.jsonl`: every date and every repeat. A repeat
    is right if its first occurrences are those of the corpus's rule, as dateutil expands it.

Outcomes
    right       the corpus's value, to the minute
    asked       UnreadableDate, so the person would be asked
    convention  another value, which one of the conventions below explains
    wrong       any other value

The resolver was developed with these corpora in view, so this is not a held-out score.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from tasktalk.services.dates import Due, Schedule, UnreadableDate, next_occurrence, resolve

ZONE = ZoneInfo("America/New_York")  # Both corpora write the month first.
OCCURRENCES = 30
OUTCOMES = ("right", "asked", "convention", "wrong")
RULE_PARTS = "freq interval byday bymonthday bymonth byyearday byweekno bysetpos byhour byminute"

# TaskTalk's conventions, each with the phrases that it decides and how many days it can move
# a value by. A difference counts as a convention only if it fits both.
CONVENTIONS: dict[str, tuple[str, float]] = {
    "a weekday is its next occurrence after today": (
        r"^(this |on )?(mon|tue|wed|thu|fri|sat|sun)",
        7,
    ),
    "'next Friday' is in next week": (r"^next (mon|tue|wed|thu|fri|sat|sun)", 7),
    "'next month' is its 1st, and 'next year' its January 1st": (r"next (month|year)", 366),
    "a bare hour from 7 to 11 is its next occurrence": (r"^(7|8|9|10|11)(ish)?$", 0.5),
    "a time in a named zone is converted to the user's": (r"timezone$", 0.5),
    "the end of the day is 17:00, and a day without a time stays a day": (r"\b(end of|eod)", 1),
}


@dataclass(frozen=True)
class Case:
    group: str
    phrase: str
    now: datetime
    values: tuple[Due | time, ...] = ()
    rule: dict[str, Any] | None = None


def recognizers_cases(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("DateTimeModel*.json")):
        for example in json.loads(path.read_text(encoding="utf-8-sig")):
            # A few examples give no reference time, as their values need none.
            reference = example.get("Context", {}).get("ReferenceDateTime", "2016-11-07")
            now = datetime.fromisoformat(reference[:19])
            for result in example["Results"]:
                kind = result.get("TypeName", result.get("Typename", "")).rpartition(".")[2]
                if kind in ("date", "time", "datetime") and result.get("Resolution"):
                    texts = [value.get("value", "") for value in result["Resolution"]["values"]]
                    values = tuple(parse_value(text) for text in texts if text[:1].isdigit())
                    yield Case(f"Recognizers {kind}s", result["Text"], in_zone(now), values)


def recurrent_cases(folder: Path) -> Iterator[Case]:
    for line in (folder / "recurrent.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        now = in_zone(datetime.fromisoformat(row["now"]))
        if row["kind"] == "recurrence":
            yield Case("recurrent repeats", row["text"], now, rule=row["expected"])
        elif row["kind"] == "datetime":
            # This corpus writes some days as their midnight.
            values = (row["expected"], row["expected"].removesuffix(" 00:00:00"))
            yield Case("recurrent dates", row["text"], now, tuple(map(parse_value, values)))


def in_zone(moment: datetime) -> datetime:
    return moment.replace(tzinfo=ZONE)


def parse_value(text: str) -> Due | time:
    if "-" not in text:
        return time.fromisoformat(text)
    return in_zone(datetime.fromisoformat(text)) if " " in text else date.fromisoformat(text)


def wall(due: Due) -> datetime:
    if isinstance(due, datetime):
        return due.replace(tzinfo=None, second=0)
    return datetime.combine(due, time.min)


def is_same(due: Due, value: Due | time) -> bool:
    if isinstance(value, time):
        return isinstance(due, datetime) and wall(due).time() == value.replace(second=0)
    return type(due) is type(value) and wall(due) == wall(value)


def our_series(schedule: Schedule, now: datetime) -> list[datetime]:
    anchor = due = schedule.due
    series: list[datetime] = []
    while anchor and due and schedule.repeat and len(series) < OCCURRENCES:
        series.append(wall(due))
        due = next_occurrence(schedule.repeat, anchor, due, now)
    return series


def their_series(rule: dict[str, Any], start: datetime) -> list[datetime]:
    parts = [*RULE_PARTS.split(), "count", "until"]
    text = ";".join(f"{name}={rule[name]}" for name in parts if name in rule).upper()
    series = (moment for moment in rrulestr(text, dtstart=start) if moment.year <= 2100)
    if "exrule" in rule:
        skipped = rrulestr(rule["exrule"], dtstart=start)
        series = (moment for moment in series if moment not in skipped)
    return list(islice(series, OCCURRENCES))


def judge_repeat(case: Case, rule: dict[str, Any], schedule: Schedule) -> tuple[str, str]:
    ours = our_series(schedule, case.now)
    if not ours or "exdate" in rule:
        return "wrong", ""
    start = datetime.fromisoformat(rule["dtstart"]) if "dtstart" in rule else wall(case.now)
    theirs = their_series(rule, start)
    if ours == theirs:
        return "right", ""
    if ours == their_series(rule, ours[0]) and ours[0] - start < timedelta(days=366):
        return "convention", "a repeat counts from its first occurrence that is still ahead"
    if " for " in case.phrase and ours == theirs[:-1]:
        return "convention", "'for three weeks' stops short of the day three weeks on"
    return "wrong", ""


def judge(case: Case, schedule: Schedule) -> tuple[str, str]:
    """The outcome, and the convention that explains it if one does."""
    if case.rule is not None:
        return judge_repeat(case, case.rule, schedule)
    due = schedule.due
    if due is None or schedule.repeat:
        return "wrong", ""
    if any(is_same(due, value) for value in case.values):
        return "right", ""
    values = [datetime.combine(due, v) if isinstance(v, time) else v for v in case.values]
    gaps = [abs(wall(due) - wall(value)) for value in values]
    for convention, (pattern, days) in CONVENTIONS.items():
        if re.search(pattern, case.phrase) and any(gap <= timedelta(days) for gap in gaps):
            return "convention", convention
    return "wrong", ""


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores the date resolver on public corpora.")
    parser.add_argument("corpora", type=Path, help="the folder that holds dates/")
    parser.add_argument("--list", action="store_true", help="also list the phrases asked about")
    arguments = parser.parse_args()
    folder = arguments.corpora / "dates"

    counts: dict[str, Counter[str]] = {}
    details: list[str] = []
    durations: list[float] = []
    for case in (*recognizers_cases(folder), *recurrent_cases(folder)):
        began = perf_counter()
        try:
            schedule = resolve(case.phrase, case.now)
        except UnreadableDate:
            schedule = None
        durations.append(perf_counter() - began)
        outcome, why = judge(case, schedule) if schedule else ("asked", "")
        counts.setdefault(case.group, Counter())[outcome] += 1
        if schedule and outcome != "right":
            wanted = case.rule or ", ".join(map(str, case.values))
            got = f"{schedule.due} {schedule.repeat or ''}".strip()
            details.append(
                f"{outcome}: {why}\n    {case.phrase!r} on {case.now:%a %F}: {got}, not {wanted}"
            )
        elif outcome == "asked" and arguments.list:
            details.append(f"asked: {case.phrase!r}")

    print(*sorted(details), sep="\n", end="\n\n")
    print(f"{'':24}{'cases':>11}", *(f"{outcome:>11}" for outcome in OUTCOMES), sep="")
    for group, row in {**counts, "all": sum(counts.values(), Counter[str]())}.items():
        print(f"{group:24}{row.total():11}", *(f"{row[each]:11}" for each in OUTCOMES), sep="")
    print(f"\nMedian time for a phrase: {sorted(durations)[len(durations) // 2] * 1000:.2f} ms")


if __name__ == "__main__":
    main()
