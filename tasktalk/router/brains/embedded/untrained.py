"""Two requests about shared lists that the tagger has no label for, known by their wording."""

import re

from tasktalk.router.brains.embedded.tagger import Clause
from tasktalk.router.brains.embedded.tidying import frame
from tasktalk.sessions.state import Call

_WHO_ADDED = re.compile(
    r"(?i)who (?:has )?(?:added|put) (?P<task>.+?)(?: (?:on|onto|to|in) (?P<list>.*\blist))?[ ?.!]*"
)
_LEAVING = re.compile(
    r"(^|\b(to|please|me|you) )(leave|quit|exit)( (the|my|our|this|that|shared|list|please))*$"
    r"|\b(remove|take|get) (me|myself) (from|off|out)\b"
    r"|^(mujhe|مجھے) (list |لسٹ )?(se|سے) (nikal|hata|نکال|ہٹا)"
)
_MISTAKEN_FOR = ("delete", "list_clear", "list_delete", "unshare")


def untrained_call(clause: Clause) -> Call | None:
    if clause.action == "off_topic" and (asked := _WHO_ADDED.fullmatch(clause.text)):
        where = {"list_name": asked["list"]} if asked["list"] else {}
        return Call(expert="task", args={"action": "read", "targets": [asked["task"]], **where})
    names_only_a_list = {span.kind for span in clause.spans} == {"list"}
    may_be_leaving = clause.action in _MISTAKEN_FOR and names_only_a_list
    if may_be_leaving and _LEAVING.search(" ".join(frame(clause))):
        return Call(
            expert="sharing", args={"action": "leave", "list_name": clause.texts("list")[-1]}
        )
    return None
