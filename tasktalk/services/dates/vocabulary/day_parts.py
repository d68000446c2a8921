"""The parts of a day that have names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DayPart:
    """Hours count from the start of the named day, so a night runs past 24."""

    usual_hour: int
    """When a task set for this part falls due."""
    first_hour: int
    end_hour: int
    """The window is generous: it finds tasks, and decides between am and pm."""

    def covers(self, hour: float) -> bool:
        return self.first_hour <= hour < self.end_hour


DAY_PARTS = {
    "early-morning": DayPart(7, 0, 10),
    "breakfast": DayPart(8, 5, 11),
    "before-work": DayPart(8, 4, 10),
    "first-thing": DayPart(9, 4, 11),
    "after-breakfast": DayPart(9, 7, 12),
    "morning": DayPart(9, 0, 12),
    "late-morning": DayPart(11, 9, 13),
    "lunch": DayPart(12, 11, 15),
    "early-afternoon": DayPart(13, 12, 16),
    "after-lunch": DayPart(14, 12, 18),
    "afternoon": DayPart(15, 12, 19),
    "after-school": DayPart(16, 14, 20),
    "late-afternoon": DayPart(17, 14, 19),
    "close": DayPart(17, 15, 24),
    "after-work": DayPart(18, 16, 24),
    "evening": DayPart(18, 16, 24),
    "dinner": DayPart(19, 17, 23),
    "after-dinner": DayPart(20, 18, 24),
    "night": DayPart(20, 17, 29),
    "late-night": DayPart(22, 20, 29),
    "bedtime": DayPart(22, 19, 27),
}
