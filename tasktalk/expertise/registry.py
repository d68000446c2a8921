"""The experts that the Router can call. Built-in ones and plug-ins are registered alike."""

from collections.abc import Iterable, Mapping
from typing import Any

from tasktalk.expertise.chat import ChatExpert
from tasktalk.expertise.confirmation import ConfirmationExpert
from tasktalk.expertise.delegate import AgentResponse, ListAgents, QueryAgent
from tasktalk.expertise.lists import ListExpert
from tasktalk.expertise.plan import PlanExpert
from tasktalk.expertise.sharing import SharingExpert
from tasktalk.expertise.task import TaskExpert
from tasktalk.expertise.turn import Expert

Experts = Mapping[str, Expert[Any]]


def register(further: Iterable[Expert[Any]] = (), *, has_cloud_brain: bool = False) -> Experts:
    experts: dict[str, Expert[Any]] = {}
    built_in: list[Expert[Any]] = [
        TaskExpert(),
        ListExpert(),
        SharingExpert(),
        ListAgents(),
        QueryAgent(),
        AgentResponse(),
        PlanExpert(has_cloud_brain=has_cloud_brain),
        ConfirmationExpert(),
        ChatExpert(),
    ]
    for expert in built_in:
        expert.is_built_in = True
    for expert in [*built_in, *further]:
        if expert.name in experts:
            raise ValueError(f"There is already an expert called {expert.name}.")
        experts[expert.name] = expert
    return experts
