"""OpenAI's clients, made to suit the many servers that copy its API."""

from typing import Any

from openai import APIStatusError, AsyncAzureOpenAI, AsyncOpenAI
from openai.types.chat import ChatCompletion

from tasktalk.llm.content import text_of

_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_ABOUT_LENGTH = (*_LIMITS, "context length", "context_length", "max_model_len")
REFUSES_TO_FORCE = 'It refuses tool_choice "required", so "auto" is sent.'
REFUSES_LIMIT = "Its context is too small for the usual limit on an answer, so none is sent."
LISTS_CONTENT = "It sends its text as a list of parts, which are joined."


class Adjusting(AsyncOpenAI):
    """Sends a refused request again without what may have been refused, and remembers."""

    extra_fields: dict[str, Any]
    quirks: set[str]

    async def post(self, path: str, *, body: Any = None, **options: Any) -> Any:
        quirks = set(self.quirks)
        while True:
            try:
                answer = await super().post(path, body=self._adjusted(body, quirks), **options)
                break
            except APIStatusError as error:
                is_about_length = any(word in str(error).lower() for word in _ABOUT_LENGTH)
                quirk = REFUSES_LIMIT if is_about_length else REFUSES_TO_FORCE
                if error.status_code not in (400, 422) or quirk in quirks:
                    raise
                quirks.add(quirk)
        for choice in answer.choices or () if isinstance(answer, ChatCompletion) else ():
            if isinstance(choice.message.content, list):
                choice.message.content = text_of(choice.message.content)
                quirks.add(LISTS_CONTENT)
        self.quirks |= quirks
        return answer

    def _adjusted(self, body: dict[str, Any], quirks: set[str]) -> dict[str, Any]:
        dropped = _LIMITS if REFUSES_LIMIT in quirks else ()
        choice = {"tool_choice": "auto"} if REFUSES_TO_FORCE in quirks else {}
        return (
            {key: one for key, one in body.items() if key not in dropped}
            | choice
            | self.extra_fields
        )


class AdjustingAzure(Adjusting, AsyncAzureOpenAI):
    pass
