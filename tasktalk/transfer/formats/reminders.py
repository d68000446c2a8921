"""Fits another app's reminder to a task, which rings once: when it is due, or some time before."""

from datetime import datetime

from tasktalk.services.dates import day_of
from tasktalk.transfer.formats.collector import Collector, Extra
from tasktalk.transfer.ical_values import lead_minutes
from tasktalk.transfer.records import Item


def ring_at(item: Item, rings: datetime, found: Collector) -> list[Extra]:
    """A task with no time takes the reminder's, if that is on its day."""
    is_on_its_day = day_of(rings) == item.due and not (item.lead_minutes or found.is_own)
    if not item.due or is_on_its_day:
        item.due = rings
    lead = lead_minutes(item.due, rings, rings.tzinfo)
    if lead > 0 and not item.lead_minutes:
        item.lead_minutes = lead
    elif lead not in (0, item.lead_minutes):
        found.remark("A reminder that TaskTalk can't ring is kept in the notes")
        return [("Reminder", str(rings))]
    return []
