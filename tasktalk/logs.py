"""Logging, as text or JSON lines, with nobody's words or keys in it.

An exception's message, or what a library puts into its own, may quote anything. So a line holds
TaskTalk's own sentences, a library's unfilled template, and the types and places of exceptions.
"""

import json
import logging
import os
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from datetime import UTC, datetime
from types import TracebackType
from typing import Any

from tasktalk.settings import Settings

log = logging.getLogger(__name__)

_PLAIN_OPENERS = ("uvicorn", "asyncio")
"""Their messages open with a fixed phrase, and quote things only after it."""
_OPENING = re.compile(r"[A-Za-z .]*")
_PRINTED_FRAME = re.compile(r'^  File "[^"]+\.py", line \d+, in \w+$', re.MULTILINE)


def configure_logging(settings: Settings, at_least: int = logging.DEBUG) -> None:
    """Only TaskTalk's own logger speaks below a warning. A command may ask for more quiet."""
    level = max(at_least, logging.getLevelNamesMapping()[settings.log_level.upper()])
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if settings.log_format == "json" else TextLines())
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler])
    logging.getLogger("tasktalk").setLevel(level)
    logging.getLogger("google_adk").setLevel(logging.ERROR)  # its notices are for developers
    warnings.filterwarnings("ignore", message=r"\[EXPERIMENTAL\]")
    if handler in logging.root.handlers:  # or the program around us has a log of its own
        _log_what_python_would_print()


class TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        facts = (
            f"{name}={','.join(value) if isinstance(value, list) else value}"
            for name, value in _facts(record).items()
        )
        line = " ".join([_time(record), f"{record.levelname}:", _message(record), *facts])
        return "\n".join([line, *_trace(record)])


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": _time(record),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _message(record),
            **_facts(record),
        }
        if trace := _trace(record):
            fields["exception"] = "\n".join(trace)
        return json.dumps(fields)


def _time(record: logging.LogRecord) -> str:
    return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")


def _is_own(record: logging.LogRecord) -> bool:
    return record.name.startswith("tasktalk")


def _facts(record: logging.LogRecord) -> dict[str, Any]:
    return getattr(record, "facts", {}) if _is_own(record) else {}


def _message(record: logging.LogRecord) -> str:
    if _is_own(record):
        return record.getMessage()
    words = ""
    if isinstance(record.msg, BaseException):
        words = _kind(record.msg)
    elif record.args:
        words = str(record.msg)
    elif record.name.startswith(_PLAIN_OPENERS) and (opening := _OPENING.match(str(record.msg))):
        words = opening[0]
    place = f"{record.name}, {record.filename}:{record.lineno}"
    return f"{words.strip() or 'A library reported a problem'} ({place})"


def _trace(record: logging.LogRecord) -> list[str]:
    error = record.exc_info[1] if record.exc_info else None
    if error:
        return list(_described(error, "Raised", set()))
    return _PRINTED_FRAME.findall(str(record.msg))  # uvicorn tells of a failed start so


def _described(error: BaseException, relation: str, seen: set[int]) -> Iterator[str]:
    if id(error) in seen:
        return
    seen.add(id(error))
    yield f"{relation} {_kind(error)}"
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield f"  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
    for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
        yield from _described(member, "Holding", seen)
    if cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        yield from _described(cause, "Caused by", seen)


def _kind(error: BaseException) -> str:
    """Its type, and the system's or database's name for the fault."""
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
    if isinstance(error, OSError) and isinstance(error.errno, int):
        code = os.strerror(error.errno)
    elif isinstance(error, ImportError):
        code = error.name
    return f"{type(error).__name__} ({code})" if code else type(error).__name__


def _log_what_python_would_print() -> None:
    def uncaught(_: object, error: BaseException | None, __: TracebackType | None = None) -> None:
        log.error("An exception was not caught", exc_info=error)

    def warned(_: object, category: type[Warning], filename: str, lineno: int, *__: object) -> None:
        log.warning("%s at %s:%d", category.__name__, filename, lineno)

    sys.excepthook = uncaught
    sys.unraisablehook = lambda fault: uncaught(fault.exc_type, fault.exc_value)
    threading.excepthook = lambda fault: uncaught(fault.exc_type, fault.exc_value)
    warnings.showwarning = warned  # type: ignore[assignment]
