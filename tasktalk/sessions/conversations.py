"""Stores conversations and their history."""

import uuid

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.errors import NotFound
from tasktalk.protocol import Awaiting, Json, Style
from tasktalk.services import news
from tasktalk.services.reminders import announced
from tasktalk.services.tasks import search
from tasktalk.services.text.stems import words_of
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.state import QUESTION_LIFE_SECS, Focus, Question, State
from tasktalk.storage.database import Database
from tasktalk.storage.rows import add_row, get_row
from tasktalk.storage.tables import ConversationRow, ExchangeRow

RECENT_EXCHANGES = 5
TOPIC_LIFE_SECS = 3600
"""After this long a silence, nothing is being talked about any more."""
WORDS_THAT_NAME_A_TASK = 6

_LATEST = (
    select(ExchangeRow)
    .where(col(ExchangeRow.conversation_id) == bindparam("conversation"))
    .order_by(col(ExchangeRow.id).desc())
    .limit(bindparam("limit"))
)
_TURNS = _LATEST.where(col(ExchangeRow.news).is_(None))


class Conversation:
    def __init__(self, scope: Scope, conversation_id: str | None) -> None:
        """With no id it is a new one, which is stored once it is saved."""
        self._scope = scope
        if conversation_id is None:
            row: ConversationRow | None = ConversationRow(
                id=uuid.uuid4().hex, user_id=scope.user.id
            )
        else:
            row = get_row(scope.session, ConversationRow, conversation_id)
        if row is None or row.user_id != scope.user.id:
            raise NotFound("error.no_such_conversation")
        self._row = row
        self.id = row.id
        self.state = State.model_validate(row.state)
        if row.updated_at < clock.now() - TOPIC_LIFE_SECS:
            self.state.focus = Focus()
        if announced.is_unanswered(scope):
            self._turn_to_news()
        if (question := self.state.open_question) and question.kind == "confirmation":
            # A yes that follows news may be meant for the news.
            later = news.since(scope, row.updated_at)
            question.heard &= all(item.question_id == question.id for item in later)

    @property
    def previous_state(self) -> State:
        return State.model_validate(self._row.previous_state)

    def recent(self, limit: int = RECENT_EXCHANGES) -> list[ExchangeRow]:
        """Its last turns, oldest first."""
        newest = self._scope.session.exec(_TURNS, params={"conversation": self.id, "limit": limit})
        return list(newest)[::-1]

    def page(self, limit: int, before_id: int | None) -> list[ExchangeRow]:
        """Its turns and its news, oldest first."""
        query = _LATEST if before_id is None else _LATEST.where(ExchangeRow.id < before_id)
        newest = self._scope.session.exec(query, params={"conversation": self.id, "limit": limit})
        return list(newest)[::-1]

    def save(self) -> None:
        self._row.state = self.state.model_dump(mode="json")
        self._row.updated_at = clock.now()
        if self._row not in self._scope.session:
            self._scope.session.add(self._row)
            self._scope.session.flush()  # before any row that refers to it

    def record(self, message: str, reply: str, state: State, style: Style) -> None:
        self._row.previous_state = self.state.model_dump(mode="json")
        announced.mark_answered(self._scope)
        self.state = state
        self.save()
        said = {"message": message, "reply": reply, "language": state.language, "style": style}
        add_row(self._scope.session, ExchangeRow, conversation_id=self.id, **said)

    def tell(self, results: list[Json], question: Question | None = None) -> Awaiting | None:
        """Takes in a job's outcome, so that it can be said again and its question answered.

        Gives the kind of question that it left open. One that is open already is never replaced.
        """
        if self.state.open_question:
            return None
        self.state.results, self.state.question = results, question
        self.save()
        return self.state.awaiting

    def forget_last_turn(self) -> None:
        self._row.state = self._row.previous_state
        self.state = self.previous_state
        for exchange in self.recent(1):
            self._scope.session.delete(exchange)

    def cut_short(self, heard_chars: int) -> None:
        """Records how much of the last reply was heard. Only that part can be agreed to."""
        if not (recent := self.recent(1)):
            return
        last, focus, question = recent[0], self.state.focus, self.state.question
        last.heard_chars = min(heard_chars, len(last.reply))
        heard, whole = _spaced(last.reply[:heard_chars]), _spaced(last.reply)

        names = self._names(focus.shown_ids)
        unheard = {key for key, name in names.items() if name in whole and name not in heard}
        focus.shown_ids = [key for key in focus.shown_ids if key not in unheard]
        focus.task_ids = [key for key in focus.task_ids if key not in unheard]
        if question and question.kind == "confirmation" and heard != whole:
            names = self._names([key for call in question.calls for key in call.named or {}])
            question.heard &= bool(names) and all(name in heard for name in names.values())
        self.save()

    def _turn_to_news(self) -> None:
        task_ids = [row.id for row in announced.still_waiting(self._scope)]
        is_choosing = self.state.awaiting == "choice"
        shown_ids = self.state.focus.shown_ids if is_choosing else task_ids
        before, self.state.focus = self.state.focus, Focus(task_ids=task_ids, shown_ids=shown_ids)
        if len(task_ids) <= 1:  # with several, "all" has to mean those and not a list
            self.state.focus.list_id, self.state.focus.next_page = before.list_id, before.next_page

    def _names(self, task_ids: list[int]) -> dict[int, str]:
        tasks = search.by_ids(self._scope, task_ids)
        return {row.id: _spaced(row.title, WORDS_THAT_NAME_A_TASK) for row in tasks}


def any_question_is_open(scope: Scope) -> bool:
    """In any of the user's conversations."""
    lately = ConversationRow.updated_at > clock.now() - QUESTION_LIFE_SECS
    query = select(ConversationRow).where(ConversationRow.user_id == scope.user.id, lately)
    return any(State.model_validate(row.state).open_question for row in scope.session.exec(query))


async def standing_conversation(database: Database, user_id: str, place: str) -> str:
    """The id of the user's one lasting conversation in a place, such as the terminal."""
    conversation_id = uuid.uuid5(uuid.NAMESPACE_URL, f"{user_id}/{place}").hex

    def ensure(session: Session) -> None:
        Scope(session, user_id, writing=True)
        if session.get(ConversationRow, conversation_id) is None:
            session.add(ConversationRow(id=conversation_id, user_id=user_id, is_standing=True))

    await database.write(ensure)
    return conversation_id


def _spaced(text: str, limit: int | None = None) -> str:
    return f" {' '.join(words_of(text)[:limit])} "
