"""The delegate expertise: three tools for the user's text agents."""

from pydantic import Field

from tasktalk.expertise.base import Request, Result, Words
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.turn import ActingTurn, Expert
from tasktalk.services.agents import queries
from tasktalk.services.agents import store as agent_store
from tasktalk.services.jobs import lookup
from tasktalk.services.text.stems import words_of
from tasktalk.storage.tables import AgentRow

JOBS_LOOKED_THROUGH = 100


class Agents(Result):
    words: list[str]
    """Their names."""
    descriptions: list[str] = Field(default_factory=list)


class About(Result):
    agent: str


class Asked(About):
    token: str
    mode: queries.Mode


class Limited(Result):
    limit: int


class NoArguments(Request):
    pass


class QueryRequest(Request):
    agent: Words = Field("", description="Its name")
    prompt: Words = Field("", description="The question or job")
    mode: queries.Mode = Field("instant", description="long: in no hurry; ultra_long: an hour")
    sentence: Words = Field("", description="The whole request, in case the name is a person's")


class ResponseRequest(Request):
    agent: Words = Field("", description="Its name")
    about: Words = Field("", description="Words of the question, or the job's token")


class ListAgents(Expert[NoArguments]):
    name = "list_available_agents"
    description = "Names the person's text agents: AI models that they can put questions to."
    request_model = NoArguments

    def act(self, request: NoArguments, turn: ActingTurn) -> None:
        rows = _some_agents(turn)
        names, descriptions = [row.name for row in rows], [row.description for row in rows]
        turn.tell(Agents(outcome="delegate.listed", words=names, descriptions=descriptions))

    def only_reads(self, request: NoArguments) -> bool:
        return True


class QueryAgent(Expert[QueryRequest]):
    name = "query_text_agent"
    description = "Passes a question to a text agent, when the person says to ask one."
    request_model = QueryRequest

    def act(self, request: QueryRequest, turn: ActingTurn) -> None:
        agent = _chosen(request, turn)
        if not request.prompt:
            turn.need("prompt", About(outcome="delegate.ask_prompt", agent=agent.name))
        if turn.call.unsure:
            turn.confirm(Agents(outcome="delegate.confirm", words=[agent.name]))
        if lookup.count_open(turn.scope, [queries.KIND]) >= queries.MAX_OPEN:
            turn.stop(Limited(outcome="delegate.too_many", limit=queries.MAX_OPEN))
        job = queries.add(turn.scope, agent, request.prompt, request.mode, turn.conversation_id)
        turn.tell(
            Asked(outcome=queries.ASKED, agent=agent.name, token=job.token, mode=request.mode)
        )

    def is_whole(self, request: QueryRequest) -> bool:
        return False  # a question may go on after a pause


class AgentResponse(Expert[ResponseRequest]):
    name = "get_text_agent_response"
    description = "Gives a text agent's answer to an earlier question, or says that it is coming."
    request_model = ResponseRequest

    def act(self, request: ResponseRequest, turn: ActingTurn) -> None:
        jobs = lookup.newest(turn.scope, queries.KIND, JOBS_LOOKED_THROUGH)
        theirs = [job for job in jobs if agent_store.fits(request.agent, job.payload["agent"])]
        if theirs:
            wanted = set(words_of(request.about))
            job = max(
                theirs, key=lambda one: len(wanted & {one.token, *words_of(one.payload["prompt"])})
            )
            turn.results.append(outcome := queries.outcome_of(job))
            turn.note("applied", outcome["outcome"])
        elif agent_store.called(agent_store.all_of(turn.scope), request.agent):
            turn.tell(Result(outcome="delegate.not_asked"))
        else:  # as in "what did Sara say?"
            turn.tell(Result(outcome="chat.off_topic"))

    def only_reads(self, request: ResponseRequest) -> bool:
        return True


def _some_agents(turn: ActingTurn) -> list[AgentRow]:
    return agent_store.all_of(turn.scope) or turn.stop(Result(outcome="delegate.none"))


def _chosen(request: QueryRequest, turn: ActingTurn) -> AgentRow:
    fitting = agent_store.called(agent_store.all_of(turn.scope), request.agent)
    if not fitting and _may_be_a_person(request):
        title = request.sentence or f"ask {request.agent} {request.prompt}"
        turn.run(TaskRequest(action="offer", titles=[title.rstrip(" .?!۔")]).call())
        turn.stop(None)
    if len(fitting) != 1:
        names = [row.name for row in fitting or _some_agents(turn)]
        turn.need("agent", Agents(outcome="delegate.which", words=names))
    return fitting[0]


def _may_be_a_person(request: QueryRequest) -> bool:
    said = set(words_of(f"{request.agent} {request.sentence}"))
    return bool(request.agent) and not said & agent_store.AGENT_WORDS
