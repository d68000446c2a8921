"""Words a user's news for a channel."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

from sqlmodel import Session

from tasktalk import clock
from tasktalk.errors import Unavailable
from tasktalk.protocol import Language, Reply, Style
from tasktalk.router.formatting.base import Formatter
from tasktalk.services import news
from tasktalk.services.news import News
from tasktalk.services.reminders import announced
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.feed_watcher import FeedWatcher
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions import history
from tasktalk.storage.database import Database

LOOK_AGAIN_SECS = 5
_RINGS = ("reminder.due", "reminder.ahead", "reminder.late")


@dataclass(frozen=True)
class Announcer:
    database: Database
    feed_watcher: FeedWatcher
    formatters: Mapping[str, Formatter]

    def word(self, scope: Scope, item: News, style: Style, number: int | None = None) -> Reply:
        return worded(self.formatters[style], scope, item, number)

    def between(self, scope: Scope, after: int | None, up_to: int, style: Style) -> list[Reply]:
        """With no `after`: what has reached no page or call yet, and still holds."""
        events = news.between(scope, news.told_up_to(scope) if after is None else after, up_to)
        items = {one.number: News(**one.data) for one in events}
        for item in items.values() if after is None else ():
            item.results = announced.still_due(scope, item.results)
        return [self.word(scope, one, style, key) for key, one in items.items() if one.results]

    def unanswered(self, scope: Scope) -> list[Reply]:
        """Reminders that are still due, and other news of no conversation since the last turn."""
        since = max(history.last_spoke_at(scope), clock.now() - announced.ANSWERABLE_SECS)
        events = news.between(scope, 0, feed.latest(scope.session, scope.user.id))
        replies: list[Reply] = []
        rung: set[int] = set()
        for event in reversed(events):
            item = News(**event.data)
            due = announced.still_due(scope, item.results)
            rings = {task["id"] for one in due if one["outcome"] in _RINGS for task in one["tasks"]}
            stands = bool(rings - rung) if rings else event.created_at > since
            if due and stands and not item.conversation_id:
                replies.insert(0, self.word(scope, News(results=due), "text", event.number))
            rung |= rings
        return replies

    async def mark_told(self, user_id: str, number: int) -> None:
        await self.database.write(partial(news.mark_told, user_id=user_id, number=number))

    async def follow(self, user_id: str, style: Style) -> AsyncGenerator[Reply, None]:
        """An item counts as told once the next is asked for."""

        def since(cursor: int | None, session: Session) -> tuple[int, list[Reply]]:
            latest = feed.latest(session, user_id)
            return latest, self.between(Scope(session, user_id), cursor, latest, style)

        cursor: int | None = None
        with self.feed_watcher.follow(user_id) as waiter:
            while True:
                with suppress(Unavailable):
                    latest, replies = await self.database.read(partial(since, cursor))
                    for reply in replies:
                        yield reply
                        cursor = reply.news_id or latest
                        await self.mark_told(user_id, cursor)
                    cursor = latest
                await waiter.sleep(LOOK_AGAIN_SECS)


def worded(formatter: Formatter, scope: Scope, item: News, number: int | None = None) -> Reply:
    language = cast(Language, scope.user.language)
    return Reply(
        conversation_id=item.conversation_id,
        reply=formatter.word(item.results, language, scope.now),
        language=language,
        awaiting=item.awaiting,
        question_id=item.question_id,
        results=item.results,
        news_id=number,
    )
