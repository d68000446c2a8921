"""Says what falls in a period: every occurrence, and for today what is overdue too."""

from dataclasses import replace

from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task.models import about, in_period, plain
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services.dates import Period
from tasktalk.services.tasks import agenda, search
from tasktalk.services.tasks.search import Filter

MAX_COUNTED = 10_000


def period_of(turn: ActingTurn, where: Filter) -> Period | None:
    """The filter's period, if its occurrences can be listed. "By Friday" begins today."""
    if where.period is None or where.done:
        return None
    midnight = turn.now.replace(hour=0, minute=0, second=0, microsecond=0)
    period = replace(where.period, start=where.period.start or midnight)
    is_forwards = period.start and period.end and period.start < period.end
    return period if is_forwards and agenda.fits(period) else None


def everything(turn: ActingTurn, where: Filter, period: Period) -> list[agenda.Found]:
    return agenda.occurrences(turn.scope, where, period, MAX_COUNTED)


def show(request: TaskRequest, turn: ActingTurn, where: Filter, period: Period) -> bool:
    """Gives whether anything falls in it."""
    after = agenda.place_in(request.after) if request.after else None
    found = agenda.occurrences(turn.scope, where, period, MAX_COUNTED, after)
    if not (page := found[: turn.page_size]):
        return turn.stop(plain("no_more")) if after else False
    outcome = "continued" if after else "due"
    result = about(turn.scope, outcome, [one.row for one in page], count=len(found))
    for task, one in zip(result.tasks, page, strict=True):
        task.due, task.assignee = one.at.isoformat(), one.assignee
    turn.tell(in_period(result, where.period))
    turn.talk_about(list({one.row.id: one.row for one in page}.values()))
    turn.focus.shown_ids = [one.row.id for one in page]
    if left := len(found) - len(page):
        turn.focus.next_page = turn.call.amended(after=agenda.cursor_of(page[-1].place))
        turn.tell(plain("more", count=left))
    return True


def show_overdue(turn: ActingTurn, where: Filter) -> bool:
    """After the answer about a period that is under way. Gives whether anything is overdue."""
    period = where.period
    if period is None or period.overdue or period.repeating or period.timed or period.clock:
        return False
    if not (period.upcoming or period.holds(turn.now)):
        return False
    late = agenda.overdue(turn.scope, where, period_of(turn, where) or period)
    if rows := search.find_rows(turn.scope, late, limit=turn.page_size):
        count = search.count(turn.scope, late) if rows[turn.page_size - 1 :] else len(rows)
        turn.tell(about(turn.scope, "overdue", rows, count=count, unlisted=count - len(rows)))
        ids = [row.id for row in rows]
        turn.focus.shown_ids += ids
        turn.focus.task_ids += [key for key in ids if key not in turn.focus.task_ids]
    return bool(rows)
