"""Logging. Only TaskTalk's own logger speaks below a warning: libraries may log people's words."""

import logging
import warnings


def configure_logging(level: int = logging.INFO) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s: %(message)s")
    logging.getLogger("tasktalk").setLevel(level)
    # ADK's notices are for developers, and its client's may quote a model's malformed answer.
    logging.getLogger("google_adk").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", message=r"\[EXPERIMENTAL\]")
