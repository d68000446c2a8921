"""The plan expert: has a language model draft a list, and applies it on a yes."""

from tasktalk.expertise.plan import deciding, starting
from tasktalk.expertise.plan.models import EXPERT, PlanRequest
from tasktalk.expertise.turn import ActingTurn, Expert


class PlanExpert(Expert[PlanRequest]):
    name = EXPERT
    description = "Drafts a whole list for a goal. To change the draft, use task and list as usual."
    request_model = PlanRequest

    def __init__(self, *, has_cloud_brain: bool = False) -> None:
        self._has_cloud_brain = has_cloud_brain

    def act(self, request: PlanRequest, turn: ActingTurn) -> None:
        if request.action == "start":
            starting.start(request, turn, has_cloud_brain=self._has_cloud_brain)
        elif request.action == "show":
            deciding.show(request, turn)
        else:
            deciding.drop(request, turn)

    def only_reads(self, request: PlanRequest) -> bool:
        return request.action == "show" and not request.changes

    def is_whole(self, request: PlanRequest) -> bool:
        return request.action != "start" or bool(request.goal)
