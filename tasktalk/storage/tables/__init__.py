"""The schema. Moments are Unix times, so that both databases store and compare them alike."""

from tasktalk.storage.tables.accounts import (
    DeviceRow,
    InvitationRow,
    SignInCodeRow,
    TombstoneRow,
    UserRow,
)
from tasktalk.storage.tables.agents import AgentRow
from tasktalk.storage.tables.calendars import CalendarObjectRow, CalendarRow
from tasktalk.storage.tables.channels import DutyRow, LinkCodeRow, WrongCodeRow
from tasktalk.storage.tables.conversations import ConversationRow, ExchangeRow
from tasktalk.storage.tables.destinations import DestinationRow, ServerKeyRow
from tasktalk.storage.tables.feed import EventRow, FeedRow
from tasktalk.storage.tables.jobs import JobRow
from tasktalk.storage.tables.memories import MemoryRow
from tasktalk.storage.tables.plans import PlanRow
from tasktalk.storage.tables.requests import ReceiptRow, SeatRow, UsageRow
from tasktalk.storage.tables.tasks import (
    AisleRow,
    ChangeRow,
    HistoryRow,
    ListRow,
    MemberRow,
    OfferRow,
    TaskRow,
)

__all__ = [
    "AgentRow",
    "AisleRow",
    "CalendarObjectRow",
    "CalendarRow",
    "ChangeRow",
    "ConversationRow",
    "DestinationRow",
    "DeviceRow",
    "DutyRow",
    "EventRow",
    "ExchangeRow",
    "FeedRow",
    "HistoryRow",
    "InvitationRow",
    "JobRow",
    "LinkCodeRow",
    "ListRow",
    "MemberRow",
    "MemoryRow",
    "OfferRow",
    "PlanRow",
    "ReceiptRow",
    "SeatRow",
    "ServerKeyRow",
    "SignInCodeRow",
    "TaskRow",
    "TombstoneRow",
    "UsageRow",
    "UserRow",
    "WrongCodeRow",
]
