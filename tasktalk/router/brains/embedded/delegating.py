"""The calls for clauses about text agents."""

import re

from tasktalk import languages
from tasktalk.protocol import Json
from tasktalk.router.brains.embedded.clauses import Clause

_PATIENCE = {mode: languages.any_of(f"agents.{mode}") for mode in ("ultra_long", "long")}
_WHO_SAID = re.compile(r"(?i)\bwhat did (?!(?:it|he|she|they) )(.{1,60}?) say\b")
_MODES = {
    mode: re.compile(rf"(?i)^\W*(?:{words})\b\W*|[,،.;] ?(?:{words})\W*$| (?:{words})\W*$")
    for mode, words in _PATIENCE.items()
}


def list_agents(_: Clause) -> tuple[str, Json]:
    return "list_available_agents", {}


def query_agent(clause: Clause) -> tuple[str, Json]:
    prompt = " ".join(clause.texts("title"))
    mode = next((mode for mode, words in _MODES.items() if words.search(clause.text)), None)
    return "query_text_agent", {
        "agent": " ".join(clause.texts("person")),
        "prompt": _MODES[mode].sub("", prompt) if mode else prompt,
        "mode": mode,
        "sentence": clause.text,
    }


def agent_response(clause: Clause) -> tuple[str, Json]:
    agent, about = (" ".join(clause.texts(kind)) for kind in ("person", "title"))
    if not agent and (untagged := _WHO_SAID.search(clause.text)):  # it misses people's names
        agent = untagged[1]
    return "get_text_agent_response", {"agent": agent, "about": about}
